package schema

import (
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// brokenSamples returns the defaults and examples that break the schema which they stand in.
func brokenSamples(raw []byte, parts []*Part) (problems []Problem) {
	// Compiling costs more than all the rest of an audit, and most samples plainly fit.
	if !slices.ContainsFunc(parts, hasDoubtfulSample) {
		return nil
	}
	// The library panics on numbers that math/big refuses.
	defer func() { _ = recover() }()
	c, err := compile(raw)
	if err != nil {
		return nil
	}
	exhausted := c.meter(len(raw))
	for _, subschema := range c.subschemas {
		address, fragment, _ := strings.Cut(subschema.Location, "#")
		pointer, err := url.PathUnescape(fragment)
		if err != nil || address != schemaURL {
			continue
		}
		try := func(place string, sample any) {
			failure, invalid := errors.AsType[*jsonschema.ValidationError](subschema.Validate(sample))
			if !invalid || exhausted() {
				return
			}
			for _, problem := range ordered(explain(failure)) {
				problems = append(problems, Problem{Pointer: pointer + place + problem.Pointer, Message: problem.Message})
			}
		}
		if subschema.Default != nil {
			try("/default", *subschema.Default)
		}
		for i, example := range subschema.Examples {
			try("/examples/"+strconv.Itoa(i), example)
		}
	}
	return ordered(problems)
}

func hasDoubtfulSample(part *Part) bool {
	isDoubtful := func(sample *value) bool { return sample != nil && !plainlyFits(sample, part.v) }
	return isDoubtful(part.v.get("default")) || slices.ContainsFunc(part.v.get("examples").list(), isDoubtful)
}

// plainlyFits is true only of a sample that is valid. False means that it takes the validator to tell.
func plainlyFits(sample, schema *value) bool {
	for _, keyword := range schema.names() {
		if !plainlyMeets(sample, keyword, schema.get(keyword)) {
			return false
		}
	}
	return schema.is('{')
}

func plainlyMeets(sample *value, keyword string, rule *value) bool {
	switch keyword {
	case "default", "examples", "description", "title", "deprecated":
		return true
	case "type":
		hasType := func(name *value) bool { return plainlyHasType(sample, name.text) }
		return hasType(rule) || slices.ContainsFunc(rule.list(), hasType)
	case "enum":
		return slices.ContainsFunc(rule.list(), func(choice *value) bool { return string(choice.raw) == string(sample.raw) })
	case "anyOf":
		return slices.ContainsFunc(rule.list(), func(branch *value) bool { return plainlyFits(sample, branch) })
	case "items":
		return !slices.ContainsFunc(sample.list(), func(item *value) bool { return !plainlyFits(item, rule) })
	case "minimum":
		return isAtMost(rule, sample)
	case "maximum":
		return isAtMost(sample, rule)
	}
	return false
}

func plainlyHasType(sample *value, name string) bool {
	switch sample.kind {
	case '"':
		return name == "string"
	case '0':
		return name == "number" || name == "integer" && !strings.ContainsAny(string(sample.raw), ".eE")
	case 't', 'f':
		return name == "boolean"
	case 'n':
		return name == "null"
	case '[':
		return name == "array"
	default:
		return name == "object"
	}
}

// isAtMost is false unless both are whole numbers, which compare exactly.
func isAtMost(low, high *value) bool {
	a, errLow := strconv.ParseInt(string(low.raw), 10, 64)
	b, errHigh := strconv.ParseInt(string(high.raw), 10, 64)
	return errLow == nil && errHigh == nil && a <= b
}
