package workspace

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"patchbay/backend/flow"
	"patchbay/backend/project"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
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
	notes = append(w.nameOnlyServer(p), notes...)
	w.Reload()
	for _, consent := range w.Unapproved() {
		if consent.Kind == servers.RunsServer && consent.File == p.Path && consent.Name == saved && !stored.Unapproved && !namesOtherwise(p, saved) {
			err = w.servers.Give(consent)
		}
	}
	if err != nil {
		return nil, err
	}
	return notes, w.servers.TakeFor(saved, saved)
}

// nameOnlyServer writes the server into the steps that have relied on the project having only one, and says what it has done.
func (w *Workspace) nameOnlyServer(p *servers.Project) (notes []string) {
	if len(p.Refs()) != 1 {
		return nil
	}
	only := p.Refs()[0].Name
	var written, left []string
	paths, _ := p.FindFlows(nil) // the tests report a bad folder
	for _, path := range paths {
		name, _ := filepath.Rel(p.Flows.Path, path) // it was found there
		if changed, err := w.nameServer(p, path, only); err != nil {
			left = append(left, name)
		} else if changed {
			written = append(written, name)
		}
	}
	if len(left) > 0 {
		notes = append(notes, "Write server: "+only+" in the steps of "+strings.Join(left, ", ")+".")
	}
	if len(written) > 0 {
		notes = append(notes, "Wrote server: "+only+" in the steps of "+strings.Join(written, ", ")+".")
	}
	return notes
}

// nameServer gives a server to the steps of a flow that have none.
func (w *Workspace) nameServer(p *servers.Project, path, server string) (changed bool, err error) {
	file, err := w.files.Load(path, nil)
	if err != nil || file.Flow == nil {
		return false, err
	}
	bare := xslices.Filter(file.Flow.Steps, func(step *flow.Step) bool { return step.Server == "" })
	if len(bare) == 0 {
		return false, nil
	}
	editor, err := flow.Edit(file.Text, file.Given...)
	if err = cmp.Or(flow.Located(path, err), p.CheckWritable(path)); err != nil {
		return false, err
	}
	for _, step := range bare {
		editor.Set(step.ID, "server", wire.Quote(server))
	}
	text, err := editor.Text()
	if err != nil {
		return false, err
	}
	return true, flow.Save(path, file.Text, text)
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
