package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"patchbay/backend/xslices"
)

// explain flattens the library's tree of errors to problems at fields.
func explain(failure *jsonschema.ValidationError) []Problem {
	here := pointerTo(failure.InstanceLocation...)
	atFields := func(message string, names ...string) []Problem {
		return xslices.Map(names, func(name string) Problem { return Problem{Pointer: here + pointerTo(name), Message: message} })
	}
	switch k := failure.ErrorKind.(type) {
	case *kind.Required:
		return atFields("Required", k.Missing...)
	case *kind.DependentRequired:
		return atFields("Required with "+k.Prop, k.Missing...)
	case *kind.Dependency:
		return atFields("Required with "+k.Prop, k.Missing...)
	case *kind.AdditionalProperties:
		return atFields("Not in the schema", k.Properties...)
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		return slices.Concat(xslices.Map(failure.Causes, explain)...)
	case *kind.AnyOf, *kind.OneOf:
		if len(failure.Causes) > 0 {
			return explainUnion(failure)
		}
	}
	return []Problem{{Pointer: here, Message: message(failure.ErrorKind)}}
}

// explainUnion reports only the branch that the value was most likely meant for.
func explainUnion(failure *jsonschema.ValidationError) []Problem {
	const otherBranch = 1000
	var closest []Problem
	var wanted []string
	least := 0
	for _, branch := range failure.Causes {
		branch = unwrap(branch)
		if want := wantedValues(branch.ErrorKind); want != nil && len(branch.InstanceLocation) == len(failure.InstanceLocation) {
			wanted = append(wanted, want...)
			continue
		}
		problems := explain(branch)
		distance := len(problems)
		if missesTag(branch) {
			distance += otherBranch
		}
		if closest == nil || distance < least {
			closest, least = problems, distance
		}
	}
	if closest != nil {
		return closest
	}
	return []Problem{{Pointer: pointerTo(failure.InstanceLocation...), Message: "Must be " + either(slices.Compact(wanted))}}
}

func unwrap(failure *jsonschema.ValidationError) *jsonschema.ValidationError {
	if _, ok := failure.ErrorKind.(*kind.Reference); ok && len(failure.Causes) == 1 {
		return unwrap(failure.Causes[0])
	}
	return failure
}

// missesTag reports whether a branch failed on a field that can have only one value.
func missesTag(failure *jsonschema.ValidationError) bool {
	switch k := failure.ErrorKind.(type) {
	case *kind.Const:
		return true
	case *kind.Enum:
		return len(k.Want) == 1
	default:
		return slices.ContainsFunc(failure.Causes, missesTag)
	}
}

func wantedValues(failure jsonschema.ErrorKind) (wanted []string) {
	switch k := failure.(type) {
	case *kind.Type:
		return xslices.Map(k.Want, withArticle)
	case *kind.Const:
		return wantedValues(&kind.Enum{Want: []any{k.Want}})
	case *kind.Enum:
		for _, v := range k.Want {
			literal, _ := json.Marshal(v) // it was decoded from JSON
			wanted = append(wanted, fmt.Sprintf("%.60s", literal))
		}
	}
	return wanted
}

func explainSchema(err error) error {
	var invalid *jsonschema.SchemaValidationError
	var failure *jsonschema.ValidationError
	var remote *jsonschema.LoadURLError
	var dangling *jsonschema.JSONPointerNotFoundError
	switch {
	case errors.As(err, &invalid) && errors.As(invalid.Err, &failure):
		return fmt.Errorf("the schema is invalid at #%s", explain(failure)[0].Pointer)
	case errors.As(err, &remote):
		return fmt.Errorf("the schema refers to %.200s, which is not fetched", remote.URL)
	case errors.As(err, &dangling):
		return fmt.Errorf("the schema refers to %.200s, which it does not contain", strings.TrimPrefix(dangling.URL, schemaURL))
	default:
		return fmt.Errorf("the schema is invalid: %.200s", strings.ReplaceAll(err.Error(), schemaURL, ""))
	}
}
