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
	"patchbay/backend/testrun"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

type checkFlags struct {
	via           connection
	as            format
	from, against string
	versus        string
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
  patchbay check tracker -e dev --versus staging
  patchbay check --from new.json --against old.json
  patchbay check --from demo.json --jq '.[] | select(.level == "error")'`,
		Args:              operands(1),
		ValidArgsFunction: completeServer,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.policy.validate(cmd.Flags().Changed("against") || f.versus != ""); err != nil {
				return usageError(cmd, err)
			}
			switch {
			case (len(args) == 0) == (f.from == ""):
				return usageError(cmd, errors.New("give either SERVER or --from FILE"))
			case cmd.Flags().Changed("against") && f.against == "":
				return usageError(cmd, errors.New("--against needs the path of a snapshot"))
			case f.versus != "" && (f.from != "" || f.against != ""):
				return usageError(cmd, errors.New("--versus compares two environments of a SERVER, and takes no file"))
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
	addVersusFlag(cmd, &f.versus, "also compare with the server in the project's environment of this `NAME`, and class each change")
	f.hosts.register(cmd)
	f.policy.register(cmd)
	f.via.register(cmd)
	f.as.register(cmd)
	return cmd
}

func (a *app) checkFile(ctx context.Context, f *checkFlags) (err error) {
	report := checkReport{compared: f.against != ""}
	report.Findings, err = inspect.CheckFile(f.from, f.hosts...)
	if err == nil && report.compared {
		report.Changes, err = inspect.FileAgainst(f.from, f.against)
	}
	if err != nil {
		return err
	}
	return a.conclude(ctx, report, f, nil)
}

func (a *app) checkServer(ctx context.Context, c *core.Core, server servers.Ref, f *checkFlags) (err error) {
	var other servers.Ref
	if f.versus != "" {
		if other, err = otherEnvironment(c, server, f.versus); err != nil {
			return err
		}
	}
	if p := c.Servers.Project(); server.Origin == servers.InProject {
		f.policy.ofProject = testrun.PolicyOf(p)
		f.hosts = xslices.Unique(slices.Concat(f.hosts, p.Check.Hosts))
	}
	var report checkReport
	options := inspect.CheckOptions{Connect: true, Revisions: f.revisions}
	if f.verifySkills {
		options.VerifySkills = wire.FromCLI
	}
	report.Findings, err = c.Inspect.Check(ctx, server, options)
	if err == nil {
		report.Findings, err = c.Inspect.WithHosts(server, report.Findings, f.hosts)
	}
	if err == nil && f.against != "" {
		report.Changes, err = c.Inspect.Against(ctx, server, f.against)
		report.compared = err == nil
	}
	if err == nil && f.versus != "" {
		a.notices.printf(dim, "Changes are from %s (-) to %s (+).", server.Environment, other.Environment)
		report.Changes, err = c.Inspect.Between(ctx, server, other)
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
	report.Report = f.policy.rules().Apply(report.Report)
	if f.as.wanted() { // a script takes an empty array for a sound server
		report.Findings = slices.DeleteFunc(report.Findings, check.Finding.OfReach)
	}
	switch {
	case failure != nil && len(report.Findings) == 0:
	case f.as.wanted():
		failure = cmp.Or(failure, f.as.print(ctx, a.out, report.json()))
	default:
		a.printCheck(report)
		if failure == nil {
			a.out.text(f.policy.summary(report))
		}
	}
	if failure == nil && f.policy.rules().Fails(report.Report) {
		return errRefused
	}
	return failure
}
