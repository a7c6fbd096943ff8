package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"patchbay/backend/config"
)

// serverFlags are the settings of a server: saved by add, and laid over the saved ones by other commands.
type serverFlags struct {
	server       config.Server
	env, headers []string
}

func (f *serverFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.env, "env", nil, "a variable for a command, as `NAME=VALUE`; repeatable")
	flags.StringArrayVar(&f.headers, "header", nil, "a header for a URL, as `'Name: value'`; repeatable")
	flags.StringVar(&f.server.Cwd, "cwd", "", "run a command in this `DIR`")
	flags.Var((*timeoutFlag)(&f.server.CallTimeoutMs), "timeout", "how long a call may stay silent (1m unless set)")
	flags.Var((*timeoutFlag)(&f.server.ConnectTimeoutMs), "connect-timeout", "how long starting and the handshake may take (1m unless set)")
	flags.StringArrayVar(&f.server.Secret, "secret", nil, "treat the value of this `NAME` as a secret; repeatable")
	flags.StringArrayVar(&f.server.Plain, "plain", nil, "treat the value of this `NAME` as no secret; repeatable")
	flags.BoolVar(&f.server.AllowCleartext, "allow-cleartext", false, "let credentials go over http:// to another machine")
	_ = cmd.MarkFlagDirname("cwd") // fails only for a flag that does not exist
}

func (f *serverFlags) settings() (config.Server, error) {
	server := f.server
	var err error
	if server.Env, err = parsePairs(f.env, "="); err != nil {
		return server, fmt.Errorf("--env takes NAME=VALUE: %w", err)
	}
	if server.Headers, err = parsePairs(f.headers, ":"); err != nil {
		return server, fmt.Errorf("--header takes 'Name: value': %w", err)
	}
	for i := range server.Headers {
		server.Headers[i].Value = strings.TrimSpace(server.Headers[i].Value)
	}
	// A saved server is started from anywhere. A reference or ~ is resolved then.
	if server.Cwd != "" && !strings.ContainsAny(server.Cwd[:1], "$~") {
		server.Cwd, err = filepath.Abs(server.Cwd)
	}
	return server, err
}

// parsePairs does not quote what it refuses, which may be a credential.
func parsePairs(texts []string, separator string) ([]config.Pair, error) {
	var pairs []config.Pair
	for i, text := range texts {
		name, value, found := strings.Cut(text, separator)
		if !found {
			return nil, fmt.Errorf("value %d has no %q", i+1, separator)
		}
		pairs = append(pairs, config.Pair{Name: strings.TrimSpace(name), Value: value})
	}
	return pairs, nil
}

// timeoutFlag is a positive duration, kept in milliseconds.
type timeoutFlag int64

func (t *timeoutFlag) Type() string { return "duration" }

func (t *timeoutFlag) String() string {
	if *t == 0 {
		return ""
	}
	return (time.Duration(*t) * time.Millisecond).String()
}

func (t *timeoutFlag) Set(text string) error {
	duration, err := time.ParseDuration(text)
	if err != nil || duration < time.Millisecond {
		return errors.New("give a duration such as 500ms, 30s or 2m")
	}
	*t = timeoutFlag(duration.Milliseconds())
	return nil
}
