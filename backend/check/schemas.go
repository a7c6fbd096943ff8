package check

import (
	"slices"
	"strings"
	"sync"

	"patchbay/backend/schema"
	"patchbay/backend/wire"
)

var portableArgument = wire.Pattern(`^[A-Za-z0-9_.-]{1,64}$`)

// schemaChecker checks each distinct schema of a list once.
type schemaChecker struct {
	revision string
	verdicts sync.Map // by member and text
}

// check takes the schema under a member of a tool.
func (c *schemaChecker) check(member, raw string) *verdict {
	key := [2]string{member, raw}
	if known, ok := c.verdicts.Load(key); ok {
		return known.(*verdict)
	}
	v := &verdict{}
	switch {
	case strings.HasPrefix(raw, "{"):
		c.judge(v, member, schema.Inspect([]byte(raw)))
	case member == "outputSchema" && raw != "" && raw != "null": // the registry reports an input's
		v.add(invalidSchema, "outputSchema is %s, not an object.", wire.Clip(raw, 40))
	}
	c.verdicts.Store(key, v)
	return v
}

func (c *schemaChecker) judge(v *verdict, member string, audit schema.Audit) {
	at := func(pointer string) string { return wire.Clip(member+pointer, longestPlace) }
	for _, problem := range audit.Invalid {
		// No dialect was the default before 2025-11-25.
		if audit.OlderDraft && c.revision < wire.Revision20251125 {
			v.add(schemaDialect, "%s is valid only in an older draft, and there is no $schema to say so.", at(problem.Pointer))
		} else {
			v.add(invalidSchema, "%s: %s.", at(problem.Pointer), problem.Message)
		}
	}
	if audit.UnknownDialect != "" {
		v.add(schemaDialect, "%s is in the unknown dialect %.160q.", member, audit.UnknownDialect)
	}
	for _, ref := range audit.Dangling {
		v.add(danglingRef, "%s refers to %.160q, which the schema does not contain.", at(ref.Pointer), ref.Message)
	}
	for _, ref := range audit.External {
		v.add(externalRef, "%s refers to %.160q, outside the schema.", at(ref.Pointer), ref.Message)
	}
	for _, problem := range audit.BrokenSamples {
		v.add(invalidSample, "%s: %s.", at(problem.Pointer), problem.Message)
	}
	for _, part := range audit.Parts {
		if words := covertInstruction(part.Text("description")); words != "" {
			v.add(covertInstructions, "%s says %q.", at(part.Pointer()+"/description"), words)
		}
	}
	if audit.TooComplex {
		v.add(schemaNotChecked, "%s is too complex to check in full.", member)
	}
	if len(audit.Parts) == 0 {
		return
	}
	isInput := member == "inputSchema"
	// 2026-07-28 lets a tool put out any value.
	mustBeObject := isInput || c.revision != "" && c.revision < wire.Revision20260728
	if mustBeObject && audit.Parts[0].Text("type") != "object" {
		v.add(invalidSchema, `%s must have "type": "object" at its top.`, member)
	}
	if isInput {
		v.checkArguments(audit.Parts[0])
		for _, part := range audit.Parts {
			v.checkPart(part, at)
		}
	}
}

func (v *verdict) checkArguments(root *schema.Part) {
	for _, keyword := range []string{"oneOf", "anyOf", "allOf"} {
		if root.Has(keyword) {
			v.add(rootCombinator, "inputSchema has %s at its top.", keyword)
		}
	}
	for _, name := range root.Properties() {
		v.arguments.note(name, root.Property(name).Text("description"))
		if !portableArgument().MatchString(name) {
			v.add(argumentName, "An argument is called %q.", wire.Clip(name, longestPlace))
		}
	}
	for _, name := range root.Required() {
		if argument := root.Property(name); argument != nil && !explainsItself(argument) {
			v.undescribed = append(v.undescribed, name)
		}
	}
}

// explainsItself reports whether a model can tell from an argument's schema what to send.
func explainsItself(argument *schema.Part) bool {
	return strings.TrimSpace(argument.Text("description")) != "" || argument.Text("type") == "boolean" ||
		argument.Has("enum", "const", "format", "pattern", "examples", "default", "properties", "items", "$ref", "allOf", "anyOf", "oneOf")
}

func (v *verdict) checkPart(part *schema.Part, at func(pointer string) string) {
	if part.Text("type") == "array" && !part.Has("items") {
		v.add(arrayWithoutItems, "%s is an array with no items.", at(part.Pointer()))
	}
	// A branch may require what the schema around it defines, and the reverse.
	isBranch := slices.Contains([]string{"allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas", "dependencies"}, part.Under())
	if isBranch || !part.Has("properties") || part.Has("allOf", "anyOf", "oneOf", "if", "$ref", "patternProperties") {
		return
	}
	for _, name := range part.Required() {
		if part.Property(name) == nil {
			v.add(requiredUndefined, "%s requires %q, which it does not define.", at(part.Pointer()), wire.Clip(name, longestPlace))
		}
	}
}
