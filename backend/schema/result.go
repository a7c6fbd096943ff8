package schema

import (
	"slices"
	"strings"
)

// ValidateResult returns how a successful result's structuredContent, "" if it has none,
// breaks the tool's outputSchema. A schema that is absent or cannot be applied finds no fault.
func ValidateResult(outputSchema, structured string) []Problem {
	return NewValidator(outputSchema).ResultFaults(structured)
}

// ResultFaults is ValidateResult for a Validator of the outputSchema.
func (v *Validator) ResultFaults(structured string) []Problem {
	if v.schema == "" || v.schema == "null" {
		return nil
	}
	if structured != "" {
		return v.Faults(structured)
	}
	if slices.ContainsFunc(v.problems([]byte("{}")), Problem.unchecked) {
		return nil
	}
	return []Problem{{Message: "The result has no structuredContent"}}
}

func (p Problem) unchecked() bool { return strings.HasPrefix(p.Message, notChecked) }
