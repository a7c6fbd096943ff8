package servers

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"patchbay/backend/config"
	"patchbay/backend/events"
	"patchbay/backend/project"
	"patchbay/backend/reject"
	"patchbay/backend/wire"
)

// Project is a project in one of its environments. Nothing changes it.
type Project struct {
	*project.Project
	Name     string // in its servers' labels; no other project has had it in this data folder
	Current  *project.Environment
	refs     map[*project.Environment][]Ref
	revision string
	isBroken bool // its file has problems now, and this is its last good version
}

// UseProject makes a project's servers known, in an environment or for "" its default. It starts and ends nothing.
func (d *Directory) UseProject(file *project.Project, environment string) (*Project, error) {
	current, err := file.Environment(environment)
	if err != nil {
		return nil, err
	}
	p := &Project{Project: file, Current: current, refs: map[*project.Environment][]Ref{}}
	if p.Name, err = d.claimName(file); err != nil {
		return nil, err
	}
	for _, each := range file.Environments {
		for _, server := range each.Servers {
			p.refs[each] = append(p.refs[each], p.define(each, server.Server))
		}
	}
	p.revision = p.newRevision()
	d.setProject(p)
	return p, nil
}

// LeaveProject forgets it.
func (d *Directory) LeaveProject() { d.setProject(nil) }

func (d *Directory) setProject(p *Project) {
	d.unusable.Store(nil)
	d.project.Store(p)
	d.data.Events.Changed(events.Project, events.Servers, events.Flows, events.Runs)
}

// Project returns the one in use, or nil.
func (d *Directory) Project() *Project { return d.project.Load() }

// ProjectOf returns the one in use if it holds a file, else nil.
func (d *Directory) ProjectOf(path string) *Project {
	if p := d.Project(); p != nil && p.Holds(path) {
		return p
	}
	return nil
}

// namesake stands for the project in the label of a server that has the same name.
const namesake = "project"

// claimName keeps a clone from the history and the drafts of another project whose folder has the same name.
func (d *Directory) claimName(file *project.Project) (string, error) {
	wanted := wire.Clip(project.FileStem(filepath.Base(file.Root())), 60)
	for name, count := wanted, 2; ; name, count = wanted+"-"+strconv.Itoa(count), count+1 {
		if name == namesake {
			continue
		}
		holder, err := d.data.Store.ClaimSetting("project/"+name, file.Path)
		if err != nil || holder == file.Path {
			return name, err
		}
	}
}

var projectLabel = wire.Pattern(`^(.+) \((.+)\)$`)

// ProjectFileOf returns the file of the project that a label is of, whether or not that is in use; or "".
func (d *Directory) ProjectFileOf(label string) string {
	parts := projectLabel().FindStringSubmatch(label)
	if parts == nil {
		return ""
	}
	name := parts[2]
	if name == namesake {
		name = parts[1]
	}
	path, _ := d.data.Store.Setting("project/" + name) // then it is not known
	return path
}

func (p *Project) define(environment *project.Environment, server config.Server) Ref {
	id := ID{Origin: InProject, File: p.Path, Name: server.Name, Environment: environment.Name}
	if server.Name == p.Name {
		server.Name += " (" + namesake + ")"
	} else {
		server.Name += " (" + p.Name + ")"
	}
	ref := defined(id, server.Name, server)
	ref.snapshot = p.SnapshotOf(id.Name)
	if len(server.Reads()) > 0 { // a new value in that file makes it another server
		ref.Version += "." + valuesVersion(server)
	}
	return ref
}

// Stamp changes when a file does, without reading it.
func Stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	return fmt.Sprint(info.ModTime().UnixNano(), "-", info.Size())
}

// In returns the project in another of its environments.
func (p Project) In(environment string) (_ *Project, err error) {
	if p.Current, err = p.Environment(environment); err != nil {
		return nil, err
	}
	p.revision = p.newRevision()
	return &p, nil
}

// Refs returns its servers, in the order of the file. A nil project has none.
func (p *Project) Refs() []Ref {
	if p == nil {
		return nil
	}
	return p.refs[p.Current]
}

