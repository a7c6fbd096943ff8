package flowfile

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"patchbay/backend/flow"
	"patchbay/backend/platform"
	"patchbay/backend/xslices"
)

// TypedSecret is a value that was entered in a step. The file has a variable in
// its place, and only this process knows it.
type TypedSecret struct {
	Value      string   // JSON
	Recipients []string // the servers that it was entered for
}

// Equal reports whether two have the same value for the same servers.
func (s TypedSecret) Equal(other TypedSecret) bool {
	return s.Value == other.Value && slices.Equal(s.Recipients, other.Recipients)
}

// IsFor reports whether it was entered for all of these servers.
func (s TypedSecret) IsFor(names []string) bool {
	return !slices.ContainsFunc(names, func(server string) bool { return !slices.Contains(s.Recipients, server) })
}

// Recipients returns the servers whose calls need a variable, each with its
// definition, since a name may be pointed at another server.
func (l *Library) Recipients(f *flow.Flow, variable string) (recipients []string) {
	own := gjson.Parse(f.Servers).Map()
	for _, name := range f.Recipients(variable) {
		definition := own[name].Raw
		if definition == "" {
			definition = l.servers.Masked(l.servers.Named(name)).Essence() + l.servers.Project().Revision()
		}
		recipients = append(recipients, name+definition)
	}
	return recipients
}

// Route changes when a value that was given for a run of the flow might go to another server.
func (l *Library) Route(f *flow.Flow) string {
	recipients := map[string][]string{}
	for _, variable := range f.Vars {
		if variable.Value == "null" {
			recipients[variable.Name] = l.Recipients(f, variable.Name)
		}
	}
	names := xslices.Map(f.Steps, func(step *flow.Step) string { return step.Server })
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q %q", names, recipients)))
}

// Typed returns all those of a file, by their variables.
func (l *Library) Typed(path string) map[string]TypedSecret {
	l.mu.Lock()
	defer l.mu.Unlock()
	return maps.Clone(l.secrets[platform.Absolute(path)])
}

// SetTyped replaces them.
func (l *Library) SetTyped(path string, secrets map[string]TypedSecret) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.secrets[platform.Absolute(path)] = secrets
}

// UsableSecrets returns the typed values that a run may use: those that the file
// still leaves null, and sends to no server but the ones they were entered for.
func (l *Library) UsableSecrets(file *File) map[string]string {
	typed := l.Typed(file.Path)
	usable := map[string]string{}
	for _, variable := range file.Flow.Vars {
		secret, known := typed[variable.Name]
		if known && variable.Value == "null" && secret.IsFor(l.Recipients(file.Flow, variable.Name)) {
			usable[variable.Name] = secret.Value
		}
	}
	return usable
}

// MissingVars returns the variables that a run must be given.
func (l *Library) MissingVars(file *File) []flow.Var {
	remembered := l.UsableSecrets(file)
	return slices.DeleteFunc(slices.Clone(file.Flow.Vars), func(v flow.Var) bool {
		return v.Value != "null" || remembered[v.Name] != "" || !file.Flow.Uses(v.Name)
	})
}
