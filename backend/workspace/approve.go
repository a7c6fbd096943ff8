package workspace

import (
	"slices"

	"patchbay/backend/reject"
	"patchbay/backend/servers"
)

// Unapproved returns all that the project would do, in any environment, that the user has yet to agree to.
func (w *Workspace) Unapproved() []servers.Consent {
	p := w.servers.Project()
	if p == nil {
		return []servers.Consent{}
	}
	var consents []servers.Consent
	for _, environment := range p.Environments {
		in, _ := p.In(environment.Name) // it is one of its own
		for _, ref := range in.Refs() {
			if consent := w.servers.ConsentToRun(ref); !w.servers.Approved(ref, nil) || consent.Rival != "" {
				consents = append(consents, consent)
			}
		}
		for _, variable := range environment.Vars {
			if consent := in.ConsentToRead(variable); len(consent.Reads) > 0 {
				consents = append(consents, consent)
			}
		}
	}
	paths, _ := p.FindFlows(nil) // a flow that cannot be read runs nothing
	for _, path := range paths {
		if file, err := w.files.Load(path, nil); err == nil {
			consents = append(consents, w.files.Unapproved(file)...)
		}
	}
	return w.servers.Lacking(consents)
}

// Approve agrees to what the user has seen of Unapproved, by its keys. It refuses if the project asks for more by now.
func (w *Workspace) Approve(seen []string) error {
	asked := w.Unapproved()
	if slices.ContainsFunc(asked, func(consent servers.Consent) bool { return !slices.Contains(seen, consent.Key) }) {
		return reject.Invalid("the project has changed since it was shown, so nothing was approved: look at it again")
	}
	return w.servers.Give(asked...)
}
