package cli

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"patchbay/backend/config"
	"patchbay/backend/core"
	"patchbay/backend/generate"
	"patchbay/backend/servers"
)

func newSnapshotCommand(a *app) *cobra.Command {
	var as format
	cmd := a.onServer(&cobra.Command{
		Use:     "snapshot SERVER",
		Short:   "Print a server's definitions in a stable form, for git",
		Example: "  patchbay snapshot demo > demo.json\n  patchbay generate --from demo.json --out src/tools",
	}, &connection{}, func(ctx context.Context, c *core.Core, server servers.Ref) error {
		snapshot, err := c.Inspect.Snapshot(ctx, server)
		if err != nil {
			return err
		}
		return as.print(ctx, a.out, snapshot)
	})
	as.register(cmd)
	return cmd
}

func addOnlyFlag(cmd *cobra.Command, globs *[]string) {
	cmd.Flags().Var((*listFlag)(globs), "only", "keep the tools whose name, method or full name matches this `GLOB`; repeatable")
}

func newGenerateCommand(a *app) *cobra.Command {
	var via connection
	var generation generate.Generation
	var from []string
	var check bool
	serverOptions := pflag.NewFlagSet("server options", pflag.ContinueOnError)
	cmd := &cobra.Command{
		Use:   "generate (SERVER... | --from FILE) --out DIR",
		Short: "Write TypeScript types for tools, and a module that calls them",
		Long: `Write tools.d.ts, bind.ts and names.json. Commit all three: names.json keeps
each method with its tool when the server's list changes.`,
		Example: `  patchbay generate demo --out src/tools
  patchbay generate demo --out src/tools --check
  patchbay generate --from demo.json --out src/shop --namespace shop --only '*_order'`,
		ValidArgsFunction: completeServers,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case (len(args) == 0) == (len(from) == 0):
				return usageError(cmd, errors.New("give either SERVER or --from FILE"))
			case generation.Folder == "":
				return usageError(cmd, errors.New("missing --out DIR"))
			}
			return a.withServers(cmd.Context(), &via, func(c *core.Core, settings config.Server) (err error) {
				if generation.Origins, err = a.origins(cmd.Context(), c, args, from, settings); err != nil {
					return err
				}
				if len(args) > 0 {
					generation.Flags = givenFlags(serverOptions)
				}
				if check {
					return a.checkGenerated(c, generation)
				}
				files, err := c.Generate.Write(generation)
				for _, file := range files {
					a.out.text(filepath.Join(generation.Folder, file.Name))
				}
				return err
			})
		},
	}
	via.serverFlags.register(cmd)
	serverOptions.AddFlagSet(cmd.Flags()) // before it has any other
	via.registerShared(cmd)
	cmd.Flags().Var((*listFlag)(&from), "from", "take the tools from a `FILE` of snapshot or tools --json; repeatable")
	cmd.Flags().StringVar(&generation.Folder, "out", "", "the `DIR` to write to")
	cmd.Flags().StringVar(&generation.Namespace, "namespace", "", "the `NAME` that the tools go under, in place of the server's")
	cmd.Flags().BoolVar(&check, "check", false, "write nothing, and exit with 1 if the files would change")
	_ = cmd.MarkFlagDirname("out") // the flag exists
	addOnlyFlag(cmd, &generation.Only)
	return cmd
}

func givenFlags(flags *pflag.FlagSet) (names []string) {
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed {
			names = append(names, flag.Name)
		}
	})
	return names
}

func (a *app) origins(ctx context.Context, c *core.Core, operands, files []string, settings config.Server) (origins []generate.Origin, err error) {
	for _, path := range files {
		origin, err := generate.FileOrigin(path)
		if err != nil {
			return nil, err
		}
		origins = append(origins, origin)
	}
	for _, operand := range operands {
		server, err := a.useServer(ctx, c, operand, settings)
		if err != nil {
			return nil, err
		}
		origin, err := c.Generate.ServerOrigin(ctx, server, true)
		if err != nil {
			return nil, err
		}
		origins = append(origins, origin)
	}
	return origins, nil
}

func (a *app) checkGenerated(c *core.Core, generation generate.Generation) error {
	files, err := c.Generate.Files(generation)
	if err != nil {
		return err
	}
	stale := generate.Drift(generation.Folder, files)
	if len(stale) == 0 {
		return nil
	}
	a.notices.printf(red, "patchbay: out of date in %s: %s\nRun this again without --check.", generation.Folder, strings.Join(stale, ", "))
	return errRefused
}
