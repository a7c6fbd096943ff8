// Package project finds and reads patchbay.yaml, which names a team's servers, environments and tests. It starts nothing.
package project

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"patchbay/backend/config"
	"patchbay/backend/flow"
	"patchbay/backend/platform"
	"patchbay/backend/reject"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// FileName is what a project's file is called.
const FileName = "patchbay.yaml"

// Project is a file that has been read and checked. Its paths are full ones, and nothing changes it.
type Project struct {
	Path string
	Text string
	// Environments has the default first. A file that names none has one without a name.
	Environments     []*Environment
	Flows, Snapshots Folder
	Check            Check
	Fuzz             *Fuzz         // nil unless the tests include a run of the fuzzer
	Configs          []string      // the hosts' files that it takes servers from
	Notes            flow.Problems // what it leaves out of them, or of a definition
}

// Folder is where a project keeps one kind of file.
type Folder struct {
	Path string
	Line int // that names it; 0 for the default, which need not exist
}

// IsExpected reports whether the folder is named or is there, so that what it lacks is a fault.
func (f Folder) IsExpected() bool {
	_, err := os.Lstat(f.Path)
	return f.Line > 0 || err == nil
}

// Environment is the servers and values of one place to test.
type Environment struct {
	Name    string
	EnvFile string
	Servers []Server
	Vars    []flow.Var
}

// Server is one of a project's servers.
type Server struct {
	config.Server
	Line int // of its definition, or of the file that has it

	problem string
	notes   []string
}

// Check is what `check` is told for the project's servers.
type Check struct {
	Hosts, Ignore  []string
	FailsOnWarning bool
}

// Fuzz is what the fuzzer is told in the project's tests.
type Fuzz struct {
	Seed        uint64
	Calls       int
	Allow       []string
	MayBeRemote bool
}

// Error is why a project's file cannot be used.
type Error struct {
	Path     string
	Problems flow.Problems
	Configs  []string // that it points at, since mending one may mend it
}

func (e *Error) Error() string { return e.Problems.In(platform.Nearby(e.Path)) }

func (e *Error) Unwrap() error { return reject.ErrInvalid }

// Find returns the file of the project that a folder is in, or "".
func Find(folder string) string {
	for folder = platform.Absolute(folder); ; folder = filepath.Dir(folder) {
		if _, err := os.Lstat(filepath.Join(folder, FileName)); err == nil {
			return filepath.Join(flow.RealPath(folder), FileName)
		}
		if filepath.Dir(folder) == folder {
			return ""
		}
	}
}

// Root returns the folder of the project's file.
func (p *Project) Root() string { return filepath.Dir(p.Path) }

// Holds reports whether a file is in the project's folder, as it is named or as it really is, and not in a project within that.
func (p *Project) Holds(path string) bool {
	if nearest := Find(filepath.Dir(path)); nearest != p.Path && within(p.Root(), nearest) {
		return false
	}
	parent := flow.RealPath(filepath.Dir(path))
	return within(p.Root(), platform.Absolute(path)) || within(p.Root(), parent) || within(flow.RealPath(p.Flows.Path), parent)
}

func within(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}

// FindFlows returns the project's flows. The default folder need not be there.
func (p *Project) FindFlows(entered func(dir string)) ([]string, error) {
	if !p.Flows.IsExpected() {
		return nil, nil
	}
	paths, err := flow.Find(p.Flows.Path, entered)
	if err != nil {
		return nil, err
	}
	return xslices.Filter(paths, p.Holds), nil
}

// CheckWritable refuses a file that a link leads out of the project, since a clone could aim one at any file of the user's.
func (p *Project) CheckWritable(path string) error {
	existing := path
	for _, err := os.Lstat(existing); err != nil && existing != p.Root(); _, err = os.Lstat(existing) {
		existing = filepath.Dir(existing)
	}
	real, err := filepath.EvalSymlinks(existing)
	if err != nil || !within(p.Root(), real) || within(filepath.Join(p.Root(), ".git"), real) {
		return reject.Invalid("%s was not written, because %s leads out of the project's files", platform.Nearby(path), platform.Nearby(existing))
	}
	if info, err := os.Lstat(path); err == nil && info.Mode()&os.ModeSymlink != 0 {
		return reject.Invalid("%s was not written, because it is a link to %s", platform.Nearby(path), platform.Nearby(real))
	}
	return nil
}

// Files returns all that decides what the project's servers are.
func (p *Project) Files() []string {
	envFiles := xslices.Map(p.Environments, func(e *Environment) string { return e.EnvFile })
	return xslices.Unique(slices.Concat([]string{p.Path}, p.Configs, envFiles))
}

// Environment returns the one of a name, or for "" the default.
func (p *Project) Environment(name string) (*Environment, error) {
	for _, environment := range p.Environments {
		if name == "" || environment.Name == name {
			return environment, nil
		}
	}
	if names := p.EnvironmentNames(); len(names) > 0 {
		return nil, reject.NotFound("%s has no environment called %q; it has: %s", platform.Nearby(p.Path), name, strings.Join(names, ", "))
	}
	return nil, reject.NotFound("%s has no environments, so there is none called %q", platform.Nearby(p.Path), name)
}

// EnvironmentNames returns those that the file has.
func (p *Project) EnvironmentNames() []string {
	return slices.DeleteFunc(xslices.Map(p.Environments, func(e *Environment) string { return e.Name }), func(name string) bool { return name == "" })
}

// VariableNames returns those of every environment.
func (p *Project) VariableNames() (names []string) {
	for _, environment := range p.Environments {
		for _, variable := range environment.Vars {
			names = append(names, variable.Name)
		}
	}
	return xslices.Unique(names)
}

// SnapshotOf returns where a server's snapshot belongs. All environments share it.
func (p *Project) SnapshotOf(server string) string {
	return filepath.Join(p.Snapshots.Path, FileStem(server)+".json")
}

var notInFileName = wire.Pattern(`^\.|[^\pL\pN_.-]`)

// FileStem returns a server's name as a file's.
func FileStem(server string) string { return notInFileName().ReplaceAllString(server, "_") }
