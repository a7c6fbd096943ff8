package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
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

func (a assignment) needsSchema() bool { return !a.isJSON || strings.Contains(a.key, ".") }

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

// buildArguments lays the assignments over base, which may be empty. A key keeps its place, and every
// literal its spelling. With no shape, as for a prompt or a template, all text is a string and no key nests.
func buildArguments(base string, assignments []assignment, shape *schema.Shape) (string, error) {
	if base != "" && len(assignments) == 0 {
		return base, nil
	}
	if base != "" && !gjson.Parse(base).IsObject() {
		return "", errors.New("--args must be an object to be combined with key=text or key:=json")
	}
	arguments := membersOf(gjson.Parse(base))
	var err error
	if shape != nil {
		err = arguments.assign(assignments, shape.Root())
	} else {
		err = arguments.assignWhole(assignments, schema.Resolve(nil).Root())
	}
	return arguments.json(), err
}

// assign follows the dots of each key.
func (o *object) assign(assignments []assignment, place schema.Place) error {
	var whole []assignment
	var parents []string
	within := map[string][]assignment{}
	for _, a := range assignments {
		own, rest := place.Split(a.key)
		if rest == "" || o.get(a.key) != "" {
			own, whole = a.key, append(whole, a)
		} else {
			parents, within[own] = append(parents, own), append(within[own], assignment{rest, a.value, a.isJSON})
		}
		if o.get(own) == "" {
			o.set(own, "null") // keeps the order in which the keys were typed
		}
	}
	place = narrowed(place, *o, whole)
	if err := o.assignWhole(whole, place); err != nil {
		return err
	}
	for _, key := range xslices.Unique(parents) {
		value, err := assignInside(gjson.Parse(o.get(key)), within[key], place, key)
		if err != nil {
			return err
		}
		o.set(key, value)
	}
	return nil
}

func (o *object) assignWhole(assignments []assignment, place schema.Place) (err error) {
	for _, a := range assignments {
		literal := []byte(a.value)
		if !a.isJSON {
			if literal, err = place.Literal(a.key, a.value); err != nil {
				return err
			}
		}
		o.set(a.key, string(literal))
	}
	return nil
}

// assignInside returns the value under a key with assignments laid over it. A list's keys are its positions.
func assignInside(value gjson.Result, assignments []assignment, parent schema.Place, key string) (string, error) {
	place, name := parent.Inside(key), parent.Name(key)
	if value.Type != gjson.Null && value.Type != gjson.JSON {
		return "", fmt.Errorf("%s cannot be set, since %s is %s", place.Name(assignments[0].key), name, wire.Clip(value.Raw, 40))
	}
	members := membersOf(value)
	if err := members.assign(assignments, place); err != nil {
		return "", err
	}
	if value.IsObject() || !value.IsArray() && !place.IsList() {
		return members.json(), nil
	}
	items := make([]string, len(members))
	for at := range items {
		if items[at] = members.get(strconv.Itoa(at)); items[at] == "" {
			return "", fmt.Errorf("%s is a list, whose items are numbered from 0, and %s.%d is missing", name, name, at)
		}
	}
	return wire.Array(items), nil
}

// narrowed keeps those variants of a union that suit all the arguments, however each was given.
func narrowed(place schema.Place, base object, assignments []assignment) schema.Place {
	for _, a := range assignments {
		if a.isJSON {
			a.value = gjson.Parse(a.value).String()
		}
		place = place.Narrow(a.key, a.value)
	}
	for _, m := range base {
		if !slices.ContainsFunc(assignments, func(a assignment) bool { return a.key == m.key }) {
			text := m.valueJSON
			if value := gjson.Parse(text); value.Type == gjson.String {
				text = value.Str
			}
			place = place.Narrow(m.key, text)
		}
	}
	return place
}

// object is a JSON object whose members keep their order and spelling.
type object []member

type member struct{ key, keyJSON, valueJSON string }

func membersOf(value gjson.Result) (members object) {
	if value.Type != gjson.JSON {
		return nil
	}
	for key, item := range value.ForEach {
		members = append(members, member{key.String(), key.Raw, item.Raw})
	}
	return members
}

// get returns "" for a key that is absent.
func (o *object) get(key string) (value string) {
	for _, m := range *o {
		if m.key == key {
			value = m.valueJSON
		}
	}
	return value
}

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
