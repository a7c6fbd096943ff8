// Package workspace opens a project, follows its files, and takes the user's approval of it. It starts no server.
package workspace

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"patchbay/backend/datafolder"
	"patchbay/backend/events"
	"patchbay/backend/flow"
	"patchbay/backend/flowfile"
	"patchbay/backend/project"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
)

// Pool is what this package asks of the pool.
type Pool interface {
	LeaveEnvironments()
}

// ErrNoProject means that neither a folder nor any above it has a project's file.
var ErrNoProject = reject.NotFound("there is no %s in this folder or above it: 'patchbay init' writes one", project.FileName)

// Workspace holds the one project of a process. It is safe for concurrent use.
type Workspace struct {
	data    *datafolder.Folder
	servers *servers.Directory
	pool    Pool
	files   *flowfile.Library

	mu       sync.Mutex
	open     opened
	follower *follower
}

// opened is the window's project, which stays open while its file cannot be read.
type opened struct {
	path, environment string
	names             []string // of its environments
	problems          flow.Problems
}

// New returns one with no project.
func New(data *datafolder.Folder, directory *servers.Directory, p Pool, files *flowfile.Library) *Workspace {
	return &Workspace{data: data, servers: directory, pool: p, files: files}
}

// Use reads the project that a folder is in, once, as a command does. An empty environment is its default.
func (w *Workspace) Use(folder, environment string) (*servers.Project, error) {
	path := project.Find(folder)
	if path == "" {
		return nil, ErrNoProject
	}
	file, err := project.Read(path)
	if err != nil {
		return nil, err
	}
	return w.servers.UseProject(file, environment)
}

// Open makes the project that a folder is in the window's, and follows its files. With no environment
// it takes the one that was last picked there. A file that cannot be read is opened too, with its problems.
func (w *Workspace) Open(folder, environment string) error {
	if _, err := os.Stat(folder); err != nil {
		return reject.Invalid("%s is not there", folder)
	}
	path := project.Find(folder)
	if path == "" {
		return ErrNoProject
	}
	if environment == "" {
		environment, _ = w.data.Store.Setting("environment/" + path) // else the default
	}
	w.replace(opened{path: path, environment: environment})
	recent := slices.DeleteFunc(w.Recent(), func(root string) bool { return root == filepath.Dir(path) })
	recent = slices.Insert(recent[:min(len(recent), mostRecent-1)], 0, filepath.Dir(path))
	encoded, _ := json.Marshal(recent) // strings always encode
	return errors.Join(w.data.Store.SaveSetting("recent projects", string(encoded)), w.data.Store.SaveSetting("open project", path))
}

// Resume opens the project of the folder that the window was started in, or else the one that it had open last.
func (w *Workspace) Resume(folder, environment string) error {
	if project.Find(folder) != "" {
		return w.Open(folder, environment)
	}
	last, err := w.data.Store.Setting("open project")
	if last == "" || project.Find(filepath.Dir(last)) != last {
		return err
	}
	return w.Open(filepath.Dir(last), "")
}

// Leave closes the window's project, and ends its servers.
func (w *Workspace) Leave() error {
	w.replace(opened{})
	return w.data.Store.SaveSetting("open project", "")
}

// Close stops following the files.
func (w *Workspace) Close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.follow(nil)
	w.open = opened{}
}

func (w *Workspace) replace(next opened) {
	defer w.pool.LeaveEnvironments()
	w.mu.Lock()
	defer w.mu.Unlock()
	if next.path != w.open.path {
		w.servers.LeaveProject()
	}
	w.open = next
	w.read()
}

// Reload reads the project's files again.
func (w *Workspace) Reload() {
	defer w.pool.LeaveEnvironments()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.read()
}

// read leaves the last good version in use if the file has problems, so that a half-made edit ends no server. The caller holds mu.
func (w *Workspace) read() {
	defer w.data.Events.Changed(events.Project)
	if w.open.path == "" {
		w.follow(nil)
		return
	}
	file, err := project.Read(w.open.path)
	if broken, isBroken := errors.AsType[*project.Error](err); isBroken {
		w.open.problems = broken.Problems
		w.follow(append([]string{w.open.path}, broken.Configs...))
		return
	}
	w.open.problems, w.open.names = nil, file.EnvironmentNames()
	if len(w.open.names) == 0 {
		w.open.environment = ""
	}
	w.follow(append(file.Files(), file.Snapshots.Path))
	if _, err := file.Environment(w.open.environment); err != nil {
		// Nobody has picked the default, and it may be the real thing.
		w.open.problems = flow.Problems{{Line: 1, Message: err.Error() + ". Pick one."}}
		w.servers.LeaveProject()
		return
	}
	p, err := w.servers.UseProject(file, w.open.environment)
	if err != nil {
		w.open.problems = flow.Problems{{Line: 1, Message: err.Error()}}
		return
	}
	w.open.environment = p.Current.Name // a new first environment must not take its place unasked
}

// SetEnvironment picks the window's environment, and remembers it for the project.
func (w *Workspace) SetEnvironment(name string) error {
	defer w.pool.LeaveEnvironments()
	w.mu.Lock()
	defer w.mu.Unlock()
	if !slices.Contains(w.open.names, name) {
		return reject.NotFound("the project has no environment called %q", name)
	}
	w.open.environment = name
	w.read()
	if p := w.servers.Project(); p != nil && p.Current.Name != name { // the file is broken, and its last good version is in use
		if _, err := w.servers.UseProject(p.Project, name); err != nil {
			return err
		}
	}
	return w.data.Store.SaveSetting("environment/"+w.open.path, name)
}

const mostRecent = 10

// Recent returns the folders of the projects that the window has opened and that are still there, the latest first.
func (w *Workspace) Recent() []string {
	stored, _ := w.data.Store.Setting("recent projects") // a list for convenience
	recent := []string{}
	_ = json.Unmarshal([]byte(stored), &recent)
	return slices.DeleteFunc(recent, func(root string) bool { return servers.Stamp(filepath.Join(root, project.FileName)) == "" })
}

// State is the window's project.
type State struct {
	Path         string        `json:"path"` // of its file; empty with no project
	Name         string        `json:"name"`
	Environments []string      `json:"environments"`
	Environment  string        `json:"environment"`
	Problems     flow.Problems `json:"problems" ts_type:"flow.Problem[]"` // of its file; the last good version is in use, if there was one
	Notes        flow.Problems `json:"notes" ts_type:"flow.Problem[]"`
}

// State returns where the window's project stands.
func (w *Workspace) State() State {
	w.mu.Lock()
	defer w.mu.Unlock()
	state := State{Path: w.open.path, Environments: append([]string{}, w.open.names...), Problems: append(flow.Problems{}, w.open.problems...), Notes: flow.Problems{}}
	if w.open.path != "" {
		state.Name = filepath.Base(filepath.Dir(w.open.path))
	}
	if p := w.servers.Project(); p != nil {
		state.Name, state.Environment, state.Notes = p.Name, p.Current.Name, append(state.Notes, p.Notes...)
	}
	return state
}
