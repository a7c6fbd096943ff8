package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"patchbay/backend/config"
	"patchbay/backend/core"
	"patchbay/backend/roster"
	"patchbay/backend/servers"
	"patchbay/backend/textfile"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// importer is the flags of import.
type importer struct {
	dryRun, replace, keepBoth bool
	only                      []string
	inputs                    inputFlags
	as                        format
}

func newImportCommand(a *app) *cobra.Command {
	var o importer
	cmd := &cobra.Command{
		Use:   "import [FILE|-]",
		Short: "Save the servers of a host's config",
		Long: `Save the servers of a host's config file or of a paste from a README; with no
FILE, those of the installed hosts. Nothing is started.

A server that is already saved is left alone, and so is one whose name is taken.`,
		Example: `  patchbay import --dry-run
  patchbay import .vscode/mcp.json --only tracker
  echo 'claude mcp add memory -- npx -y @modelcontextprotocol/server-memory' | patchbay import -`,
		Args: operands(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			source, err := a.importSource(cmd.Context(), args)
			if err != nil {
				return err
			}
			return a.withCore(cmd.Context(), core.Options{}, func(c *core.Core) error { return a.runImport(cmd.Context(), c, source, &o) })
		},
	}
	cmd.Flags().BoolVar(&o.dryRun, "dry-run", false, "show what would be saved, and save nothing")
	cmd.Flags().BoolVar(&o.replace, "replace", false, "where a name is taken, overwrite the saved server")
	cmd.Flags().BoolVar(&o.keepBoth, "keep-both", false, "where a name is taken, save under a numbered name")
	cmd.Flags().Var((*listFlag)(&o.only), "only", "take just the server of this `NAME`; repeatable")
	cmd.MarkFlagsMutuallyExclusive("replace", "keep-both")
	o.inputs.register(cmd)
	o.as.register(cmd)
	return cmd
}

func (a *app) importSource(ctx context.Context, args []string) (source servers.ImportSource, err error) {
	if len(args) == 0 {
		return source, nil
	}
	if args[0] != "-" {
		source.Path = args[0]
	}
	source.Text, err = readFile(ctx, args[0], a.in, func(file io.Reader) (string, error) {
		text, err := textfile.Decode(file)
		if err == nil && text == "" { // which core would take for the installed hosts
			err = errors.New("there are no MCP servers: it is empty")
		}
		return text, err
	})
	if err != nil {
		return source, fmt.Errorf("%s: %w", cmp.Or(source.Path, "standard input"), err)
	}
	return source, nil
}

func (a *app) runImport(ctx context.Context, c *core.Core, source servers.ImportSource, o *importer) error {
	preview, err := c.Servers.PreviewImport(ctx, source)
	if err != nil {
		return err
	}
	if preview, err = o.narrow(preview); err != nil {
		return err
	}
	if len(preview) == 0 {
		a.notices.printf(plain, "No installed host has a server. Name a file, or paste into 'patchbay import -'.")
	}
	for _, candidate := range preview {
		a.notices.remarks(candidate)
	}
	preview = slices.DeleteFunc(preview, func(candidate servers.Candidate) bool { return candidate.Standing == servers.Skipped })
	switch {
	case o.dryRun && o.as.wanted():
		return o.as.print(ctx, a.out, wire.Array(xslices.Map(preview, func(candidate servers.Candidate) string { return definitionJSON(candidate.Server) })))
	case o.dryRun:
		a.printPlan(preview, o)
		return nil
	}
	return a.saveImport(ctx, c, preview, o)
}

// narrow applies --only and --input.
func (o *importer) narrow(preview []servers.Candidate) ([]servers.Candidate, error) {
	goesBy := func(candidate servers.Candidate, name string) bool {
		return candidate.Server.Name == name || candidate.SaveAs == name
	}
	for _, name := range o.only {
		if !slices.ContainsFunc(preview, func(candidate servers.Candidate) bool { return goesBy(candidate, name) }) {
			return nil, fmt.Errorf("--only: there is no server called %q to import", name)
		}
	}
	preview = slices.DeleteFunc(preview, func(candidate servers.Candidate) bool {
		return o.only != nil && !slices.ContainsFunc(o.only, func(name string) bool { return goesBy(candidate, name) })
	})
	given, err := o.inputs.parse()
	if err != nil {
		return nil, err
	}
	definitions := make([]config.Server, len(preview))
	for i := range preview {
		preview[i].Server = preview[i].Server.Overlay(config.Server{Inputs: given})
		definitions[i] = preview[i].Server
		// The saved server may have other values, which the preview does not compare.
		if preview[i].Standing == servers.Present && o.replace && o.fills(preview[i]) {
			preview[i].Standing = servers.Conflict
		}
	}
	return preview, config.CheckInputs(given, definitions...)
}

// fills reports whether --input has a value for a candidate.
func (o *importer) fills(candidate servers.Candidate) bool {
	given, _ := o.inputs.parse() // narrow has reported it
	return slices.ContainsFunc(given, func(input config.Input) bool {
		return config.CheckInputs([]config.Input{input}, candidate.Server) == nil
	})
}

// plan says what becomes of a candidate, and under which name.
func (o *importer) plan(candidate servers.Candidate) (action, name string, saves bool) {
	switch {
	case candidate.Standing == servers.New:
		return "add", candidate.SaveAs, true
	case candidate.Standing == servers.Present:
		return "already saved", candidate.SaveAs, false
	case o.replace:
		return "replace", candidate.SaveAs, true
	case o.keepBoth:
		return "add", candidate.FreeName, true
	}
	return "name taken", candidate.SaveAs, false
}

func (a *app) saveImport(ctx context.Context, c *core.Core, preview []servers.Candidate, o *importer) error {
	var choices []roster.Choice
	for i, candidate := range preview {
		if _, _, saves := o.plan(candidate); saves {
			choices = append(choices, roster.Choice{Index: i, Replace: o.replace})
		}
	}
	names, notices, err := c.Roster.Import(ctx, preview, choices, false)
	if err != nil {
		return err
	}
	for _, notice := range notices {
		a.notices.warn(notice)
	}
	if o.as.wanted() {
		saved := make([]string, len(names))
		for i, choice := range choices {
			server, _ := preview[choice.Index].Server.Hide()
			server.Name = names[i]
			saved[i] = serverJSON(server)
		}
		a.notices.namesTaken(preview, o)
		err = o.as.print(ctx, a.out, wire.Array(saved))
	} else {
		a.printPlan(preview, o)
	}
	a.notices.printf(plain, "Imported %d of %d.", len(names), len(preview))
	return errors.Join(err, a.revokeTokens(ctx, c))
}
