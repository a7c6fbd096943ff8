package cli

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"patchbay/backend/config"
	"patchbay/backend/core"
	"patchbay/backend/pool"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
)

var hostAndPort = regexp.MustCompile(`^'?[\w.-]+:\d+(/|'?$)`)

// connection is the flags of every command that talks to a server.
type connection struct {
	serverFlags
	config    string
	verbose   bool
	noHistory bool
	login     bool
	ownsStdin bool // nothing else reads standard input, so a redirect may be piped to it
	answers   []string
	sampling  samplingFlags

	fuzzes        bool // its --timeout is short and says nothing of starting, and what the server writes meanwhile is for the report
	startsProject bool // it makes a project here, so one further up does not count
	holdsResults  bool // it compares answers, which may be unrecorded
	reportsFaults bool // the result has the server's mistakes, so they and its logs show only with --verbose
}

func (f *connection) register(cmd *cobra.Command) {
	f.serverFlags.register(cmd)
	f.registerShared(cmd)
}

// registerShared adds the flags that are about no server in particular.
func (f *connection) registerShared(cmd *cobra.Command) {
	addConfigFlag(cmd, &f.config)
	f.registerRecording(cmd)
}

// registerRecording adds those of them that suit a command whose servers are its project's.
func (f *connection) registerRecording(cmd *cobra.Command) {
	cmd.Flags().BoolVarP(&f.verbose, "verbose", "v", false, "show the server's standard error, and each step of signing in")
	cmd.Flags().BoolVar(&f.login, "login", false, "sign in through the browser if need be, even with no terminal")
	cmd.Flags().BoolVar(&f.noHistory, "no-history", false, "record nothing")
}

func (f *connection) registerAnswers(cmd *cobra.Command) {
	cmd.Flags().Var((*listFlag)(&f.answers), "answer", "the `ANSWER` to one question: a result object, or text for sampling; repeatable")
}

func addConfigFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().Var((*filledFlag)(path), "config", "take servers from a host's config `FILE`, without saving them")
}

// withServer runs use with the server that the SERVER operand names.
func (a *app) withServer(ctx context.Context, operand string, f *connection, use func(c *core.Core, server servers.Ref) error) error {
	return a.withServers(ctx, f, func(c *core.Core, settings config.Server) error {
		server, err := a.useServer(ctx, c, operand, settings)
		if err != nil {
			return err
		}
		return use(c, server)
	})
}

func (a *app) useServer(ctx context.Context, c *core.Core, operand string, settings config.Server) (servers.Ref, error) {
	server, err := c.Servers.Find(operand, settings)
	if err == nil {
		err = a.sayWhich(c, operand, server)
	}
	if err != nil {
		return server, err
	}
	return a.askInputs(ctx, c, server)
}

// withServers runs use on a core that is ready to connect, with the settings that the flags give.
func (a *app) withServers(ctx context.Context, f *connection, use func(*core.Core, config.Server) error) error {
	settings, err := f.settings()
	if err != nil {
		return err
	}
	// Whoever limits one command means all of it.
	if !f.fuzzes {
		settings.ConnectTimeoutMs = cmp.Or(settings.ConnectTimeoutMs, settings.CallTimeoutMs)
	}
	questions := &answerer{given: f.answers, notices: a.notices, prompter: a.prompter}
	options := pool.Options{NoHistory: f.noHistory, HoldsResults: f.holdsResults, Ask: questions.ask, OnTask: a.notices.taskWatcher(), OnFrame: func(frame wire.Frame) {
		reported := f.fuzzes || f.reportsFaults && (frame.Fault.Kind != "" || frame.Kind == wire.Notification)
		if f.verbose || frame.Kind != wire.Stderr && !reported {
			a.notices.frame(&frame)
		}
	}}
	if f.fuzzes {
		options.OnTask = nil
	}
	person := &signIn{app: a, ownsStdin: f.ownsStdin}
	options.Login = pool.LoginOptions{
		Automatic: f.login || a.prompter != nil, Browse: person.browse, OnStep: a.notices.stepWatcher(f.verbose),
		Patience: time.Duration(settings.CallTimeoutMs) * time.Millisecond,
	}
	open := a.inProject
	if f.startsProject {
		open = a.onDataFolder
	}
	err = open(ctx, core.Options{Pool: options}, func(c *core.Core) error {
		person.core = c
		if f.config != "" {
			if _, err := c.Servers.UseConfig(f.config); err != nil {
				return err
			}
		}
		if questions.sampler, err = f.sampling.open(ctx, c); err != nil {
			return err
		}
		return use(c, settings)
	})
	if failure, failed := errors.AsType[*wire.Failure](err); failed && hostAndPort.MatchString(failure.Target) {
		failure.Hint = "This was taken for a command. If it is an address, put http:// or https:// before it."
	}
	if err == nil {
		questions.reportUnused()
	}
	return err
}

// hangUp lets the server exit while its answer is being printed: with a large
// answer, each takes tens of milliseconds. Call wait once it is printed.
func (a *app) hangUp(c *core.Core, server servers.Ref) (wait func()) {
	var ended sync.WaitGroup
	ended.Go(func() { c.Pool.Leave(server) })
	return func() {
		_ = a.out.flush() // ahead of a server that is slow to exit; Main reports a failure
		ended.Wait()
	}
}
