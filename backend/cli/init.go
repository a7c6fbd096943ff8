package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"patchbay/backend/config"
	"patchbay/backend/core"
	"patchbay/backend/flow"
	"patchbay/backend/platform"
	"patchbay/backend/project"
	"patchbay/backend/scaffold"
	"patchbay/backend/servers"
)

func newInitCommand(a *app) *cobra.Command {
	via := connection{reportsFaults: true, startsProject: true}
	cmd := &cobra.Command{
		Use:   "init [SERVER]...",
		Short: "Make this folder a project: patchbay.yaml, snapshots and a first flow",
		Long: `Write patchbay.yaml, a snapshot and a first flow for each server, and keep .env
out of git. Nothing is overwritten, so running it again adds only what is missing.

With no SERVER it takes the folder's .mcp.json or another host's config, or else
the saved servers that run from here. It starts those servers, and calls only
tools that are marked read-only.`,
		Example: `  patchbay init
  patchbay init "node server.js"
  patchbay init tracker`,
		ValidArgsFunction: completeServers,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withServers(cmd.Context(), &via, func(c *core.Core, settings config.Server) error {
				return a.initProject(cmd.Context(), c, args, settings)
			})
		},
	}
	via.registerLimits(cmd)
	via.registerRecording(cmd)
	return cmd
}

func (a *app) initProject(ctx context.Context, c *core.Core, operands []string, settings config.Server) error {
	var draft scaffold.Draft
	isNew := project.Find(".") != filepath.Join(flow.RealPath("."), project.FileName)
	if isNew || len(operands) > 0 {
		var err error
		if draft, err = a.writeProject(ctx, c, operands); err != nil {
			return err
		}
	}
	p, err := c.Workspace.Use(".", a.environmentFlag)
	if err == nil {
		err = c.Scaffold.ApproveOwn(p, draft)
	}
	if err != nil {
		return err
	}
	a.sayEachShared(c, p.Refs())
	filled, err := c.Scaffold.Fill(ctx, p, settings)
	for _, path := range filled.Written {
		a.out.text("Wrote " + escapeLine(platform.Nearby(path)))
	}
	_ = a.out.flush() // keeps the order on a terminal; Main reports a failure
	for _, note := range filled.Notes {
		a.notices.warn(note)
	}
	for _, failed := range filled.Failures {
		a.notices.explain(failed.Failure)
		a.notices.printf(plain, "Once %s works, run 'patchbay init' again for what it lacks. To leave it out, list it under exclude in %s.", failed.Server, project.FileName)
		if exitCode(failed.Failure) > exitCode(err) {
			err = reported{failed.Failure}
		}
	}
	if err == nil && !isNew && len(filled.Written) == 0 {
		a.notices.printf(plain, "This folder is a project already, and lacks nothing.")
	} else if err == nil {
		a.notices.printf(plain, "Next: patchbay test")
	}
	return err
}

func (a *app) writeProject(ctx context.Context, c *core.Core, operands []string) (draft scaffold.Draft, err error) {
	var given []servers.Ref
	for _, operand := range operands {
		ref, err := c.Servers.Find(operand, config.Server{})
		if err != nil {
			return draft, err
		}
		given = append(given, ref)
	}
	draft, err = c.Scaffold.Draft(ctx, ".", given)
	if errors.Is(err, scaffold.ErrNoServer) {
		return draft, fmt.Errorf("%w.\nName the server, by its command, URL or saved name: patchbay init \"node server.js\"", err)
	}
	if err == nil {
		err = c.Scaffold.Write(draft)
	}
	if err != nil {
		return draft, err
	}
	a.out.text("Wrote " + project.FileName)
	_ = a.out.flush() // the servers may take a while; Main reports a failure
	for _, note := range draft.Notes {
		a.notices.warn(note)
	}
	return draft, nil
}
