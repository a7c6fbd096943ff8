package cli

import (
	"cmp"
	"context"
	"errors"
	"strconv"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"patchbay/backend/check"
	"patchbay/backend/core"
	"patchbay/backend/inspect"
	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/wire"
)

var skillListing = listing{
	name: "skills", kinds: []registry.Kind{registry.Skill}, header: []string{"URI", "FILES"},
	detail: func(skill *registry.Definition) string {
		if skill.Manifest.Dynamic {
			return "dynamic"
		}
		return strconv.Itoa(len(skill.Manifest.Files))
	},
}

func newSkillsCommand(a *app) *cobra.Command {
	var o invocation
	var files, verify bool
	cmd := &cobra.Command{
		Use:   "skills SERVER [SKILL [FILE]]",
		Short: "List a server's skills, read one, or verify their files",
		Long: `SKILL is a name, or the URI of a SKILL.md. FILE is a path within the skill, and
SKILL.md by default. A file that differs from the skill's entry is not printed,
and the exit code is 1.`,
		Example: `  patchbay skills demo
  patchbay skills demo recommend-tea
  patchbay skills demo recommend-tea --files
  patchbay skills demo recommend-tea references/pairings.md
  patchbay skills demo --verify`,
		Args:              operands(3, "SERVER"),
		ValidArgsFunction: completeNamed(registry.Skill),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 3 && (files || verify) {
				return usageError(cmd, errors.New("--files and --verify take no FILE: a file is verified whenever it is read"))
			}
			return a.invoke(cmd, args[0], &o, func(c *core.Core) error {
				ctx := cmd.Context()
				if len(args) == 1 && !files && !verify {
					return a.list(ctx, c, o.server, skillListing, o.as, nil, false)
				}
				skills, err := a.chooseSkills(ctx, c, &o, args[1:])
				switch {
				case err != nil:
					return err
				case files || verify:
					return a.printSkillFiles(ctx, c, &o, skills, verify)
				case len(args) == 3:
					return a.readSkillFile(ctx, c, &o, skills[0], args[2])
				}
				return a.readSkillFile(ctx, c, &o, skills[0], skills[0].Name)
			})
		},
	}
	cmd.Flags().BoolVar(&files, "files", false, "list the files of the skill, or of all, without reading them")
	cmd.Flags().BoolVar(&verify, "verify", false, "read every file of the skill, or of all, and compare it with its digest")
	o.via.register(cmd)
	o.as.register(cmd)
	return cmd
}

// chooseSkills returns the skill that is named, or else all that are listed.
func (a *app) chooseSkills(ctx context.Context, c *core.Core, o *invocation, named []string) (skills []*registry.Definition, err error) {
	if len(named) > 0 {
		skill, err := c.Inspect.FindSkill(ctx, o.server, named[0], wire.FromCLI)
		if err != nil {
			return nil, err
		}
		skills = append(skills, skill)
	} else {
		list, err := c.Pool.List(ctx, o.server, registry.Skill)
		if err != nil {
			return nil, err
		}
		skills = list.Definitions
	}
	a.warnOfProblems(skills)
	return skills, nil
}

func (a *app) readSkillFile(ctx context.Context, c *core.Core, o *invocation, skill *registry.Definition, name string) error {
	file, listed := skill.Manifest.File(name)
	if !listed {
		return reject.NotFound("the skill has no file %q: --files lists those that it has", name)
	}
	request := inspect.ReadOfSkillFile(file)
	request.SkillsListed = true
	result, err := a.perform(ctx, c, o.server, request)
	if err != nil {
		return err
	}
	verdict := c.Inspect.SkillFiles(o.server, skill, file)[0]
	defer a.hangUp(c, o.server)()
	switch verdict.State {
	case check.Verified:
	case check.Unverifiable:
		a.notices.warn("the skill is dynamic, so there is no digest to verify this file by")
	case check.Unread:
		return wire.Failf(wire.StageCall, "the connection ended before the file was verified")
	default:
		a.notices.printf(red, "patchbay: %s", escapeLine(verdict.Problem))
		if verdict.State == check.Differs {
			a.notices.printf(plain, "A host must not use it. 'patchbay read' prints it unverified, from %s", escapeLine(file.URI))
		}
		return errRefused
	}
	return a.printReply(ctx, result, o.as, printContent)
}

func (a *app) printSkillFiles(ctx context.Context, c *core.Core, o *invocation, skills []*registry.Definition, verify bool) error {
	if verify {
		if err := c.Inspect.VerifySkills(ctx, o.server, skills, wire.FromCLI); err != nil {
			return err
		}
	}
	var rows [][]string
	var entries, problems []string
	counts := map[check.Integrity]int{}
	for _, skill := range skills {
		for _, file := range c.Inspect.SkillFiles(o.server, skill, skill.Manifest.Files...) {
			size, digest, problem := "", "", ""
			if file.Size >= 0 {
				size = strconv.FormatInt(file.Size, 10)
			}
			if file.Digest != "" {
				digest = wire.Quote(file.Digest)
			}
			if file.Problem != "" {
				problem, problems = wire.Quote(file.Problem), append(problems, skill.Label+": "+file.Problem)
			}
			counts[file.State]++
			rows = append(rows, []string{skill.Label, file.Path, cmp.Or(size, "-"), string(file.State)})
			entries = append(entries, wire.Object("skill", wire.Quote(skill.Name), "uri", wire.Quote(file.URI), "path", wire.Quote(file.Path),
				"size", size, "digest", digest, "state", wire.Quote(string(file.State)), "problem", problem))
		}
	}
	defer a.hangUp(c, o.server)()
	if !o.as.wanted() {
		a.out.table([]string{"SKILL", "FILE", "BYTES", "STATE"}, rows)
	} else if err := o.as.print(ctx, a.out, wire.Object("files", wire.Array(entries))); err != nil {
		return err
	}
	if len(skills) == 0 {
		a.notices.printf(plain, "The server lists no skills.")
	} else if verify {
		return a.concludeVerifying(counts, len(rows), problems)
	}
	return nil
}

func (a *app) concludeVerifying(counts map[check.Integrity]int, files int, problems []string) error {
	_ = a.out.flush() // keeps the order on a terminal; Main reports a failure
	for _, problem := range problems {
		a.notices.printf(red, "%s", escapeLine(problem))
	}
	a.notices.printf(plain, "Verified %s of %s.", humanize.Comma(int64(counts[check.Verified])), english.Plural(files, "file", ""))
	if dynamic := counts[check.Unverifiable]; dynamic > 0 {
		a.notices.warn("there is no digest for the files of " + english.Plural(dynamic, "dynamic skill", ""))
	}
	if counts[check.Verified]+counts[check.Unverifiable] < files {
		return errRefused
	}
	return nil
}
