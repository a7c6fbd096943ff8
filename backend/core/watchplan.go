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
	dir := absolute(cmp.Or(server.Cwd, server.Folder))
	for _, path := range settings.Paths {
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		plan.Paths = append(plan.Paths, path)
	}
	switch address, err := url.Parse(server.URL); {
	case plan.Paths != nil || server.Command == ownProgram():
	case server.Transport == config.Stdio:
		plan.Paths = watch.Sources(dir, server.Command, server.Args, settings.Build != "")
	case err == nil:
		plan.Addresses = []string{net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), address.Scheme))}
	}
	if settings.Build != "" {
		if server.Cwd == "" && len(plan.Paths) > 0 {
			dir = watch.Folder(plan.Paths[0])
		}
		plan.Builds = []watch.Build{p.core.build(settings.Build, dir, server.Env)}
	}
	return plan, nil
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
