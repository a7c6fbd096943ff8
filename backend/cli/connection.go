package cli

import (
	"cmp"
	"context"
	"sync"

	"github.com/spf13/cobra"

	"patchbay/backend/core"
	"patchbay/backend/wire"
)

// connection is the flags of every command that talks to a server.
type connection struct {
	serverFlags
	verbose   bool
	noHistory bool
	answers   []string
}

func (f *connection) register(cmd *cobra.Command) {
	f.serverFlags.register(cmd)
	cmd.Flags().BoolVarP(&f.verbose, "verbose", "v", false, "show what the server writes to its standard error")
	cmd.Flags().BoolVar(&f.noHistory, "no-history", false, "record nothing")
}

// withServer runs use with the name that core knows the SERVER operand by.
func (a *app) withServer(ctx context.Context, operand string, f *connection, use func(c *core.Core, server string) error) error {
	settings, err := f.settings()
	if err != nil {
		return err
	}
	// Whoever limits one command means all of it.
	settings.ConnectTimeoutMs = cmp.Or(settings.ConnectTimeoutMs, settings.CallTimeoutMs)
	questions := &answerer{given: f.answers, notices: a.notices, prompter: a.prompter}
	options := core.Options{NoHistory: f.noHistory, Ask: questions.ask, OnTask: a.notices.taskWatcher(), OnFrame: func(frame wire.Frame) {
		if f.verbose || frame.Kind != wire.Stderr {
			a.notices.frame(&frame)
		}
	}}
	err = a.withCore(ctx, options, func(c *core.Core) error {
		server, err := c.Use(operand, settings)
		if err != nil {
			return err
		}
		return use(c, server)
	})
	if err == nil {
		questions.reportUnused()
	}
	return err
}

// hangUp lets the server exit while its answer is being printed: with a large
// answer, each takes tens of milliseconds. Call wait once it is printed.
func (a *app) hangUp(c *core.Core, server string) (wait func()) {
	var ended sync.WaitGroup
	ended.Go(func() { c.Disconnect(server) })
	return func() {
		_ = a.out.flush() // ahead of a server that is slow to exit; Main reports a failure
		ended.Wait()
	}
}
