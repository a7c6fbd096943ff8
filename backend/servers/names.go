package servers

import (
	"errors"
	"fmt"

	"github.com/tidwall/gjson"

	"patchbay/backend/events"
	"patchbay/backend/project"
	"patchbay/backend/reject"
)

// ErrNotInProject refuses to write a name into a project's flow that means nothing in a clone.
var ErrNotInProject = errors.New("is not one of the project's servers, so a clone could not run this step")

// NameIn returns what a project's flows call the server of a label.
func (d *Directory) NameIn(p *Project, label string) (string, error) {
	if ref := d.Named(label); ref.Origin == InProject || ref.Origin == Local {
		return ref.Name, nil
	}
	if taken := d.TakenFor(p, label); taken != "" {
		return taken, nil
	}
	server := d.Masked(SavedAs(label))
	if d.IsSaved(label) {
		wanted, _ := project.Portable(server, p.Root())
		for _, ref := range p.Refs() {
			if own, _ := project.Portable(*ref.definition, p.Root()); sameTarget(own, wanted) {
				return ref.Name, nil
			}
		}
	}
	if _, hidden := p.Server(DemoName); !hidden && (IsPlainDemo(server) && len(server.Args) == 1 || label == DemoName && !d.IsSaved(label)) {
		return DemoName, nil
	}
	return "", reject.Invalid("%w", fmt.Errorf("%s %w", label, ErrNotInProject))
}

// sameTarget compares two of project.Portable by what they run or reach.
func sameTarget(a, b string) bool {
	const target = "[command,args,cwd,url]"
	return gjson.Get(a, target).Raw == gjson.Get(b, target).Raw
}

// TakeFor notes that, for the project's flows, a server of the user's stands for one of the project's. An empty name undoes that.
func (d *Directory) TakeFor(label, name string) error {
	p := d.Project()
	if _, found := p.Server(name); p == nil || !found && name != "" {
		return reject.NotFound("the project has no server called %q", name)
	}
	defer d.data.Events.Changed(events.Project)
	return d.data.Store.SaveSetting(takenKey(p, label), name)
}

// TakenFor returns the name of TakeFor while the project has such a server, and else "".
func (d *Directory) TakenFor(p *Project, label string) string {
	taken, _ := d.data.Store.Setting(takenKey(p, label)) // else the user is asked again
	ref, _ := p.Server(taken)
	return ref.Name
}

func takenKey(p *Project, label string) string { return "taken for/" + p.Name + "/" + label }
