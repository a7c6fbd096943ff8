// Package flowedit turns what the user does on the canvas, and past calls, into changes to a flow's file. It keeps secrets out of that file.
package flowedit

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"patchbay/backend/datafolder"
	"patchbay/backend/events"
	"patchbay/backend/flow"
	"patchbay/backend/flowfile"
	"patchbay/backend/platform"
	"patchbay/backend/pool"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
)

// Pool is what this package asks of the pool.
type Pool interface {
	Call(id int64) (pool.Result, error)
	Masks(servers.Ref) pool.Masks
}

// Desk makes the edits, and remembers them for Undo. It is safe for concurrent use.
type Desk struct {
	data    *datafolder.Folder
	servers *servers.Directory
	pool    Pool
	files   *flowfile.Library
	runs    Runs

	mu    sync.Mutex
	undos map[string]*undoStack // by full path
}

// New returns a Desk.
func New(data *datafolder.Folder, directory *servers.Directory, p Pool, files *flowfile.Library, runs Runs) *Desk {
	return &Desk{data: data, servers: directory, pool: p, files: files, runs: runs, undos: map[string]*undoStack{}}
}

const mostUndos = 200

// state is what an edit changes, and so what an undo brings back.
type state struct {
	text    string
	secrets map[string]flowfile.TypedSecret
}

// undoStack is a file's states, as far as this process has made them.
type undoStack struct {
	states []state
	at     int
}

// Create makes a flow in the folder of flows, and returns its path.
func (d *Desk) Create(name string, edits []Edit) (string, error) {
	folder, err := d.files.Folder()
	name = strings.TrimSuffix(strings.TrimSpace(name), flow.Suffix)
	if err != nil || folder == "" || !filepath.IsLocal(name) || strings.ContainsAny(name, `<>:"|?*`) {
		return "", cmp.Or(err, reject.Invalid("choose a folder for flows, and a plain name within it"))
	}
	parts := strings.Split(filepath.Clean(name+flow.Suffix), string(filepath.Separator))
	if slices.ContainsFunc(parts[:len(parts)-1], flow.IsPassedOver) {
		return "", reject.Invalid("flows in hidden folders and node_modules are not listed or run: choose another name")
	}
	path := filepath.Join(folder, name+flow.Suffix)
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return "", cmp.Or(err, reject.Invalid("there is already a flow called %s", name))
	}
	p, err := d.files.ProjectOf(path)
	if err != nil {
		return "", err
	}
	made, _, err := d.edited(&flowfile.File{Path: path, Text: flow.Blank, Flow: &flow.Flow{}, Given: d.files.Given(path), Project: p}, edits)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o755)
	}
	if err == nil {
		d.mu.Lock()
		defer d.mu.Unlock()
		err = d.save(path, "", made)
	}
	return path, err
}

// save takes a file from its text to a state, or changes nothing. The caller holds mu.
func (d *Desk) save(path, text string, to state) error {
	if to.text != text {
		if err := flow.Save(path, text, to.text); err != nil {
			return reject.Invalid("%w", err)
		}
	}
	d.files.SetTyped(path, to.secrets)
	d.data.Events.Changed(events.Flows)
	return nil
}

// Apply makes edits to a file as it was loaded, all or none, as one step to
// undo. It returns the id of the last step that they add.
func (d *Desk) Apply(file *flowfile.File, edits []Edit) (added string, err error) {
	before := state{file.Text, d.files.Typed(file.Path)}
	after, added, err := d.edited(file, edits)
	if err != nil || after.text == before.text && maps.EqualFunc(after.secrets, before.secrets, flowfile.TypedSecret.Equal) {
		return added, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if err := d.save(file.Path, file.Text, after); err != nil {
		return "", err
	}
	past := []state{before}
	if known := d.undos[platform.Absolute(file.Path)]; known != nil && known.states[known.at].text == file.Text {
		past = known.states[max(0, known.at-mostUndos) : known.at+1]
	}
	d.undos[platform.Absolute(file.Path)] = &undoStack{states: append(past, after), at: len(past)}
	return added, nil
}

// CanUndo reports whether Undo has anywhere to go, by -1 or by 1.
func (d *Desk) CanUndo(file *flowfile.File, by int) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	known := d.undos[platform.Absolute(file.Path)]
	return known != nil && known.states[known.at].text == file.Text && known.at+by >= 0 && known.at+by < len(known.states)
}

// Undo undoes an edit by -1, or redoes one by 1. It never goes past a
// change that was made elsewhere.
func (d *Desk) Undo(file *flowfile.File, by int) error {
	if !d.CanUndo(file, by) {
		return reject.Invalid("there is nothing to undo or redo")
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	known := d.undos[platform.Absolute(file.Path)]
	next := min(max(known.at+by, 0), len(known.states)-1)
	if err := d.save(file.Path, file.Text, known.states[next]); err != nil {
		return err
	}
	known.at = next
	return nil
}

// undoRestores reports whether Undo can reach a text that has this part.
func (d *Desk) undoRestores(file *flowfile.File, part string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	known := d.undos[platform.Absolute(file.Path)]
	return known != nil && slices.ContainsFunc(known.states[:known.at], func(to state) bool { return strings.Contains(to.text, part) })
}
