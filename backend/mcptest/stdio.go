package mcptest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"sync"
	"syscall"
	"time"

	"patchbay/backend/wire"
)

const (
	serveWord = "mcptest-serve"
	sleepWord = "mcptest-sleep"
)

// Command returns the command line of a stdio server: the test binary itself,
// whose TestMain must call Main.
func Command(options Options) (command string, args []string) {
	encoded, _ := json.Marshal(options) // plain fields always encode
	return os.Args[0], []string{serveWord, string(encoded)}
}

// Main serves and exits if this process was started by Command.
func Main() {
	switch {
	case len(os.Args) == 2 && os.Args[1] == sleepWord:
		signal.Ignore(syscall.SIGTERM)
		time.Sleep(time.Hour)
	case len(os.Args) >= 3 && os.Args[1] == serveWord:
		var options Options
		if err := json.Unmarshal([]byte(os.Args[2]), &options); err != nil {
			exit(2, err.Error())
		}
		serveStdio(options)
	default:
		return
	}
	syscall.Exit(0) // os.Exit would wait a second under the race detector
}

func serveStdio(options Options) {
	if options.Stubborn {
		signal.Ignore(syscall.SIGTERM)
		defer time.Sleep(time.Hour)
	}
	if log, err := os.OpenFile(options.StartLog, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600); err == nil {
		fmt.Fprintln(log, os.Getpid())
	}
	for options.Gate != "" {
		if _, err := os.Stat(options.Gate); err == nil {
			break
		}
		time.Sleep(5 * time.Millisecond)
	}
	var writing sync.Mutex
	s := newServer(options)
	send := func(line string) {
		writing.Lock()
		defer writing.Unlock()
		fmt.Println(line)
	}
	s.push = send
	for _, line := range options.Banner {
		send(line)
	}
	for input := bufio.NewReader(os.Stdin); ; {
		line, err := input.ReadString('\n')
		if err != nil {
			return
		}
		line = strings.TrimSuffix(line, "\n")
		messages, err := wire.Parse(line)
		if err != nil {
			send(`{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"Parse error"}}`)
		}
		for _, message := range messages {
			if s.receive(message) {
				go s.handle(request{Message: message, send: send})
			}
			if message.Params.Get("arguments.stopReading").Bool() {
				time.Sleep(time.Hour)
			}
		}
	}
}