// Server returns the one of a name, or of a label.
func (p *Project) Server(name string) (Ref, bool) {
	place := slices.IndexFunc(p.Refs(), func(ref Ref) bool { return ref.Name == name || ref.label == name })
	if place < 0 {
		return Ref{}, false
	}
	return p.Refs()[place], true
}

// Revision changes with all that the project gives a run of a flow. It is "" for a nil project.
func (p *Project) Revision() string {
	if p == nil {
		return ""
	}
	return p.revision
}

func (p *Project) newRevision() string {
	var versions []string
	for _, ref := range p.Refs() {
		versions = append(versions, ref.Version)
	}
	for _, variable := range p.Current.Vars {
		versions = append(versions, variable.Name, variable.Value)
	}
	versions = append(versions, valuesVersion(p.asSettings(p.Current.Vars...)))
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q %q %v %v", p.Current.Name, versions, p.Check, p.Fuzz)))
}

// ChangeSince says why the results of a run in an earlier state of the project no longer hold, if they do not. Either may be nil.
func (p *Project) ChangeSince(earlier *Project) string {
	switch {
	case p != nil && earlier != nil && p.isBroken && !earlier.isBroken:
		return project.FileName + " has problems that it did not have when this ran."
	case p == earlier || p != nil && earlier != nil && p.revision == earlier.revision:
		return ""
	case p != nil && earlier != nil && earlier.Current.Name != "" && p.Current.Name != earlier.Current.Name:
		return "This ran in the environment " + earlier.Current.Name + "."
	}
	return "The project's settings have changed since this ran."
}

// defines reports whether a server is as the project has it now, in any environment.
func (p *Project) defines(ref Ref) bool {
	if p == nil {
		return false
	}
	for _, refs := range p.refs {
		if slices.ContainsFunc(refs, func(own Ref) bool {
			return own.Name == ref.Name && own.Version == ref.Version && own.Environment == ref.Environment
		}) {
			return true
		}
	}
	return false
}

// InEnvironment returns a project's server as another environment has it, with the same overrides.
func (d *Directory) InEnvironment(ref Ref, environment string) (Ref, error) {
	p := d.Project()
	if p == nil || ref.Origin != InProject {
		return Ref{}, reject.Invalid("%s is not a project's server, so it has no environments", ref)
	}
	p, err := p.In(environment)
	if err != nil {
		return Ref{}, err
	}
	other, found := p.Server(ref.Name)
	if !found {
		return Ref{}, reject.NotFound("the environment %s has no server %q", environment, ref.Name)
	}
	return other.With(ref.overrides), nil
}

// OfCall returns the server that a past call went to, in the environment that it went to.
func (d *Directory) OfCall(call wire.Call) (Ref, error) {
	ref := d.Named(call.Server)
	if ref.Origin != InProject || ref.Environment == call.Environment {
		return ref, nil
	}
	return d.InEnvironment(ref, call.Environment)
}

// Rival says what else the name of a project's server means here: a saved server, the demo or a command. It is "" if nothing.
func (d *Directory) Rival(ref Ref) string {
	isDemo := IsPlainDemo(*ref.definition) && len(ref.definition.Args) == 1
	if d.IsSaved(ref.Name) && (!isDemo || !IsPlainDemo(d.Masked(SavedAs(ref.Name)))) {
		return "a saved server"
	}
	if ref.Name == DemoName && !isDemo {
		return "the built-in server"
	}
	// One word is a name, as it is with UseConfig.
	if program, _, _ := strings.Cut(ref.Name, " "); strings.ContainsAny(ref.Name, ` /\`) {
		if _, err := exec.LookPath(program); err == nil {
			return "a command"
		}
	}
	return ""
}

// Called is Named for what a user has typed, which may be the project's name for a server.
func (d *Directory) Called(text string) Ref {
	if ref, found := d.ofProject(text); found {
		return ref
	}
	return d.Named(text)
}

// ofProject returns the project's server for what a user has typed. A name that means something else keeps that meaning until the user approves.
func (d *Directory) ofProject(text string) (Ref, bool) {
	ref, found := d.Project().Server(text)
	if !found || text == ref.label {
		return ref, found && !d.IsSaved(text)
	}
	return ref, d.Rival(ref) == "" || d.Has(d.ConsentToRun(ref))
}
