package flowfile

import (
	"slices"

	"patchbay/backend/check"
	"patchbay/backend/flow"
	"patchbay/backend/servers"
)

// ProjectOf returns the project of a flow, or nil if it has none.
func (l *Library) ProjectOf(path string) (*servers.Project, error) {
	if p := l.servers.ProjectOf(path); p != nil || !l.NeedsOwnProject {
		return p, nil
	}
	return nil, l.servers.CheckLoose(path)
}

// Given returns the variables that every run of a flow is given: those of its project.
// They are of all environments, so that the file reads the same in each.
func (l *Library) Given(path string) []string {
	if p := l.servers.ProjectOf(path); p != nil {
		return p.VariableNames()
	}
	return nil
}

// applyProject lays the environment's variables over the file's, and adds the rules that the project ignores.
func (l *Library) applyProject(file *File, given []string) {
	p, f := file.Project, file.Flow
	for _, name := range p.VariableNames() {
		if !f.Uses(name) {
			continue
		}
		place := slices.IndexFunc(f.Vars, func(variable flow.Var) bool { return variable.Name == name })
		own := slices.IndexFunc(p.Current.Vars, func(variable flow.Var) bool { return variable.Name == name })
		if place < 0 {
			place, f.Vars = len(f.Vars), append(f.Vars, flow.Var{Name: name, Value: "null", Line: firstUse(f, name)})
		}
		if own < 0 {
			continue
		}
		value, secrets, err := l.servers.FillInVariable(p, p.Current.Vars[own])
		switch {
		case err != nil && slices.Contains(given, name):
		case err != nil:
			file.Unfilled = append(file.Unfilled, flow.Problem{Line: f.Vars[place].Line, Message: "$" + name + ": " + err.Error()})
			f.Vars[place].Value = `""` // so that it is not also asked for
		default:
			f.Vars[place].Value, file.Secrets = value, append(file.Secrets, secrets...)
		}
	}
	for _, id := range p.Check.Ignore {
		if check.IsRule(id) {
			f.Ignore = append(f.Ignore, flow.IgnoredRule{ID: id})
		}
	}
}

func firstUse(f *flow.Flow, variable string) int {
	return f.Steps[slices.IndexFunc(f.Steps, func(step *flow.Step) bool { return step.Uses(variable) })].Line
}

// Unapproved returns what a flow would do that the user has yet to agree to.
func (l *Library) Unapproved(file *File) []servers.Consent {
	var consents []servers.Consent
	for _, ref := range file.Refs() {
		if (ref.Origin == servers.InFlow || ref.Origin == servers.InProject) && !l.servers.Approved(ref, nil) {
			consents = append(consents, l.servers.ConsentToRun(ref))
		}
	}
	if file.Project != nil && file.Flow != nil {
		for _, variable := range file.Project.Current.Vars {
			if consent := file.Project.ConsentToRead(variable); len(consent.Reads) > 0 && file.Flow.Uses(variable.Name) {
				consents = append(consents, consent)
			}
		}
	}
	return append(l.servers.Lacking(consents), l.Borrowed(file)...)
}

// Borrowed returns the saved servers that a project's flow calls without the user's approval.
func (l *Library) Borrowed(file *File) []servers.Consent {
	var consents []servers.Consent
	for _, ref := range file.Refs() {
		if file.Project != nil && ref.Origin == servers.Saved && ref.Name != "" && !servers.IsPlainDemo(l.servers.Masked(ref)) {
			consents = append(consents, l.servers.ConsentToCall(file.Project, ref))
		}
	}
	return l.servers.Lacking(consents)
}

// Approve lets the window run a flow, as the user has seen it.
func (l *Library) Approve(file *File) error { return l.servers.Give(l.Unapproved(file)...) }
