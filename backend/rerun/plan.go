package rerun

import (
	"cmp"
	"context"
	"net"
	"net/url"
	"path/filepath"

	"patchbay/backend/config"
	"patchbay/backend/platform"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/watch"
	"patchbay/backend/wire"
)

// Plan works out what restarts the server. The plan is empty for an
// installed package, which has no sources to be found.
func (w *Watch) Plan(ctx context.Context, ref servers.Ref, settings config.Watch) (plan watch.Plan, err error) {
	if err := w.servers.Check(ref); err != nil {
		return plan, err
	}
	resolved, err := w.servers.Resolve(ctx, ref)
	if err != nil {
		return plan, w.pool.Masks(ref).Explain(err, wire.StageSettings, resolved.Shown)
	}
	server := resolved.Server
	folder, sources := w.sourcesOf(server, settings.Build != "")
	plan.Folder = folder
	for _, path := range settings.Paths {
		whole := config.Server{Folder: folder}.Absolute(path)
		if !filepath.IsAbs(whole) {
			return watch.Plan{}, reject.NotFound("this server has no folder for %s to start in: give the full path", path)
		}
		plan.Paths = append(plan.Paths, whole)
	}
	switch address, err := url.Parse(server.URL); {
	case plan.Paths != nil:
	case server.Transport == config.Stdio:
		plan.Paths = sources
	case err == nil:
		plan.Addresses = []string{net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), address.Scheme))}
	}
	if folder == "" && plan.Paths != nil {
		folder = watch.Project(plan.Paths[0])
	}
	switch {
	case settings.Build == "":
	case folder != "":
		plan.Builds = []watch.Build{w.buildIn(settings.Build, folder, server.Env)}
	case plan.Addresses != nil:
		return watch.Plan{}, reject.NotFound("this server has no folder for the build to run in: give the full path of its sources")
	}
	return plan, nil
}

// sourcesOf returns a server's folder, which is its own or else the project of
// what it runs, and a guess at its sources. Either may be empty.
func (w *Watch) sourcesOf(server config.Server, built bool) (folder string, sources []string) {
	own := cmp.Or(server.Cwd, server.Folder)
	if own != "" || !w.options.HasNoWorkingFolder {
		folder = platform.Absolute(own)
	}
	if server.Transport == config.Stdio && server.Command != servers.OwnProgram() {
		sources = watch.Sources(folder, server.Command, server.Args, built)
	}
	if own == "" && sources != nil {
		folder = watch.Project(sources[0])
	}
	return folder, sources
}

// nonEmptyPlan is Plan for a server that is to be watched, which an empty plan cannot do.
func (w *Watch) nonEmptyPlan(ctx context.Context, ref servers.Ref, settings config.Watch) (watch.Plan, error) {
	plan, err := w.Plan(ctx, ref, settings)
	if err == nil && plan.Paths == nil && plan.Addresses == nil {
		err = ErrNothingToWatch
	}
	return plan, err
}

func (w *Watch) buildIn(command, dir string, variables []config.Pair) watch.Build {
	env := platform.Baseline(w.pool.Paths()[0]())
	for _, variable := range variables {
		env = append(env, variable.Name+"="+variable.Value)
	}
	return watch.Build{Command: command, Dir: dir, Env: env}
}
