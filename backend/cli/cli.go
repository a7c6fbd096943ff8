// Package cli is the command line. Its commands translate between a terminal
// and package core, and hold no logic of their own.
package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"patchbay/backend/core"
	"patchbay/backend/platform"
	"patchbay/backend/servers"
)

// app is the streams that every command shares.
type app struct {
	args     []string // the command line, as typed
	in       *os.File
	out      *output
	notices  *notices
	prompter *prompter // nil when nobody is there to answer

	environmentFlag string
}

// Main runs one command and returns its exit code.
func Main(args []string, stdin, stdout, stderr *os.File) int {
	// Later signals stay caught too: dying of one would skip ending the server.
	ctx, stop := signal.NotifyContext(context.Background(), platform.ExceptIgnoredHangup(os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)...)
	defer stop()
	// Caught, a closed pipe is an error from Write. Ignored, it would be so for children as well.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	a := &app{args: args, in: stdin, out: newOutput(ctx, stdout), notices: newNotices(ctx, stderr)}
	a.prompter = newPrompter(stdin, a.notices)
	root := newRootCommand(a)
	root.SetArgs(args)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if asksForJSON(args) {
		a.out.failure(cmp.Or(ctx.Err(), err))
	}
	if flushErr := a.out.flush(); flushErr != nil {
		err = flushErr
	}
	if ctx.Err() != nil {
		err = context.Canceled
	}
	a.notices.explain(err)
	return exitCode(err)
}

// withCore is inProject for a command that reaches no server, and so goes on without a project that cannot be read.
func (a *app) withCore(ctx context.Context, options core.Options, use func(*core.Core) error) error {
	return a.onDataFolder(ctx, options, func(c *core.Core) error {
		if err := a.useProject(c); err != nil && a.environmentFlag != "" {
			return err
		} else if err != nil {
			a.notices.warn(err.Error())
		}
		return use(c)
	})
}

// inProject runs use with the project of the working folder, if there is one.
func (a *app) inProject(ctx context.Context, options core.Options, use func(*core.Core) error) error {
	return a.onDataFolder(ctx, options, func(c *core.Core) error {
		if err := a.useProject(c); err != nil {
			return err
		}
		return use(c)
	})
}

// onDataFolder runs use on the data folder, then ends every server that it started.
func (a *app) onDataFolder(ctx context.Context, options core.Options, use func(*core.Core) error) error {
	if a.prompter != nil {
		options.Passphrase = func(isNew bool) (string, error) { return a.prompter.passphrase(ctx, isNew) }
	}
	c, err := core.Open(options)
	if err != nil {
		return err
	}
	err = use(c)
	if closeErr := c.Close(); closeErr != nil {
		a.notices.warn(closeErr.Error())
	}
	return err
}

// onCore returns the RunE of a command that works on the data folder and connects to no server.
func (a *app) onCore(use func(ctx context.Context, c *core.Core, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		return a.withCore(cmd.Context(), core.Options{}, func(c *core.Core) error { return use(cmd.Context(), c, args) })
	}
}

// onServer completes a command whose one operand is SERVER.
func (a *app) onServer(cmd *cobra.Command, via *connection, use func(ctx context.Context, c *core.Core, server servers.Ref) error) *cobra.Command {
	cmd.Args, cmd.ValidArgsFunction = operands(1, "SERVER"), completeServer
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.withServer(cmd.Context(), args[0], via, func(c *core.Core, server servers.Ref) error { return use(cmd.Context(), c, server) })
	}
	via.register(cmd)
	return cmd
}

// operands checks that a command has at least the required operands and, unless most is negative, at most that many.
func operands(most int, required ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < len(required):
			return usageError(cmd, fmt.Errorf("missing %s", required[len(args)]))
		case most >= 0 && len(args) > most:
			return usageError(cmd, fmt.Errorf("unexpected argument %q", args[most]))
		}
		return nil
	}
}

const usageLabel = "Usage: "

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\n%s%s\nSee '%s --help'", err, usageLabel, cmd.UseLine(), cmd.CommandPath())
}
