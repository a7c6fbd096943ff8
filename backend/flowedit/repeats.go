package flowedit

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/flow"
	"patchbay/backend/flowfile"
	"patchbay/backend/wire"
)

// StepRepeats reports whether a step, as its file has it now, makes a call of
// the history again: the same request, answers and outcome.
func (d *Desk) StepRepeats(file *flowfile.File, id string, callID int64) bool {
	// The call is saved in memory only, so that the two are compared as steps.
	e, err := d.editorOf(file)
	if err != nil || file.Flow.Step(id) == nil {
		return false
	}
	added, err := e.addCall(callID)
	if err != nil {
		return false
	}
	text, err := e.Text()
	if err != nil {
		return false
	}
	both, err := flow.Parse(text, file.Given)
	if err != nil {
		return false
	}
	secrets := d.files.UsableSecrets(file)
	maps.Copy(secrets, e.secrets)
	step := both.Step(id)
	return step.Each == nil && step.Cases == nil && slices.Equal(callOf(step, secrets), callOf(both.Step(added), secrets))
}

// callOf lists all that decides a step's call. It has the secrets in place of
// their variables, because each saving of one secret gets a variable of its own.
func callOf(step *flow.Step, secrets map[string]string) []string {
	var pairs []string
	for variable, value := range secrets {
		pairs = append(pairs, flow.Reference(variable), gjson.Parse(value).String())
	}
	revealer := strings.NewReplacer(pairs...)
	revealed := func(template *flow.Template) string {
		if template == nil {
			return "{}"
		}
		return revealer.Replace(wire.Compact(template.JSON))
	}
	parts := []string{step.Server, string(step.Action), revealed(step.Name), revealed(step.Args), string(step.Outcome)}
	for _, answer := range step.Answers {
		parts = append(parts, answer.Action, revealed(answer.Value))
		if answer.When != nil {
			parts = append(parts, answer.When.Source)
		}
	}
	return parts
}
