package flow

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

// Define makes a server one of the file's own, unless it has one just like it,
// and returns the name that it has there.
func (e *Editor) Define(name, definition string) string {
	taken := map[string]bool{LocalServer: true}
	for other, defined := range gjson.Get(e.document, "servers").ForEach {
		if wire.SameJSON(defined.Raw, definition) {
			return other.Str
		}
		taken[other.Str] = true
	}
	for _, step := range e.steps {
		taken[step.server] = true
	}
	name = freeName(name, taken)
	e.setIn("servers", name, definition)
	return name
}

// HideMasks puts a variable in place of each mask in JSON, and returns the
// masks by those variables, which each run must be given.
func (e *Editor) HideMasks(text string) (hidden string, masks map[string]string) {
	masks = map[string]string{}
	names := map[string]string{}
	// A secret that is corrected keeps its variable's name, which scripts may give to --var.
	for _, name := range e.UnusedSecrets() {
		if !mentions(text, name) {
			delete(e.captured, name)
		}
	}
	hidden = wire.MaskPattern.ReplaceAllStringFunc(text, func(mask string) string {
		if names[mask] == "" {
			label, _, _ := strings.Cut(strings.ReplaceAll(wire.Label(mask), "~", "."), ".")
			names[mask] = freeName(identifier(label, "secret"), e.captured)
			masks[names[mask]] = mask
			e.setIn("vars", names[mask], "null")
		}
		return Reference(names[mask])
	})
	for name := range gjson.Get(e.document, "vars").Map() {
		e.captured[name] = true
	}
	return hidden, masks
}

// Reference returns the text that stands for a variable in a template.
func Reference(variable string) string { return opening + " $" + variable + " " + closing }

// UnusedSecrets returns the variables with no value in the file that no step mentions.
func (e *Editor) UnusedSecrets() (names []string) {
	for name, value := range gjson.Get(e.document, "vars").ForEach {
		if value.Raw == "null" && !slices.ContainsFunc(e.steps, func(step editedStep) bool { return mentions(step.json, name.Str) }) {
			names = append(names, name.Str)
		}
	}
	return names
}

// Reserve keeps a name from being given to a new variable.
func (e *Editor) Reserve(variable string) { e.captured[variable] = true }

// Undeclare takes a variable out of the file.
func (e *Editor) Undeclare(variable string) { e.setIn("vars", variable, "") }

var mention = regexp.MustCompile(`\$\w+`)

func mentions(text, variable string) bool {
	return slices.Contains(mention.FindAllString(text, -1), "$"+variable)
}
