package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"patchbay/backend/check"
	"patchbay/backend/core"
	"patchbay/backend/inspect"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
)

type checkFlags struct {
	via           connection
	as            format
	from, against string
	revisions     bool
	verifySkills  bool
	hosts         hostsFlag
	policy        checkPolicy
}

func newCheckCommand(a *app) *cobra.Command {
	f := checkFlags{via: connection{reportsFaults: true}}
	cmd := &cobra.Command{
		Use:   "check (SERVER | --from FILE)",
		Short: "Find a server's mistakes and breaking changes, without calling a tool",
		Long: `Lint a server's definitions and the frames that it sends. Errors break the
specification; warnings hurt with real hosts and models. The exit code is 1
for an error or a breaking change, and for what --fail-on adds.`,
		Example: `  patchbay check "node server.js"
  patchbay check demo --revisions
  patchbay check demo --host claude --host openai-strict
  patchbay snapshot demo > demo.json
  patchbay check demo --against demo.json
  patchbay check demo --against demo.json --fail-on change
  patchbay check demo --fail-on warning --ignore missing-description
  patchbay check --from new.json --against old.json
  patchbay check --from demo.json --jq '.[] | select(.level == "error")'`,
		Args:              operands(1),
		ValidArgsFunction: completeServer,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.policy.validate(cmd.Flags().Changed("against")); err != nil {
				return usageError(cmd, err)
			}
			switch {
			case (len(args) == 0) == (f.from == ""):
				return usageError(cmd, errors.New("give either SERVER or --from FILE"))
			case cmd.Flags().Changed("against") && f.against == "":
				return usageError(cmd, errors.New("--against needs the path of a snapshot"))
			case f.from != "" && f.revisions:
				return usageError(cmd, errors.New("--revisions needs a SERVER"))
			case f.from != "" && f.verifySkills:
				return usageError(cmd, errors.New("--verify-skills needs a SERVER"))
			case f.from != "":
				return a.checkFile(cmd.Context(), &f)
			}
			return a.withServer(cmd.Context(), args[0], &f.via, func(c *core.Core, server servers.Ref) error {
				return a.checkServer(cmd.Context(), c, server, &f)
			})
		},
	}
	cmd.Flags().StringVar(&f.from, "from", "", "check the definitions in a `FILE` of snapshot or tools --json")
	cmd.Flags().StringVar(&f.against, "against", "", "also compare with a `SNAPSHOT`, and class each change")
	cmd.Flags().BoolVar(&f.revisions, "revisions", false, "also try each revision of the protocol")
	cmd.Flags().BoolVar(&f.verifySkills, "verify-skills", false, "also read every file of the server's skills, and compare it with its digest")
	f.hosts.register(cmd)
	f.policy.register(cmd)
	f.via.register(cmd)
	f.as.register(cmd)
	return cmd
}

func (a *app) checkFile(ctx context.Context, f *checkFlags) (err error) {
	report := checkReport{compared: f.against != ""}
	report.findings, err = inspect.CheckFile(f.from, f.hosts...)
	if err == nil && report.compared {
		report.changes, err = inspect.FileAgainst(f.from, f.against)
	}
	if err != nil {
		return err
	}
	return a.conclude(ctx, report, f, nil)
}

func (a *app) checkServer(ctx context.Context, c *core.Core, server servers.Ref, f *checkFlags) (err error) {
	var report checkReport
	options := inspect.CheckOptions{Connect: true, Revisions: f.revisions}
	if f.verifySkills {
		options.VerifySkills = wire.FromCLI
	}
	report.findings, err = c.Inspect.Check(ctx, server, options)
	if err == nil {
		report.findings, err = c.Inspect.WithHosts(server, report.findings, f.hosts)
	}
	if err == nil && f.against != "" {
		report.changes, err = c.Inspect.Against(ctx, server, f.against)
		report.compared = err == nil
	}
	if errors.Is(err, reject.ErrInvalid) || ctx.Err() != nil {
		return err
	}
	defer a.hangUp(c, server)()
	return a.conclude(ctx, report, f, err)
}

// conclude prints a report. After a failure it prints only what was found: silence must not read as a pass.
func (a *app) conclude(ctx context.Context, report checkReport, f *checkFlags, failure error) error {
	report = f.policy.apply(report)
	if f.as.wanted() { // a script takes an empty array for a sound server
		report.findings = slices.DeleteFunc(report.findings, check.Finding.OfReach)
	}
	switch {
	case failure != nil && len(report.findings) == 0:
	case f.as.wanted():
		failure = cmp.Or(failure, f.as.print(ctx, a.out, report.json()))
	default:
		a.printCheck(report)
		if failure == nil {
			a.out.text(f.policy.summary(report))
		}
	}
	if failure == nil && f.policy.fails(report) {
		return errRefused
	}
	return failure
}
