package schema

import (
	"slices"
	"strings"
)

// ValidateResult returns how a successful result's structuredContent, "" if it has none,
// breaks the tool's outputSchema. A schema that is absent or cannot be applied finds no fault.
func ValidateResult(outputSchema, structured string) []Problem {
	switch strings.TrimSpace(outputSchema) {
	case "", "null":
		return nil
	}
	if structured != "" {
		return slices.DeleteFunc(Validate([]byte(outputSchema), []byte(structured)), Problem.unchecked)
	}
	if slices.ContainsFunc(Validate([]byte(outputSchema), []byte("{}")), Problem.unchecked) {
		return nil
	}
	return []Problem{{Message: "The result has no structuredContent"}}
}

func (p Problem) unchecked() bool { return strings.HasPrefix(p.Message, notChecked) }
