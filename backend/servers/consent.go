package servers

import (
	"errors"
	"slices"

	"patchbay/backend/config"
	"patchbay/backend/events"
	"patchbay/backend/flow"
	"patchbay/backend/store"
)

// ConsentKind is what a file would do.
type ConsentKind string

// The kinds.
const (
	RunsServer     ConsentKind = "runsServer"     // that it defines
	CallsSaved     ConsentKind = "callsSaved"     // a server of the user's, with its secrets
	ReadsVariables ConsentKind = "readsVariables" // of the user's, for its flows
)

// Consent is one thing that a project or a flow does only once the user has agreed. That holds until the thing changes.
type Consent struct {
	Kind         ConsentKind   `json:"kind"`
	Name         string        `json:"name"`
	File         string        `json:"file"`         // that asks for it
	Environments []string      `json:"environments"` // in which it does
	Definition   config.Server `json:"definition"`   // with masks
	Target       string        `json:"target"`
	Reads        []string      `json:"reads"` // the user's variables and files that it names
	Rival        string        `json:"rival"` // what its name means without the project, if anything
	Key          string        `json:"key"`   // the same for the same thing
}

func newConsent(kind ConsentKind, ref Ref, server config.Server, key string) Consent {
	public, _ := server.Hide()
	consent := Consent{
		Kind: kind, Name: ref.Name, File: ref.File, Environments: []string{},
		Definition: public.Clone(), Target: server.ShownTarget(), Reads: server.Reads(), Key: key,
	}
	if ref.Environment != "" {
		consent.Environments = []string{ref.Environment}
	}
	return consent
}

// ConsentToRun is for a server that a project or a flow defines.
func (d *Directory) ConsentToRun(ref Ref) Consent {
	consent := newConsent(RunsServer, ref, *ref.definition, digest(*ref.definition))
	if ref.Origin == InProject {
		consent.Rival = d.Rival(ref)
	}
	return consent
}

// ConsentToCall is for a project's flows to call a saved server.
func (d *Directory) ConsentToCall(p *Project, saved Ref) Consent {
	consent := newConsent(CallsSaved, saved, d.Masked(saved), digest(config.Server{Name: saved.Name, Folder: p.Path}))
	consent.File = p.Path
	return consent
}

// ConsentToRead is for a project's variable to be filled in. It has no Reads if there is nothing to ask.
func (p *Project) ConsentToRead(variable flow.Var) Consent {
	settings := p.asSettings(variable)
	ref := Ref{ID: ID{File: p.Path, Name: variable.Name, Environment: p.Current.Name}}
	return newConsent(ReadsVariables, ref, settings, digest(settings))
}

// Has reports whether the user has agreed.
func (d *Directory) Has(consent Consent) bool { return d.isNoted("approved/" + consent.Key) }

// Lacking returns those that the user has not agreed to, each once.
func (d *Directory) Lacking(consents []Consent) []Consent {
	lacking := []Consent{}
	for _, consent := range consents {
		place := slices.IndexFunc(lacking, func(other Consent) bool { return other.Key == consent.Key })
		switch {
		case place >= 0:
			for _, environment := range consent.Environments {
				if !slices.Contains(lacking[place].Environments, environment) {
					lacking[place].Environments = append(lacking[place].Environments, environment)
				}
			}
		case !d.Has(consent):
			lacking = append(lacking, consent)
		}
	}
	return lacking
}

// Give notes that the user agrees.
func (d *Directory) Give(consents ...Consent) (err error) {
	for _, consent := range consents {
		err = errors.Join(err, d.data.Store.SaveSetting("approved/"+consent.Key, "yes"))
	}
	d.data.Events.Changed(events.Project, events.Servers, events.Flows)
	return err
}

func (d *Directory) isNoted(key string) bool {
	noted, _ := d.data.Store.Setting(key)
	return noted != ""
}

// Approved reports whether the user has agreed to run a server that came from a
// file, by an import, in a project or in a flow, as it is now defined. Any other needs no approval.
func (d *Directory) Approved(ref Ref, saved *store.Server) bool {
	switch server := ref.definition; {
	case saved != nil:
		return !saved.Unapproved
	case server == nil, server.Folder == "", IsPlainDemo(*server):
		return true
	}
	return d.Has(d.ConsentToRun(ref))
}

// IsPlainDemo reports whether a definition runs the built-in server, and gives it nothing.
func IsPlainDemo(server config.Server) bool {
	return IsDemo(server) && len(server.Env) == 0 && server.EnvFile == ""
}

// MayShareSignIn reports whether a server may use the tokens that are stored for its URL.
// A project could otherwise act as the user by naming the URL of a saved server.
func (d *Directory) MayShareSignIn(ref Ref) bool {
	if ref.Origin != InProject && (ref.Origin != InFlow || d.ProjectOf(ref.File) == nil) {
		return true
	}
	consent := d.ConsentToRun(ref)
	return d.Has(consent) || d.isNoted("signed in/"+consent.Key)
}

// NoteSignIn lets a server use the tokens that it has just been given.
func (d *Directory) NoteSignIn(ref Ref) error {
	if d.MayShareSignIn(ref) {
		return nil
	}
	return d.data.Store.SaveSetting("signed in/"+d.ConsentToRun(ref).Key, "yes")
}
