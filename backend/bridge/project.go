package bridge

import (
	"path/filepath"

	"patchbay/backend/flow"
	"patchbay/backend/pool"
	"patchbay/backend/project"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
	"patchbay/backend/workspace"
	"patchbay/backend/xslices"
)

// Project returns where the open project stands. With none, its path is empty.
func (a *API) Project() (workspace.State, error) { return a.core.Workspace.State(), nil }

// RecentProject is one that the window has had open.
type RecentProject struct {
	Name   string `json:"name"`
	Folder string `json:"folder"`
}

// RecentProjects returns those that are not open now, the latest first.
func (a *API) RecentProjects() ([]RecentProject, error) {
	open := filepath.Dir(a.core.Workspace.State().Path)
	others := xslices.Filter(a.core.Workspace.Recent(), func(folder string) bool { return folder != open })
	return xslices.Map(others, func(folder string) RecentProject { return RecentProject{filepath.Base(folder), folder} }), nil
}

// OpenProject opens the project that a folder is in, and starts nothing. It fails as notFound if there is none.
func (a *API) OpenProject(folder string) error {
	if path := project.Find(folder); path != "" && path != a.core.Workspace.State().Path {
		a.cancelRuns()
	}
	return a.core.Workspace.Open(folder, "")
}

// cancelRuns comes before a change of project. A flow is read at its turn, when its names would mean other servers.
func (a *API) cancelRuns() {
	a.core.TestRuns.Cancel()
	a.core.FlowRuns.Cancel()
	for _, ref := range a.fuzzedInProject() {
		a.core.FuzzRuns.Cancel(ref)
	}
}

// CloseProject ends the project's tests and its servers.
func (a *API) CloseProject() error {
	a.cancelRuns()
	return a.core.Workspace.Leave()
}

// ProjectFolderOf returns the folder of the project that a label is of, open or not; or "".
func (a *API) ProjectFolderOf(label string) (string, error) {
	path := a.core.Servers.ProjectFileOf(label)
	if path == "" {
		return "", nil
	}
	return filepath.Dir(path), nil
}

// SetEnvironment picks the environment that the project's servers mean from now on.
// It is refused during a run, whose waiting flows would go there.
func (a *API) SetEnvironment(name string) error {
	if p := a.core.Servers.Project(); p != nil && p.Current.Name != name {
		if result, _ := a.core.TestRuns.Result(p); result.State == flow.Running { // its error is of the flows' folder
			return reject.Invalid("tests are running in %s: cancel them, or let them end, before you pick %s", p.Current.Name, name)
		}
		if len(a.fuzzedInProject()) > 0 {
			return reject.Invalid("Find bugs is running in %s: cancel it, or let it end, before you pick %s", p.Current.Name, name)
		}
	}
	return a.core.Workspace.SetEnvironment(name)
}

// Unapproved returns all that the project would do and the user has yet to agree to.
func (a *API) Unapproved() ([]servers.Consent, error) { return a.core.Workspace.Unapproved(), nil }

// ApproveProject agrees to Unapproved, if the user has seen all of its keys.
func (a *API) ApproveProject(seen []string) error { return a.core.Workspace.Approve(seen) }

// StartCallIn is StartCall in another environment than the picked one. That connection ends with the call.
func (a *API) StartCallIn(environment string, request pool.Request) (int64, error) {
	ref, err := a.core.Servers.InEnvironment(a.server(request.Server), environment)
	if err != nil {
		return 0, err
	}
	running, err := a.core.Pool.Start(a.ctx, ref, request, pool.CallOptions{Source: wire.FromWindow})
	if err != nil {
		return 0, err
	}
	go func() {
		<-running.Done()
		a.core.Pool.LeaveEnvironments()
	}()
	return running.ID, nil
}

// CompareDefinitions connects a project's server in the picked environment and in another, and returns how that one differs.
func (a *API) CompareDefinitions(server, environment string) (ContractChanges, error) {
	ref := a.server(server)
	other, err := a.core.Servers.InEnvironment(ref, environment)
	if err != nil {
		return ContractChanges{}, err
	}
	defer a.core.Pool.LeaveEnvironments()
	changes, err := a.core.Inspect.Between(a.ctx, ref, other)
	return contractChanges(changes, mostChanges), err
}

// NameInProject is what the project's flows call a server.
type NameInProject struct {
	Label    string `json:"label"`
	Name     string `json:"name"`     // empty if they have no name for it
	IsChosen bool   `json:"isChosen"` // by the user, who may choose again
}

// NamesInProject returns one for each of some servers, or none with no project.
func (a *API) NamesInProject(labels []string) ([]NameInProject, error) {
	p := a.core.Servers.Project()
	if p == nil {
		return []NameInProject{}, nil
	}
	return notNil(xslices.Map(xslices.Unique(labels), func(label string) NameInProject {
		name, _ := a.core.Servers.NameIn(p, label) // saving says why it has none
		return NameInProject{label, name, a.core.Servers.TakenFor(p, label) != ""}
	})), nil
}

// AddToProject writes a saved server into the project's file, and returns what is left to do.
func (a *API) AddToProject(saved string) ([]string, error) {
	notes, err := a.core.Workspace.AddServer(a.ctx, saved)
	return notNil(notes), err
}

// TakeFor has a server's calls saved under the name of one of the project's. An empty name undoes that.
func (a *API) TakeFor(label, name string) error { return a.core.Servers.TakeFor(label, name) }
