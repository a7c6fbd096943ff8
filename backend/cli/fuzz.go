package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"patchbay/backend/core"
	"patchbay/backend/fuzz"
	"patchbay/backend/fuzzrun"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
)

type fuzzFlags struct {
	fuzzrun.Options
	via    connection
	as     format
	ms     int64
	saveIn string
}

func newFuzzCommand(a *app) *cobra.Command {
	f := fuzzFlags{via: connection{fuzzes: true}}
	cmd := a.onServer(&cobra.Command{
		Use:   "fuzz SERVER",
		Short: "Find a server's bugs by calling it with inputs made from its schemas",
		Long: `Call a server's tools, resources and prompts with inputs made from their schemas
and from what the server has answered, and print each bug with the smallest call
that shows it. The exit code is 1 if there is one.

Only tools that are marked read-only are called, unless --allow names others.
Questions are declined. A server that crashes or hangs is restarted. A call has
hung after --timeout, which is 5s here. The history keeps only the findings.`,
		Example: `  patchbay fuzz "node server.js"
  patchbay fuzz demo --only 'search_*' --seed 7
  patchbay fuzz tracker --allow create_issue --save flows/bugs`,
	}, &f.via, func(ctx context.Context, c *core.Core, server servers.Ref) error { return a.fuzz(ctx, c, server, &f) })
	flags := cmd.Flags()
	flags.Var((*listFlag)(&f.Only), "only", "keep the tools, prompts and resources whose name matches this `GLOB`; repeatable")
	flags.Var((*listFlag)(&f.Allow), "allow", "also call the tools that match this `GLOB`, though they may write; repeatable")
	flags.Uint64Var(&f.Seed, "seed", 0, "choose other pairs of arguments; the same `N` gives the same calls")
	flags.IntVar(&f.Calls, "calls", fuzzrun.DefaultCalls, "stop after about `N` calls")
	flags.Var((*timeoutFlag)(&f.ms), "time", "stop after about this long (1m unless set)")
	flags.StringVar(&f.saveIn, "save", "", "write each finding as a flow in this `DIR`, which fails until the bug is mended")
	flags.BoolVar(&f.MayBeRemote, "remote", false, "confirm that you may fuzz a server that is not on this machine")
	_ = cmd.MarkFlagDirname("save") // the flag exists
	f.as.register(cmd)
	return cmd
}

func (a *app) fuzz(ctx context.Context, c *core.Core, server servers.Ref, f *fuzzFlags) error {
	if f.Calls < 1 {
		return errors.New("--calls must be 1 or more")
	}
	if err := a.confirmRemote(ctx, c, server, f); err != nil {
		return err
	}
	f.Seconds, f.IgnoresHistory = float64(f.ms)/1000, f.via.noHistory
	printer := &runPrinter{out: a.out, notices: a.notices, silent: f.as.wanted()}
	printed, shown := 0, time.Now()
	report, err := c.Fuzz.Run(ctx, server, f.Options, func(report fuzzrun.Report) {
		for ; printed < len(report.Findings); printed++ {
			printer.printf("%s\n", strings.Join(bugLines(report.Findings[printed]), "\n"))
		}
		if a.notices.redraw && time.Since(shown) > 100*time.Millisecond {
			shown = time.Now()
			a.notices.progress(fmt.Sprintf("%.0f%%, %d calls", 100*report.Share, report.Calls))
		}
	})
	if report.Calls == 0 && err != nil {
		return err
	}
	defer a.hangUp(c, server)()
	if f.as.wanted() && (err == nil && !report.TestedNothing() || len(report.Findings) > 0) { // after a failure, silence must not read as a pass
		err = cmp.Or(err, f.as.print(ctx, a.out, bugsJSON(fuzz.Sorted(report.Findings))))
	}
	printer.fuzzSummary(report, err == nil)
	for _, note := range fuzzNotes(report) {
		a.notices.printf(plain, "%s", note)
	}
	if f.saveIn != "" {
		err = errors.Join(err, a.saveBugs(c, server, report.Findings, f.saveIn))
	}
	switch {
	case err == nil && report.TestedNothing():
		return reject.Invalid("nothing was called, or no call worked, so nothing was tested")
	case err == nil && len(report.Findings) > 0:
		return errRefused
	}
	return err
}

func (a *app) confirmRemote(ctx context.Context, c *core.Core, server servers.Ref, f *fuzzFlags) error {
	host, err := c.Fuzz.RemoteHost(ctx, server)
	if err != nil || host == "" || f.MayBeRemote {
		return err
	}
	if a.prompter != nil {
		if f.MayBeRemote, err = a.prompter.agrees(ctx, "This sends many calls to "+escapeLine(host)+", two a second. May you fuzz it?"); err != nil || f.MayBeRemote {
			return err
		}
	}
	return fmt.Errorf("%w: it is at %s, and --remote confirms it", fuzzrun.ErrRemote, host)
}

func (a *app) saveBugs(c *core.Core, server servers.Ref, findings []fuzz.Finding, folder string) error {
	for _, finding := range findings {
		path, err := c.Fuzz.Save(server, finding, folder)
		if errors.Is(err, fuzzrun.ErrUnproven) {
			a.notices.warn(err.Error())
			continue
		} else if err != nil {
			return fmt.Errorf("--save: %w", err)
		}
		a.notices.printf(plain, "Saved %s", path)
	}
	return nil
}
