package servers

import (
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"patchbay/backend/config"
	"patchbay/backend/datafolder"
	"patchbay/backend/events"
	"patchbay/backend/flow"
	"patchbay/backend/mask"
	"patchbay/backend/platform"
	"patchbay/backend/project"
	"patchbay/backend/reject"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

// Directory is the one resolver of servers. It is safe for concurrent use.
type Directory struct {
	Environment *platform.Environment // for references, and for a child's PATH

	data     *datafolder.Folder
	project  atomic.Pointer[Project]
	unusable atomic.Pointer[unusable]

	mu       sync.Mutex
	inConfig []Candidate                // those of UseConfig
	inFlows  map[string]Ref             // by label: the latest that a flow has brought
	unsealed map[string]config.Hidden   // by saved name: values that could not be sealed, held for this run
	masks    map[[3]string]*mask.Server // by label, environment and overrides
}

// NewDirectory returns a directory that knows the saved servers.
func NewDirectory(data *datafolder.Folder) *Directory {
	return &Directory{
		Environment: platform.NewEnvironment(), data: data,
		inFlows: map[string]Ref{}, unsealed: map[string]config.Hidden{}, masks: map[[3]string]*mask.Server{},
	}
}

// Named returns the server behind a label from the history or the window. It
// never takes the label for a command, and Check tells whether there is such a server.
func (d *Directory) Named(label string) Ref {
	d.mu.Lock()
	ref, brought := d.inFlows[label]
	d.mu.Unlock()
	if own, found := d.Project().Server(label); found && own.label == label {
		ref, brought = own, true
	}
	if label == flow.LocalServer {
		ref, brought = Ref{ID: ID{Origin: Local, Name: label}, label: label}, true
	}
	if !brought || d.IsSaved(label) {
		return SavedAs(label)
	}
	return ref
}

// IsSaved reports whether a saved server has the name.
func (d *Directory) IsSaved(name string) bool {
	_, err := d.data.Store.Servers.Get(name)
	return err == nil
}

// NoteRemoved remembers that a name was a saved server's, since its history stays and the name may read as a command.
func (d *Directory) NoteRemoved(name string) error {
	return d.data.Store.SaveSetting(store.GenerationKey(name), rand.Text())
}

// LastRemoval changes with each NoteRemoved of a name, so it tells a server from an earlier one of its name.
func (d *Directory) LastRemoval(name string) (string, error) {
	return d.data.Store.Setting(store.GenerationKey(name))
}

// WasRemoved reports whether NoteRemoved has had the name.
func (d *Directory) WasRemoved(name string) bool {
	noted, err := d.LastRemoval(name)
	return noted != "" || err != nil
}

// Check fails for a server that has no definition to connect with.
func (d *Directory) Check(ref Ref) error {
	_, _, err := d.lookUp(ref)
	return err
}

// Find returns the server that a user has asked for, with overrides. text is a
// name in the file of UseConfig or in the project, a saved name, a URL or a command line.
func (d *Directory) Find(text string, overrides config.Server) (Ref, error) {
	ref, err := d.find(text, overrides)
	if err != nil {
		return Ref{}, err
	}
	ref = ref.With(overrides)
	if err := config.CheckInputs(overrides.Inputs, d.Masked(ref)); err != nil {
		return Ref{}, reject.Invalid("%w", err)
	}
	return ref, nil
}

func (d *Directory) find(text string, overrides config.Server) (Ref, error) {
	entries := d.configEntries()
	if entry := entryNamed(entries, text); entry != nil {
		if entry.Standing == Skipped {
			return Ref{}, reject.Invalid("%s cannot be used: %s", text, entry.Skipped)
		}
		return defined(ID{Origin: InConfig, File: entry.Path, Name: text}, text, entry.Server), nil
	}
	if ref, found := d.ofProject(text); found {
		return ref, nil
	}
	if err := d.Check(SavedAs(text)); !errors.Is(err, reject.ErrNotFound) {
		return SavedAs(text), err
	}
	line := text
	if text == DemoName {
		line = DemoCommand
	} else if entries != nil && !strings.ContainsAny(text, ` /\`) { // a mistyped name must not run as a command
		return Ref{}, reject.Invalid("%s has no server called %q%s", entries[0].Path, text, d.Suggestion(text))
	}
	server, err := config.ParseTarget(line)
	if err == nil {
		err = server.Overlay(overrides).Check()
	}
	if err != nil {
		return Ref{}, reject.Invalid("%w", err)
	}
	if err := d.refuseTypo(server.Overlay(overrides)); err != nil {
		return Ref{}, err
	}
	if text != DemoName {
		public, _ := server.Overlay(overrides).Hide()
		text = public.Target()
	}
	return defined(ID{Origin: Typed, Name: text}, text, server), nil
}

// UseConfig makes the servers of a host's file known to Find for this run, ahead
// of saved ones, and returns its entries, each server with a name of its own.
// It saves nothing.
func (d *Directory) UseConfig(path string) ([]Candidate, error) {
	entries, err := d.readSource(ImportSource{Path: path})
	named := names{}
	for i := range entries {
		entry := &entries[i]
		entry.Path, entry.Standing = path, Skipped
		if entry.Skipped == "" {
			entry.Server.Name, entry.Standing = named.claim(nameFor(entry.Server), nil), New
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.inConfig = entries
	return entries, err
}

func (d *Directory) configEntries() []Candidate {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.inConfig
}

func entryNamed(entries []Candidate, name string) *Candidate {
	at := slices.IndexFunc(entries, func(entry Candidate) bool { return entry.Server.Name == name })
	if at < 0 {
		return nil
	}
	return &entries[at]
}

// UsedByFlow finds a server that a flow uses and does not define. An empty name is the only one of UseConfig,
// or else of the flow's project, if it has one. To such a flow a name always means the project's server first.
func (d *Directory) UsedByFlow(name string, own *Project) (Ref, error) {
	entries := d.configEntries()
	if name == "" && len(entries) == 1 {
		name = entries[0].Server.Name
	}
	if name == "" && len(own.Refs()) == 1 {
		name = own.Refs()[0].Name
	}
	ref, found := own.Server(name)
	if !found {
		ref, found = d.ofProject(name)
	}
	if found && entryNamed(entries, name) == nil {
		return ref, nil
	}
	if name == "" && len(own.Refs()) > 1 {
		return Ref{}, errors.New("the project has several servers, so the step must say which")
	}
	if name == "" {
		return Ref{}, errors.New("the step names no server, and the file has none")
	}
	if entryNamed(entries, name) == nil && name != DemoName {
		ref := d.Named(name)
		if ref.Origin != Local && !d.IsSaved(name) && own != nil {
			return Ref{}, fmt.Errorf("the server %q is neither in this file nor in %s%s", name, project.FileName, d.Suggestion(name))
		}
		if ref.Origin != Local && !d.IsSaved(name) {
			return Ref{}, fmt.Errorf("the server %q is neither in this file nor saved%s", name, d.Suggestion(name))
		}
		return ref, nil
	}
	ref, err := d.Find(name, config.Server{})
	if ref.Origin == Typed {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.inFlows[name] = ref
	}
	return ref, err
}

// DefinedByFlow takes all the servers that the flow at a full path defines now, and returns them by their names there.
func (d *Directory) DefinedByFlow(path string, definitions []config.Server) map[string]Ref {
	d.mu.Lock()
	defer d.mu.Unlock()
	before, refs := maps.Clone(d.inFlows), map[string]Ref{}
	for _, server := range definitions {
		refs[server.Name] = d.define(path, server)
	}
	maps.DeleteFunc(d.inFlows, func(_ string, ref Ref) bool { return ref.File == path && refs[ref.Name].ID != ref.ID })
	if !maps.EqualFunc(before, d.inFlows, func(a, b Ref) bool { return a.ID == b.ID }) {
		d.data.Events.Changed(events.Servers)
	}
	return refs
}

// IsStale reports whether a project's or a flow's own server was missing or different when its file was last read.
func (d *Directory) IsStale(ref Ref) bool {
	if ref.Origin == InProject {
		return !d.Project().defines(ref)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	return ref.Origin == InFlow && d.inFlows[ref.label].Version != ref.Version
}

// define gives a server a label that keeps it apart from a saved one, and from another file's.
func (d *Directory) define(path string, server config.Server) Ref {
	id := ID{Origin: InFlow, File: path, Name: server.Name}
	label := id.Name + " (" + filepath.Base(path) + ")"
	if holder, taken := d.inFlows[label]; taken && holder.File != path {
		label = id.Name + " (" + path + ")"
	}
	server.Name, server.Folder = label, filepath.Dir(path)
	d.inFlows[label] = defined(id, label, server)
	return d.inFlows[label]
}

var flowLabel = wire.Pattern(`^.+? \(.+\.ya?ml\)$`)

// MayBeOfFlow reports whether a label from the history has the form that DefinedByFlow gives.
func MayBeOfFlow(label string) bool { return flowLabel().MatchString(label) }

// BroughtByFlows returns the servers that are not saved, of the flows that have been read.
func (d *Directory) BroughtByFlows() []Ref {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Collect(maps.Values(d.inFlows))
}
