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
	EndProject(path string)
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
	isSettled         bool     // environment is the one to use even if it is empty, and else the default is
	isLost            bool     // the file no longer has that one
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
// it takes the one that was last in use there. A file that cannot be read is opened too, with its problems.
func (w *Workspace) Open(folder, environment string) error {
	if _, err := os.Stat(folder); err != nil {
		return reject.Invalid("%s is not there", folder)
	}
	path := project.Find(folder)
	if path == "" {
		return ErrNoProject
	}
	next := opened{path: path, environment: environment, isSettled: true}
	if environment == "" {
		next.environment, next.isSettled = w.remembered(path)
	}
	w.replace(next)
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
	var left string
	defer func() { w.pool.EndProject(left) }()
	w.mu.Lock()
	defer w.mu.Unlock()
	if next.path != w.open.path {
		left = w.open.path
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
		w.servers.NoteBroken(w.open.path)
		w.follow(append([]string{w.open.path}, broken.Configs...))
		return
	}
	w.open.problems, w.open.names = nil, file.EnvironmentNames()
	w.follow(append(file.Files(), file.Snapshots.Path))
	if !w.open.isSettled {
		_ = w.settle(file.Environments[0].Name) // it still holds until the window closes
	}
	w.open.isLost = !slices.ContainsFunc(file.Environments, func(each *project.Environment) bool { return each.Name == w.open.environment })
	if w.open.isLost { // nobody has picked another, and that may be the real thing
		w.open.problems = flow.Problems{{Line: 1, Message: lossOf(file, w.open.environment)}}
		w.servers.SuspendProject(w.open.path, "pick an environment")
		return
	}
	if _, err := w.servers.UseProject(file, w.open.environment); err != nil {
		w.open.problems = flow.Problems{{Line: 1, Message: err.Error()}}
	}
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
	NeedsPick    bool          `json:"needsPick"`                         // the environment that was in use is gone
	Problems     flow.Problems `json:"problems" ts_type:"flow.Problem[]"` // of its file; the last good version is in use, if there was one
	Notes        flow.Problems `json:"notes" ts_type:"flow.Problem[]"`
}

// State returns where the window's project stands.
func (w *Workspace) State() State {
	w.mu.Lock()
	defer w.mu.Unlock()
	state := State{Path: w.open.path, NeedsPick: w.open.isLost, Environments: append([]string{}, w.open.names...), Problems: append(flow.Problems{}, w.open.problems...), Notes: flow.Problems{}}
	if w.open.path != "" {
		state.Name = filepath.Base(filepath.Dir(w.open.path))
	}
	if p := w.servers.Project(); p != nil {
		state.Name, state.Environment, state.Notes = p.Name, p.Current.Name, append(state.Notes, p.Notes...)
	}
	return state
}
