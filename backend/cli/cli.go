// Package cli is the command line. Its commands translate between a terminal
// and package core, and hold no logic of their own.
package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"patchbay/backend/core"
	"patchbay/backend/platform"
)

// app is the streams that every command shares.
type app struct {
	in       *os.File
	out      *output
	notices  *notices
	prompter *prompter // nil when nobody is there to answer
}

// Main runs one command and returns its exit code.
func Main(args []string, stdin, stdout, stderr *os.File) int {
	// Later signals stay caught too: dying of one would skip ending the server.
	ctx, stop := signal.NotifyContext(context.Background(), platform.ExceptIgnoredHangup(os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)...)
	defer stop()
	// Caught, a closed pipe is an error from Write. Ignored, it would be so for children as well.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	a := &app{in: stdin, out: newOutput(ctx, stdout), notices: newNotices(ctx, stderr)}
	a.prompter = newPrompter(stdin, a.notices)
	root := newRootCommand(a)
	root.SetArgs(args)
	root.SetOut(a.out.w)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if flushErr := a.out.flush(); flushErr != nil {
		err = flushErr
	}
	if ctx.Err() != nil {
		err = context.Canceled
	}
	a.notices.explain(err)
	return exitCode(err)
}

func newRootCommand(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "patchbay",
		Short: "A workbench for MCP servers",
		Long: `Patchbay connects to MCP servers, calls their tools and records every frame.
With no command it opens the window, which shares its servers and history.

SERVER is a saved name, a URL, or a command line in one argument.`,
		Example: `  patchbay tools demo
  patchbay call demo search_products category=green
  patchbay add files -- npx -y @modelcontextprotocol/server-filesystem ~/notes
  patchbay history`,
		Version:       platform.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE:          func(cmd *cobra.Command, _ []string) error { return openWindowOrHelp(cmd) },
	}
	root.SetVersionTemplate("patchbay {{.Version}}\n")
	root.SetFlagErrorFunc(usageError)
	root.SetUsageFunc(withOAuthFlagsApart(root.UsageFunc()))
	root.AddCommand(
		newAddCommand(a), newServersCommand(a), newRemoveCommand(a), newImportCommand(a), newExportCommand(a),
		newLoginCommand(a), newLogoutCommand(a), newAuthCommand(a),
		newCallCommand(a), newReadCommand(a), newPromptCommand(a), newSendCommand(a),
		newRunCommand(a), newLoadCommand(a), newSnapshotCommand(a), newCheckCommand(a), newGenerateCommand(a),
		newHistoryCommand(a), newWireCommand(a), newMockCommand(a), newTapCommand(a), newDemoCommand(a),
	)
	for _, l := range listings {
		root.AddCommand(newListCommand(a, l))
	}
	return root
}

// withCore runs use on the data folder, then ends every server that it started.
func (a *app) withCore(ctx context.Context, options core.Options, use func(*core.Core) error) error {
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

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nUsage: %s\nSee '%s --help'", err, cmd.UseLine(), cmd.CommandPath())
}
