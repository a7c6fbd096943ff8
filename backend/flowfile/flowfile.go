// Package flowfile finds and reads flow files, and tells which servers and values each one needs.
package flowfile

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"patchbay/backend/check"
	"patchbay/backend/config"
	"patchbay/backend/datafolder"
	"patchbay/backend/flow"
	"patchbay/backend/hosts"
	"patchbay/backend/platform"
	"patchbay/backend/reject"
	"patchbay/backend/secret"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
)

// File is a flow as it was read, with its servers found. Nothing changes it.
type File struct {
	Path     string
	Text     string
	Given    []string      // the variables that a run supplies besides the file's own
	Flow     *flow.Flow    // nil when the text cannot be read as one
	Problems flow.Problems // why it cannot be run
	// Servers has those that the file defines or a step uses, by their names in the file.
	Servers map[string]servers.Ref

	Project  *servers.Project // nil unless it is in the one in use
	Unfilled flow.Problems    // the project's variables whose references have no value, which keep it from running
	Secrets  []secret.Secret  // in the values that the project has given its variables
}

// Revision changes with the file's text.
func (f *File) Revision() string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(f.Text))) }

// Own returns the servers that the file defines, in the order of their names.
func (f *File) Own() []servers.Ref {
	return slices.DeleteFunc(f.Refs(), func(ref servers.Ref) bool { return ref.Origin != servers.InFlow })
}

// Refs returns all of its servers, in the order of their names.
func (f *File) Refs() (refs []servers.Ref) {
	for _, name := range slices.Sorted(maps.Keys(f.Servers)) {
		refs = append(refs, f.Servers[name])
	}
	return refs
}

// With returns the file with overrides on each of its servers.
func (f File) With(overrides config.Server) *File {
	f.Servers = maps.Clone(f.Servers)
	for name, ref := range f.Servers {
		f.Servers[name] = ref.With(overrides)
	}
	return &f
}

func (f *File) checkRules(ignored []flow.IgnoredRule) {
	for _, given := range ignored {
		if !check.IsRule(given.ID) {
			f.Problems = append(f.Problems, flow.Problem{Line: given.Line, Message: fmt.Sprintf("there is no rule called %q", given.ID)})
		}
	}
}

// Library reads flow files, and holds what this process knows of each. It is safe for concurrent use.
type Library struct {
	// NeedsOwnProject refuses a flow in the folder of a project that is not in use. Without it, that is a flow of no project.
	NeedsOwnProject bool

	data    *datafolder.Folder
	servers *servers.Directory

	mu       sync.Mutex
	secrets  map[string]map[string]TypedSecret // by full path, like trackers
	trackers map[string]*flow.Tracker
	watcher  *folderWatcher
}

// New returns a Library.
func New(data *datafolder.Folder, directory *servers.Directory) *Library {
	return &Library{data: data, servers: directory, secrets: map[string]map[string]TypedSecret{}, trackers: map[string]*flow.Tracker{}}
}

// Load reads a flow and checks it. given names the variables that a run will
// supply. It changes no connection.
func (l *Library) Load(path string, given []string) (*File, error) {
	text, err := read(path)
	if err != nil {
		return nil, reject.Invalid("%w", err)
	}
	file := &File{Path: path, Text: text, Given: given, Servers: map[string]servers.Ref{}}
	if file.Project, err = l.ProjectOf(path); err != nil {
		return nil, err
	}
	if file.Project != nil {
		file.Given = slices.Concat(given, file.Project.VariableNames())
	}
	if file.Flow, err = flow.Parse(text, file.Given); err != nil {
		file.Problems, _ = errors.AsType[flow.Problems](err)
		return file, nil
	}
	if file.Project != nil {
		l.applyProject(file, given)
	}
	l.defineServers(file)
	file.checkRules(file.Flow.Ignore)
	for _, step := range file.Flow.Steps {
		file.checkRules(step.Ignore)
		for _, row := range step.Cases {
			file.checkRules(row.Ignore)
		}
		if _, found := file.Servers[step.Server]; found {
			continue
		}
		ref, err := l.servers.UsedByFlow(step.Server, file.Project)
		if err != nil {
			file.Problems = append(file.Problems, flow.Problem{Line: step.Line, Message: err.Error()})
			continue
		}
		file.Servers[step.Server] = ref
	}
	return file, nil
}

// LoadAt reads a file that must be as it was at a revision; "" takes it as it is.
func (l *Library) LoadAt(path, revision string) (*File, error) {
	file, err := l.Load(path, nil)
	if err == nil && revision != "" && file.Revision() != revision {
		err = fmt.Errorf("%w: %w", reject.ErrInvalid, flow.ErrChanged)
	}
	return file, err
}

func (l *Library) defineServers(file *File) {
	path := platform.Absolute(file.Path)
	var entries []hosts.Entry
	if file.Flow.Servers != "" {
		var err error
		if entries, err = hosts.Read(wire.Object("mcpServers", file.Flow.Servers), path); err != nil {
			entries = []hosts.Entry{{Skipped: err.Error()}}
		}
	}
	var definitions []config.Server
	for _, entry := range entries {
		if entry.Skipped == "" {
			definitions = append(definitions, entry.Server)
			continue
		}
		name := entry.Server.Name
		file.Servers[name] = servers.Ref{} // so that no other server of that name stands in
		file.Problems = append(file.Problems, flow.Problem{Line: file.Flow.ServersLine, Message: name + ": " + entry.Skipped})
	}
	maps.Copy(file.Servers, l.servers.DefinedByFlow(path, definitions))
}

// SavedRevision changes whenever the saved server of a name does. It is "" if there is none.
func (l *Library) SavedRevision(server string) string {
	saved, err := l.data.Store.Servers.Get(server)
	if err != nil {
		return ""
	}
	return saved.Revision()
}

// Outline tells which step is which in the latest text of a file. It returns
// nil for text that is not a flow.
func (l *Library) Outline(path, text string) *flow.Outline {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.tracker(path).Outline(text)
}

// Bookmark returns what finds a step of a file again after a restart.
func (l *Library) Bookmark(path string, key int) flow.Bookmark {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.tracker(path).Bookmark(key)
}

// Key returns the key of a bookmarked step, in the file as it is now.
func (l *Library) Key(path string, mark flow.Bookmark) int {
	text, _ := read(path) // a file that is gone has no steps
	l.mu.Lock()
	defer l.mu.Unlock()
	l.tracker(path).Outline(text)
	return l.tracker(path).Key(mark)
}

// tracker is for a caller that holds mu.
func (l *Library) tracker(path string) *flow.Tracker {
	path = platform.Absolute(path)
	if l.trackers[path] == nil {
		l.trackers[path] = &flow.Tracker{}
	}
	l.trackers[path].Given = l.Given(path)
	return l.trackers[path]
}
