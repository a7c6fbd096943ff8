package mcptest

import (
	"encoding/hex"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

// ToolNames lists the built-in tools; see callTool for what each does.
var ToolNames = []string{"echo", "env", "pid", "seen", "hold", "write", "ask", "grow", "exit", "spawn", "tick", "flood", "blob", "push"}

func (s *server) callTool(r request, arguments gjson.Result) {
	switch r.Params.Get("name").Str {
	case "env": // its environment, also to stderr
		fmt.Fprintln(os.Stderr, strings.Join(os.Environ(), " "))
		r.text(strings.Join(os.Environ(), "\n"))
	case "pid":
		r.text(strconv.Itoa(os.Getpid()))
	case "seen": // every message so far
		s.mu.Lock()
		seen := wire.Array(s.seen)
		s.mu.Unlock()
		r.text(seen)
	case "hold": // one progress notification, then nothing until cancelled
		r.progress(0)
		s.hold(r)
	case "write": // "lines" as they are, with $ID for the request's id
		for _, line := range arguments.Get("lines").Array() {
			r.send(strings.ReplaceAll(line.String(), "$ID", r.ID.Raw))
		}
		if arguments.Get("hold").Bool() {
			s.hold(r)
		}
	case "ask": // "method" and "params" as a question; the answer is the result
		s.askTool(r, arguments)
	case "grow": // lists "tool" from now on
		s.mu.Lock()
		s.Tools = append(s.Tools, arguments.Get("tool").Raw)
		push, params := s.push, ""
		if s.subscription != "" {
			params = wire.Object("_meta", wire.Object("io.modelcontextprotocol/subscriptionId", s.subscription))
		}
		s.mu.Unlock()
		push(wire.Object("jsonrpc", `"2.0"`, "method", `"notifications/tools/list_changed"`, "params", params))
		r.text("grown")
	case "push": // "line" outside any request
		s.mu.Lock()
		push := s.push
		s.mu.Unlock()
		push(arguments.Get("line").Raw)
		r.text("pushed")
	case "exit": // with "bare", it writes nothing first
		if arguments.Get("bare").Bool() {
			os.Exit(int(arguments.Get("code").Int()))
		}
		exit(int(arguments.Get("code").Int()), arguments.Get("stderr").Str)
	case "say": // writes "text" to stderr as it is, given in hex so that the call does not show it
		text, _ := hex.DecodeString(arguments.Get("text").Str) // a test gives it
		fmt.Fprint(os.Stderr, string(text))
		r.text("said")
	case "issue": // logs the text of "file" both ways, and answers with that of "answer" once there is such a file
		text, _ := os.ReadFile(arguments.Get("file").Str) // a test gives it
		fmt.Fprintln(os.Stderr, "stderr", string(text))
		params := wire.Object("level", `"info"`, "data", wire.Quote("notice "+string(text)))
		r.send(wire.Object("jsonrpc", `"2.0"`, "method", `"notifications/message"`, "params", params))
		for text = nil; len(text) == 0; time.Sleep(time.Millisecond) {
			text, _ = os.ReadFile(arguments.Get("answer").Str)
		}
		r.text(string(text))
	case "spawn": // the pid of a child that holds its pipes and never exits
		child := exec.Command(os.Args[0], sleepWord)
		child.Stdout, child.Stderr = os.Stdout, os.Stderr
		if err := child.Start(); err != nil {
			exit(1, err.Error())
		}
		r.text(strconv.Itoa(child.Process.Pid))
	case "tick": // "count" progress notifications, "ms" apart
		for i := range arguments.Get("count").Int() {
			time.Sleep(time.Duration(arguments.Get("ms").Int()) * time.Millisecond)
			r.progress(i + 1)
		}
		r.text("ticked")
	case "flood": // "count" log messages and "stderr" lines there
		for i := range arguments.Get("stderr").Int() {
			fmt.Fprintln(os.Stderr, "noise", i)
		}
		for i := range arguments.Get("count").Int() {
			r.send(fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":"line %d"}}`, i))
		}
		r.text("flooded")
	case "blob": // "bytes" of text
		r.result(`{"content":[{"type":"text","text":"` + strings.Repeat("x", int(arguments.Get("bytes").Int())) + `"}]}`)
	default: // the arguments as they came
		r.result(`{"content":[{"type":"text","text":` + wire.Quote(arguments.Raw) + `}],"structuredContent":` + arguments.Raw + `}`)
	}
}

func (s *server) askTool(r request, question gjson.Result) {
	switch answer := r.Params.Get("inputResponses.only"); {
	case s.Revision < wire.Revision20260728:
		r.text(s.ask(r, question))
	case answer.Exists() && r.Params.Get("requestState").Str == "state":
		r.text(answer.Raw)
	default:
		r.result(`{"resultType":"input_required","requestState":"state","inputRequests":{"only":` + question.Raw + `}}`)
	}
}

func (r request) progress(done int64) {
	r.send(fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":%s,"progress":%d}}`,
		r.Params.Get("_meta.progressToken").Raw, done))
}

func exit(code int, lastWords string) {
	fmt.Fprintln(os.Stderr, lastWords)
	os.Exit(code)
}
