package fuzz

import (
	"maps"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

// maker is a call that has created something, and its result as JSON or as prose.
type maker struct {
	Call
	result string
}

// Made is a value that a call has created. The next such call may well give another.
type Made struct {
	Call
	Value string // JSON
	Path  string // where the result has it, for jq; empty if that is prose
}

// hasValue returns the jq path at which some JSON has a text or a number that reads as a value does, or "".
func hasValue(whole string, wanted gjson.Result) string {
	var find func(value gjson.Result, path string) string
	find = func(value gjson.Result, path string) string {
		if value.Type != gjson.JSON {
			return map[bool]string{true: path}[value.String() == wanted.String()]
		}
		for key, member := range value.ForEach {
			step := wire.PathStep(key.Raw)
			if value.IsArray() {
				step = "[" + strconv.FormatInt(key.Int(), 10) + "]"
			}
			if found := find(member, path+step); found != "" {
				return found
			}
		}
		return ""
	}
	if !gjson.Valid(whole) {
		return ""
	}
	return find(gjson.Parse(whole), ".json")
}

// makersOf returns what this run has made of all that some arguments name.
func (k *knownValues) makersOf(arguments string) (made []Made) {
	for _, raw := range slices.Sorted(maps.Keys(k.seen)) {
		if by := k.seen[raw]; by != nil && hasValue(arguments, gjson.Parse(raw)) != "" {
			made = append(made, Made{by.Call, raw, hasValue(by.result, gjson.Parse(raw))})
		}
	}
	return made
}

// replaceValue returns JSON that has something else in place of each text or number that reads as a value does.
func replaceValue(whole, wanted gjson.Result, text, number string) string {
	switch {
	case whole.Type == gjson.JSON:
		for key, member := range whole.ForEach {
			whole = gjson.Parse(replaced(whole, key.String(), replaceValue(member, wanted, text, number)))
		}
	case whole.String() != wanted.String():
	case whole.Type == gjson.String:
		return wire.Quote(text)
	default:
		return wire.Quote(number)
	}
	return whole.Raw
}
