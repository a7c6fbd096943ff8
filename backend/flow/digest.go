package flow

import (
	"crypto/sha256"
	"fmt"
	"maps"

	"github.com/tidwall/gjson"
)

// CallDigest is equal for two versions of a step, or of one of its rows, that make the same calls. It covers
// the variables and the earlier steps that feed them, and nothing that is expected. given is laid over the file's variables.
func (f *Flow) CallDigest(id, caseID string, given map[string]string) string {
	sources := map[string]string{} // what each variable comes from
	for _, variable := range f.Vars {
		sources[variable.Name] = variable.Value
	}
	maps.Copy(sources, given)
	previous := ""
	for _, step := range f.Steps {
		if step.ID == id {
			if row := step.Case(caseID); row != nil {
				step = step.with(row)
			}
			return f.digest(step, sources, previous)
		}
		previous = f.digest(step, sources, previous)
		for _, capture := range step.Captures {
			sources[capture.Name] = previous + capture.Source
		}
	}
	return ""
}

func (f *Flow) digest(step *Step, sources map[string]string, previous string) string {
	parts := []string{step.Server, gjson.Parse(f.Servers).Map()[step.Server].Raw, string(step.Action)}
	templates := []*Template{step.Name, step.Args}
	exprs := []*Expr{step.Each, step.Until}
	for _, answer := range step.Answers {
		parts, templates, exprs = append(parts, answer.Action), append(templates, answer.Value), append(exprs, answer.When)
	}
	for _, template := range templates {
		if template != nil {
			parts = append(parts, template.JSON)
		}
	}
	for _, expr := range exprs {
		if expr != nil {
			parts = append(parts, expr.Source)
		}
	}
	for _, row := range step.Cases {
		parts = append(parts, f.digest(step.with(row), sources, previous))
	}
	for _, used := range step.inputs() {
		parts = append(parts, sources[used.variable])
	}
	if step.readsCall() {
		parts = append(parts, previous)
	}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}
