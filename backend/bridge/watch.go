package bridge

import (
	"slices"

	"patchbay/backend/config"
	"patchbay/backend/rerun"
)

// Watches returns where the watching of each server stands.
func (a *API) Watches() ([]rerun.State, error) {
	states, err := a.core.Watch.States()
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
	plan, err := a.core.Watch.Plan(a.ctx, a.server(server), settings)
	shown := WatchPlan{Watched: notNil(slices.Concat(plan.Paths, plan.Addresses)), Folder: plan.Folder}
	if len(plan.Builds) > 0 {
		shown.BuildFolder = plan.Builds[0].Dir
	}
	return shown, err
}

// SetWatch saves what restarts a server. It fails as notFound if that would be nothing, or a path cannot be found.
func (a *API) SetWatch(server string, settings config.Watch) error {
	return a.core.Watch.Set(a.ctx, a.server(server), settings)
}

// WatchFlow turns Watch on for the servers of a flow.
func (a *API) WatchFlow(path string) error {
	file, err := a.core.FlowFiles.Load(path, nil)
	if err != nil {
		return err
	}
	return a.core.Watch.TurnOn(a.ctx, file.Refs())
}
