package flow

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"patchbay/backend/xslices"
)

// looksFalse reports whether a person would mean JSON as false, although jq takes it for true.
func looksFalse(value string) bool {
	return meansNo(gjson.Parse(value).Str) || slices.Contains([]string{`""`, `"0"`, `"null"`, "0"}, value)
}

// MistakenForTrue returns a problem wherever a variable is taken for true or false, and its value may be
// meant as false. given holds JSON, laid over the file's. No value is named, since it may be a secret.
func (f *Flow) MistakenForTrue(given map[string]string) (problems Problems) {
	written, captured := map[string]string{}, map[string]bool{}
	for _, variable := range f.Vars {
		written[variable.Name] = variable.Value
	}
	check := func(uses []use) {
		for _, used := range uses {
			name := used.variable
			value := cmp.Or(given[name], written[name])
			// With no value in the file, nothing says that text was expected.
			untyped := written[name] == "" || written[name] == "null"
			strayText := untyped && gjson.Parse(value).Type == gjson.String && value != `"true"`
			if used.tested && !captured[name] && (strayText || looksFalse(value)) {
				message := "$" + name + " is tested here, and jq takes any text or number for true: compare it with == or !=, or give it true or false as JSON (--var " + name + ":=false)"
				problems = append(problems, Problem{used.line, message})
			}
		}
	}
	for _, step := range f.Steps {
		check(step.inputs())
		for _, capture := range step.Captures {
			captured[capture.Name] = true
		}
		check(step.checks())
	}
	return xslices.Unique(problems)
}
