package bridge

import (
	"slices"

	"patchbay/backend/config"
	"patchbay/backend/core"
)

// Watches returns where the watching of each server stands.
func (a *API) Watches() ([]core.WatchState, error) {
	states, err := a.core.Watches()
	return notNil(states), err
}

// WatchedPaths returns the paths or addresses that the settings would watch.
func (a *API) WatchedPaths(server string, settings config.Watch) ([]string, error) {
	plan, err := a.core.WatchPlan(a.ctx, server, settings)
	return notNil(slices.Concat(plan.Paths, plan.Addresses)), err
}

// SetWatch saves what restarts a server. It fails as notFound if that would be nothing.
func (a *API) SetWatch(server string, settings config.Watch) error {
	return a.core.SetWatch(a.ctx, server, settings)
}

// WatchFlow turns Watch on for the servers of a flow.
func (a *API) WatchFlow(path string) error {
	file, err := a.core.LoadFlow(path, nil)
	if err != nil {
		return err
	}
	return a.core.WatchFlow(a.ctx, file)
}
