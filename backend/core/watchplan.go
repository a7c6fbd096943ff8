package core

import (
	"cmp"
	"context"
	"net"
	"net/url"
	"path/filepath"

	"patchbay/backend/config"
	"patchbay/backend/platform"
	"patchbay/backend/watch"
	"patchbay/backend/wire"
)

// watchPlan works out what restarts the server. The plan is empty for an
// installed package, which has no sources to be found.
func (p *peer) watchPlan(ctx context.Context, settings config.Watch) (plan watch.Plan, err error) {
	server, _, err := p.resolved(ctx)
	if err != nil {
		return plan, p.explain(err, wire.StageSettings)
	}
	folder, sources := p.core.sourcesOf(server, settings.Build != "")
	plan.Folder = folder
	for _, path := range settings.Paths {
		whole := config.Server{Folder: folder}.Absolute(path)
		if !filepath.IsAbs(whole) {
			return watch.Plan{}, notFound("this server has no folder for %s to start in: give the full path", path)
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
		plan.Builds = []watch.Build{p.core.build(settings.Build, folder, server.Env)}
	case plan.Addresses != nil:
		return watch.Plan{}, notFound("this server has no folder for the build to run in: give the full path of its sources")
	}
	return plan, nil
}

// sourcesOf returns a server's folder, which is its own or else the project of
// what it runs, and a guess at its sources. Either may be empty.
func (c *Core) sourcesOf(server config.Server, built bool) (folder string, sources []string) {
	own := cmp.Or(server.Cwd, server.Folder)
	// The user chose a terminal's current folder, but not the window's.
	if own != "" || !c.options.Desktop {
		folder = absolute(own)
	}
	if server.Transport == config.Stdio && server.Command != ownProgram() {
		sources = watch.Sources(folder, server.Command, server.Args, built)
	}
	if own == "" && sources != nil {
		folder = watch.Project(sources[0])
	}
	return folder, sources
}

// plannedWatch is watchPlan for a server that is to be watched, which an empty plan cannot do.
func (p *peer) plannedWatch(ctx context.Context, settings config.Watch) (watch.Plan, error) {
	plan, err := p.watchPlan(ctx, settings)
	if err == nil && plan.Paths == nil && plan.Addresses == nil {
		err = ErrNothingToWatch
	}
	return plan, err
}

// checkWatch reports why the settings would watch nothing, or less than they name.
func (p *peer) checkWatch(ctx context.Context, settings config.Watch) error {
	plan, err := p.plannedWatch(ctx, settings)
	if err != nil {
		return err
	}
	if err := plan.Check(); err != nil {
		return invalid("%w", err)
	}
	// A guess that is missing, such as the program itself, may be about to be built.
	if missing := watch.Missing(plan.Paths); len(missing) > 0 && len(settings.Paths) > 0 {
		return notFound("the path %s does not exist", missing[0])
	}
	return nil
}

func (c *Core) build(command, dir string, variables []config.Pair) watch.Build {
	env := platform.Baseline(c.paths()[0]())
	for _, variable := range variables {
		env = append(env, variable.Name+"="+variable.Value)
	}
	return watch.Build{Command: command, Dir: dir, Env: env}
}

// watchSettings returns those that are saved, or for an unsaved server those of this run.
func (p *peer) watchSettings() config.Watch {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.unsaved != nil {
		return p.watching.unsaved
	}
	settings, _ := p.core.store.Watch(p.name) // connecting reports what is wrong with the store
	return settings
}

// WatchPlan returns what the settings would watch.
func (c *Core) WatchPlan(ctx context.Context, server string, settings config.Watch) (watch.Plan, error) {
	p, err := c.knownPeer(server)
	if err != nil {
		return watch.Plan{}, err
	}
	return p.watchPlan(ctx, settings)
}
