// Package servers says which server a name means, and resolves that to the settings to reach it with. It connects to nothing.
package servers

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"

	"patchbay/backend/config"
	"patchbay/backend/platform"
)

// Origin is where a server's definition comes from.
type Origin int

// The origins.
const (
	Saved     Origin = iota // the store, or nowhere any more: the history outlives a server
	Typed                   // a command or a URL, given in full
	InConfig                // a host's file, read for this run
	InFlow                  // the servers of a flow file
	InProject               // a project's file, or a config that it points at
	Local                   // the tools that a flow has without any server
)

// ID tells one server from another, and can be a map's key.
type ID struct {
	Origin Origin
	File   string // that defines it, if one does
	Name   string // as that file, or the store, has it
	// Environment is the project's, if it names any.
	Environment string
	// Overlay stands for the overrides, and is empty with none.
	Overlay string
	// Version stands for a definition that is not saved, since its file may change during a run.
	Version string
}

// Ref names a server and carries what the store does not know of it. It is a
// value: nothing changes it, and the Directory alone turns it into settings.
type Ref struct {
	ID
	label      string
	definition *config.Server // nil for a saved server
	overrides  config.Server
	snapshot   string
}

// SavedAs refers to the saved server of a name, whether or not there is one.
func SavedAs(name string) Ref { return Ref{ID: ID{Name: name}, label: name} }

func defined(id ID, label string, definition config.Server) Ref {
	id.Version = digest(definition)
	return Ref{ID: id, label: label, definition: &definition}
}

func digest(server config.Server) string {
	encoded, _ := json.Marshal(server.Clone()) // plain fields
	return fmt.Sprintf("%x", sha256.Sum256(encoded))
}

// String returns the label that the history and the window know the server by. It holds no secret.
func (r Ref) String() string { return r.label }

// With returns the server with these overrides, in place of any that it had. It has a connection of its own.
func (r Ref) With(overrides config.Server) Ref {
	r.overrides, r.Overlay = overrides.Clone(), ""
	if !reflect.DeepEqual(r.overrides, config.Server{}.Clone()) {
		r.Overlay = digest(overrides)
	}
	return r
}

// Overrides returns a copy of what With was given.
func (r Ref) Overrides() config.Server { return r.overrides.Clone() }

// Written returns a server that is not saved as its source has it.
func (r Ref) Written() config.Server { return r.definition.Clone() }

// Snapshot returns the path of a project's server's snapshot, and "" for any other server.
func (r Ref) Snapshot() string { return r.snapshot }

// Replaces reports whether other is the same server, as another version of its file defines it.
func (r Ref) Replaces(other Ref) bool {
	return r.Origin == other.Origin && r.File == other.File && r.Name == other.Name && r.Environment == other.Environment && r.Version != other.Version
}

// Setting says in words what tells the server from others of its label: its file,
// its folder, and the names of its overrides. It is empty for a saved server as it is saved.
func (r Ref) Setting() string {
	var parts []string
	if r.File != "" {
		parts = append(parts, "from "+platform.Absolute(r.File))
	}
	folder := r.overrides.Cwd
	if r.Origin == Typed {
		folder = WithFullPaths(r.definition.Overlay(r.overrides)).Cwd
	}
	if folder != "" {
		parts = append(parts, "in "+platform.Absolute(folder))
	}
	given := []string{r.overrides.EnvFile}
	for _, pair := range slices.Concat(r.overrides.Env, r.overrides.Headers) {
		given = append(given, pair.Name)
	}
	for _, input := range r.overrides.Inputs {
		given = append(given, input.Name)
	}
	given = append(given, accessSettings(r.overrides)...)
	slices.Sort(given)
	if given = slices.DeleteFunc(slices.Compact(given), func(name string) bool { return name == "" }); len(given) > 0 {
		parts = append(parts, "with its own "+strings.Join(given, ", "))
	}
	return strings.Join(parts, " ")
}

// accessSettings names those of a server's settings that decide as whom a call is made, and what it may reach.
func accessSettings(server config.Server) (names []string) {
	oauth := server.OAuth
	for name, isSet := range map[string]bool{
		"roots":              len(server.Roots) > 0,
		"client certificate": server.TLS.CertFile != "",
		"OAuth grant":        oauth.Grant != "",
		"OAuth client":       cmp.Or(oauth.ClientID, oauth.ClientMetadataURL, oauth.IdPClientID) != "",
		"OAuth assertion":    oauth.Assertion != "",
		"OAuth scopes":       oauth.Scopes != "",
		"OAuth resource":     oauth.Resource != "",
		"OAuth parameters":   len(oauth.Params) > 0,
		"OAuth issuer":       cmp.Or(oauth.Issuer, oauth.AuthorizationURL, oauth.TokenURL, oauth.IdPTokenURL) != "",
	} {
		if isSet {
			names = append(names, name)
		}
	}
	return names
}

// ShortName is the label, a project's name for its server, or for one that was given by its command or URL a name for it.
func (r Ref) ShortName() string {
	if r.Origin == InProject {
		return r.Name
	}
	if r.Origin == Typed && r.label != DemoName {
		return r.definition.SuggestName()
	}
	return r.label
}

// Both programs serve the demo, so its command runs whichever one is running.
const (
	DemoName    = "demo"
	DemoCommand = "patchbay demo"
)

// IsDemo reports whether a definition runs the built-in server.
func IsDemo(server config.Server) bool {
	return server.Command == "patchbay" && len(server.Args) > 0 && server.Args[0] == "demo"
}

// OwnProgram returns the path of the running program.
func OwnProgram() string {
	path, _ := os.Executable() // starting reports a missing one
	return path
}
