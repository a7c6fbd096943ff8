package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/schema"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// assignment is one key=text or key:=json.
type assignment struct {
	key, value string
	isJSON     bool
}

func parseAssignments(words []string) ([]assignment, error) {
	var parsed []assignment
	for _, word := range words {
		key, value, found := strings.Cut(word, "=")
		key, isJSON := strings.CutSuffix(key, ":")
		if !found || key == "" {
			return nil, fmt.Errorf("%q is not key=text or key:=json; a whole JSON object goes after --args", word)
		}
		if slices.ContainsFunc(parsed, func(a assignment) bool { return a.key == key }) {
			return nil, fmt.Errorf("%s is given twice; for a list write %s:='[...]'", key, key)
		}
		if isJSON {
			if err := checkJSON(key+":=", value); err != nil {
				return nil, fmt.Errorf("%w; for text write %s=text", err, key)
			}
		}
		parsed = append(parsed, assignment{key, value, isJSON})
	}
	return parsed, nil
}

func checkJSON(what, text string) error {
	if err := json.Unmarshal([]byte(text), new(json.RawMessage)); err != nil {
		return fmt.Errorf("%s is not valid JSON: %w", what, err)
	}
	return nil
}

// buildArguments lays the assignments over base, which may be empty. A key keeps
// its place, and every literal its spelling. Only key=text consults shape.
func buildArguments(base string, assignments []assignment, shape *schema.Shape) (string, error) {
	var arguments object
	if base != "" {
		if len(assignments) == 0 {
			return base, nil
		}
		parsed := gjson.Parse(base)
		if !parsed.IsObject() {
			return "", errors.New("--args must be an object to be combined with key=text or key:=json")
		}
		for key, value := range parsed.ForEach {
			arguments = append(arguments, member{key.Str, key.Raw, value.Raw})
		}
	}
	if shape != nil {
		shape = narrowed(shape, arguments, assignments)
	}
	for _, a := range assignments {
		literal := []byte(a.value)
		if !a.isJSON {
			var err error
			if literal, err = shape.Literal(a.key, a.value); err != nil {
				return "", err
			}
		}
		arguments.set(a.key, string(literal))
	}
	return arguments.json(), nil
}

// narrowed keeps those variants of a root union that suit all the arguments, however each was given.
func narrowed(shape *schema.Shape, base object, assignments []assignment) *schema.Shape {
	for _, a := range assignments {
		if a.isJSON {
			a.value = gjson.Parse(a.value).String()
		}
		shape = shape.Narrow(a.key, a.value)
	}
	for _, m := range base {
		if !slices.ContainsFunc(assignments, func(a assignment) bool { return a.key == m.key }) {
			shape = shape.Narrow(m.key, gjson.Parse(m.valueJSON).String())
		}
	}
	return shape
}

// object is a JSON object whose members keep their order and spelling.
type object []member

type member struct{ key, keyJSON, valueJSON string }

func (o *object) set(key, value string) {
	found := false
	for at := range *o {
		if m := &(*o)[at]; m.key == key {
			m.valueJSON, found = value, true
		}
	}
	if !found {
		*o = append(*o, member{key, wire.Quote(key), value})
	}
}

func (o *object) json() string {
	return "{" + strings.Join(xslices.Map(*o, func(m member) string { return m.keyJSON + ":" + m.valueJSON }), ",") + "}"
}
