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

// WatchPlan is what some settings would watch, and where.
type WatchPlan struct {
	Watched     []string `json:"watched"`     // paths or addresses
	Folder      string   `json:"folder"`      // where a relative path starts; empty if there is none
	BuildFolder string   `json:"buildFolder"` // empty without a build
}

// WatchPlan returns what the settings would watch.
func (a *API) WatchPlan(server string, settings config.Watch) (WatchPlan, error) {
	plan, err := a.core.WatchPlan(a.ctx, server, settings)
	shown := WatchPlan{Watched: notNil(slices.Concat(plan.Paths, plan.Addresses)), Folder: plan.Folder}
	if len(plan.Builds) > 0 {
		shown.BuildFolder = plan.Builds[0].Dir
	}
	return shown, err
}

// SetWatch saves what restarts a server. It fails as notFound if that would be nothing, or a path cannot be found.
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
