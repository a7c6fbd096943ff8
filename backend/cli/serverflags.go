package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"patchbay/backend/config"
	"patchbay/backend/wire"
)

// serverFlags are the settings of a server: saved by add, and laid over the saved ones by other commands.
type serverFlags struct {
	server       config.Server
	env, headers []string
	inputs       inputFlags
	oauth        oauthFlags
}

func (f *serverFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Var((*listFlag)(&f.env), "env", "a variable for a command, as `NAME=VALUE`; repeatable")
	flags.StringVar(&f.server.EnvFile, "env-file", "", "more variables for a command, from the NAME=value lines of this `FILE`")
	flags.Var((*listFlag)(&f.headers), "header", "a header for a URL, as `'Name: value'`; repeatable")
	flags.StringVar(&f.server.Cwd, "cwd", "", "run a command in this `DIR`")
	f.registerLimits(cmd)
	flags.Var((*listFlag)(&f.server.Secret), "secret", "treat this variable, header or argument `NAME` as a secret; remembered for a tool's argument; repeatable")
	flags.Var((*listFlag)(&f.server.Plain), "plain", "treat this variable, header or argument `NAME` as no secret; remembered for a tool's argument; repeatable")
	flags.BoolVar(&f.server.AllowCleartext, "allow-cleartext", false, "let credentials go over http:// to another machine")
	flags.Var((*listFlag)(&f.server.Roots), "root", "offer the server this `DIR` as a root; repeatable")
	flags.StringVar(&f.server.TLS.CAFile, "ca-file", "", "also trust the authorities in this PEM `FILE`")
	flags.StringVar(&f.server.TLS.CertFile, "cert", "", "present the client certificate in this PEM `FILE`")
	flags.StringVar(&f.server.TLS.KeyFile, "key", "", "the PEM `FILE` with that certificate's key, if it is apart")
	flags.BoolVar(&f.server.TLS.SkipVerify, "insecure", false, "do not verify the server's certificate")
	addChoice(cmd, &f.server.LogLevel, "log-level", "ask for log messages of this `LEVEL` and above", config.LogLevels)
	addChoice(cmd, (*string)(&f.server.Transport), "transport", "the `TRANSPORT` to try first on a URL", []string{string(config.HTTP), string(config.SSE)})
	f.inputs.register(cmd)
	f.oauth.register(cmd)
	for _, name := range []string{"cwd", "root"} {
		_ = cmd.MarkFlagDirname(name) // fails only for a flag that does not exist
	}
}

// registerLimits adds the flags that suit any number of servers at once.
func (f *serverFlags) registerLimits(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Var((*timeoutFlag)(&f.server.CallTimeoutMs), "timeout", "how long a call may stay silent (1m unless set)")
	flags.Var((*timeoutFlag)(&f.server.ConnectTimeoutMs), "connect-timeout", "how long starting and the handshake may take (1m unless set)")
	addChoice(cmd, &f.server.Protocol, "protocol", "accept only this `REVISION`", wire.Revisions)
	addChoice(cmd, &f.server.As, "as", "declare only the capabilities of this `HOST`", config.HostIDs())
}

// addChoice adds a flag that is checked as it is parsed, so that a typo starts no server.
func addChoice(cmd *cobra.Command, value *string, name, usage string, choices []string) {
	listed := strings.Join(choices, ", ")
	cmd.Flags().Func(name, usage+": "+listed, func(text string) error {
		if !slices.Contains(choices, text) {
			return fmt.Errorf("give one of %s", listed)
		}
		*value = text
		return nil
	})
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

func (f *serverFlags) settings() (config.Server, error) {
	server := f.server.Clone()
	var err error
	if server.Env, err = parsePairs(f.env, "="); err != nil {
		return server, fmt.Errorf("--env takes NAME=VALUE: %w", err)
	}
	if server.Headers, err = parsePairs(f.headers, ":"); err != nil {
		return server, fmt.Errorf("--header takes 'Name: value': %w", err)
	}
	if server.Inputs, err = f.inputs.parse(); err != nil {
		return server, err
	}
	if server.OAuth, err = f.oauth.settings(); err != nil {
		return server, err
	}
	for i := range server.Headers {
		server.Headers[i].Value = strings.TrimSpace(server.Headers[i].Value)
	}
	// A saved server is started from anywhere. A reference or ~ is resolved then.
	for _, path := range server.Paths() {
		if *path == "" || strings.ContainsAny((*path)[:1], "$~") || strings.HasPrefix(*path, "file:") {
			continue
		}
		if *path, err = filepath.Abs(*path); err != nil {
			return server, err
		}
	}
	return server, nil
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

func (t *timeoutFlag) String() string { return "" } // the help shows no default

func (t *timeoutFlag) Set(text string) error {
	duration, err := time.ParseDuration(text)
	if err != nil || duration < time.Millisecond {
		return errors.New("give a duration such as 500ms, 30s or 2m")
	}
	*t = timeoutFlag(duration.Milliseconds())
	return nil
}
