package workspace

import (
	"cmp"
	"slices"

	"patchbay/backend/project"
	"patchbay/backend/reject"
)

// unnamed is stored for the environment of a file that names none, since an empty setting is one that was never made.
const unnamed = "\n"

// SetEnvironment picks the window's environment, and remembers it for the project. An empty name is for a file that has lost them all.
func (w *Workspace) SetEnvironment(name string) error {
	defer w.pool.LeaveEnvironments()
	w.mu.Lock()
	defer w.mu.Unlock()
	isBase := name == "" && w.open.isLost && len(w.open.names) == 0
	if !isBase && !slices.Contains(w.open.names, name) {
		return reject.NotFound("the project has no environment called %q", name)
	}
	if p := w.servers.Project(); p != nil { // its last good version stays in use if the file is broken
		if _, err := w.servers.UseProject(p.Project, name); err != nil {
			return err
		}
	}
	defer w.read()
	return w.settle(name)
}

// settle holds the project to an environment, so that a new first one does not take its place unasked. The caller holds mu.
func (w *Workspace) settle(name string) error {
	w.open.environment, w.open.isSettled = name, true
	return w.data.Store.SaveSetting("environment/"+w.open.path, cmp.Or(name, unnamed))
}

// remembered returns what settle last had for a project's file.
func (w *Workspace) remembered(path string) (name string, found bool) {
	name, _ = w.data.Store.Setting("environment/" + path) // else the default
	if name == unnamed {
		return "", true
	}
	return name, name != ""
}

// lossOf says that a file lacks the environment that was in use.
func lossOf(file *project.Project, name string) string {
	_, err := file.Environment(name)
	switch {
	case err == nil:
		return "The project has environments now. Pick one."
	case len(file.EnvironmentNames()) == 0:
		return err.Error() + ". Bring it back, or pick No environment."
	}
	return err.Error() + ". Pick one."
}
