package workspace

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"patchbay/backend/flow"
	"patchbay/backend/project"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
)

// AddServer writes a saved server into the project's file, without its secrets, and approves it.
// From then on its calls are saved under the project's name for it. The notes say what is left to do.
func (w *Workspace) AddServer(ctx context.Context, saved string) (notes []string, err error) {
	p := w.servers.Project()
	if p == nil {
		return nil, ErrNoProject
	}
	if _, taken := p.Server(saved); taken {
		return nil, reject.Invalid("the project already has a server called %q", saved)
	}
	server, stored, err := w.servers.Unsealed(ctx, servers.SavedAs(saved))
	if err != nil {
		return nil, err
	}
	definition, notes := project.Portable(server, p.Root())
	sound := w.soundFlows(p)
	text, err := project.WithServer(p.Text, saved, definition)
	if err == nil {
		_, err = project.Parse(p.Path, text)
	}
	if err == nil {
		err = flow.Save(p.Path, p.Text, text)
	}
	if err != nil {
		return nil, reject.Invalid("%s was not added: %w", saved, err)
	}
	w.Reload()
	for _, consent := range w.Unapproved() {
		if consent.Kind == servers.RunsServer && consent.File == p.Path && consent.Name == saved && !stored.Unapproved && !namesOtherwise(p, saved) {
			err = w.servers.Give(consent)
		}
	}
	if err != nil {
		return nil, err
	}
	still := w.soundFlows(p)
	if broken := slices.DeleteFunc(sound, func(name string) bool { return slices.Contains(still, name) }); len(broken) > 0 {
		notes = append(notes, "The project has several servers now, so each step must name its own in: "+strings.Join(broken, ", ")+".")
	}
	return notes, w.servers.TakeFor(saved, saved)
}

// soundFlows returns the paths, from their folder, of the project's flows that have no problems.
func (w *Workspace) soundFlows(p *servers.Project) (names []string) {
	paths, _ := p.FindFlows(nil) // the tests report a bad folder
	for _, path := range paths {
		if file, err := w.files.Load(path, nil); err == nil && len(file.Problems) == 0 {
			name, _ := filepath.Rel(p.Flows.Path, path) // it was found there
			names = append(names, name)
		}
	}
	return names
}

// namesOtherwise reports whether some environment had a server of the name, which is then not the one that was added.
func namesOtherwise(p *servers.Project, name string) bool {
	for _, environment := range p.Environments {
		in, _ := p.In(environment.Name) // it is one of its own
		if _, found := in.Server(name); found {
			return true
		}
	}
	return false
}
