package bridge

import (
	"context"

	"patchbay/backend/config"
	"patchbay/backend/reject"
	"patchbay/backend/scaffold"
	"patchbay/backend/servers"
	"patchbay/backend/xslices"
)

// DraftProject returns the file that would make a folder a project, of some saved servers or else
// of what the folder has. It fails as notFound if that is nothing.
func (a *API) DraftProject(folder string, saved []string) (scaffold.Draft, error) {
	return a.core.Scaffold.Draft(a.ctx, folder, xslices.Map(saved, servers.SavedAs))
}

// MakeProject writes that file, if its text is still the one that was seen, and opens it. It starts nothing.
func (a *API) MakeProject(folder string, saved []string, seen string) error {
	draft, err := a.DraftProject(folder, saved)
	if err != nil {
		return err
	}
	if draft.Text != seen {
		return reject.Invalid("the folder or a server has changed since the file was shown, so nothing was written: look at it again")
	}
	if err := a.core.Scaffold.Write(draft); err != nil {
		return err
	}
	if err := a.OpenProject(folder); err != nil {
		return err
	}
	return a.core.Scaffold.ApproveOwn(a.core.Servers.Project(), draft)
}

// FillProject starts the project's servers, and writes the snapshots and first flows that it lacks.
func (a *API) FillProject() (scaffold.Filled, error) {
	p, err := a.soundProject()
	if err != nil {
		return scaffold.Filled{}, err
	}
	ctx, cancel := context.WithCancel(a.ctx)
	defer cancel()
	a.stopFilling.Store(&cancel)
	defer a.core.Workspace.Reload() // its new folders are followed from now on
	return a.core.Scaffold.Fill(ctx, p, config.Server{})
}

// CancelFill ends FillProject. What it has written stays.
func (a *API) CancelFill() {
	if cancel := a.stopFilling.Load(); cancel != nil {
		(*cancel)()
	}
}
