package core

import (
	"context"
	"errors"
	"maps"
	"slices"

	"patchbay/backend/config"
	"patchbay/backend/registry"
	"patchbay/backend/session"
	"patchbay/backend/watch"
	"patchbay/backend/wire"
)

// WatchFlow turns Watch on for those of a flow's servers whose sources can be found.
func (c *Core) WatchFlow(ctx context.Context, file *FlowFile) error {
	watched := false
	for _, p := range c.peersOf(file) {
		settings := p.watchSettings()
		if settings.On { // saving it again would cut a build short, and hide why the last one failed
			watched = true
			continue
		}
		settings.On = true
		err := c.SetWatch(ctx, p.name, settings)
		if watched = watched || err == nil; err != nil && !errors.Is(err, ErrNothingToWatch) {
			return err
		}
	}
	if !watched {
		return notFound("no sources of this flow's servers were found: name them in a saved server's Watch settings")
	}
	return nil
}

func (c *Core) peersOf(files ...*FlowFile) (peers []*peer) {
	for _, file := range files {
		for _, name := range slices.Sorted(maps.Values(file.Peers)) {
			if p, err := c.knownPeer(name); err == nil && !slices.Contains(peers, p) {
				peers = append(peers, p)
			}
		}
	}
	return peers
}

// FlowsPlan returns what to watch for the servers of some flows. What given
// says takes the place of each server's own settings.
func (c *Core) FlowsPlan(ctx context.Context, files []*FlowFile, given config.Watch) (all watch.Plan) {
	for _, path := range given.Paths {
		all.Paths = append(all.Paths, absolute(path))
	}
	for _, p := range c.peersOf(files...) {
		settings := p.watchSettings()
		if given.Build != "" {
			settings.Build = given.Build
		}
		if given.Paths != nil {
			settings.Paths = all.Paths
		}
		plan, _ := p.watchPlan(ctx, settings) // the run says what is wrong with the server
		all.Paths, all.Addresses = append(all.Paths, plan.Paths...), append(all.Addresses, plan.Addresses...)
		all.Builds = append(all.Builds, plan.Builds...)
	}
	if given.Build != "" {
		all.Builds = []watch.Build{c.build(given.Build, absolute("."), nil)}
	}
	slices.Sort(all.Paths)
	slices.Sort(all.Addresses)
	all.Paths, all.Addresses = slices.Compact(all.Paths), slices.Compact(all.Addresses)
	return all
}

// BuildFlows runs a watcher's builds. Its failure is masked for the flows' servers.
func (c *Core) BuildFlows(ctx context.Context, files []*FlowFile, watcher *watch.Watcher) error {
	err := watcher.Build(ctx)
	if failure, failed := errors.AsType[*wire.Failure](err); failed {
		for _, p := range c.peersOf(files...) {
			failure = failure.Masked(p.masks.Mask)
		}
		return failure
	}
	return err
}

// FlowLists returns what those of the flows' servers list that are connected.
func (c *Core) FlowLists(ctx context.Context, files []*FlowFile) map[string][]*registry.List {
	lists := map[string][]*registry.List{}
	for _, p := range c.peersOf(files...) {
		for _, kind := range registry.Kinds {
			if p.link.State().Status != session.Connected {
				break
			}
			if list, err := c.List(ctx, p.name, kind); err == nil {
				lists[p.name] = append(lists[p.name], list)
			}
		}
	}
	return lists
}

// RestartFlows ends the sessions of the flows' servers, so that the next run has new ones.
func (c *Core) RestartFlows(ctx context.Context, files []*FlowFile, watcher *watch.Watcher, changed []string) {
	for _, p := range c.peersOf(files...) {
		p.reloadsItself(ctx, changed)
		p.hangUp()
	}
	watcher.DropBytecode()
}
