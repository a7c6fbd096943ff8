package contract

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// unshownDescriptions reports the descriptions that the walk did not meet: one
// deep in a new field, on an enum's value, in an unused definition, or under
// another one. A model reads them all.
func (r *report) unshownDescriptions(path, before, after string, shown []Change) {
	old, now := descriptions(before), descriptions(after)
	_, gone, added := pairUp(slices.Sorted(maps.Keys(old)), slices.Sorted(maps.Keys(now)), itself)
	said := map[string]bool{}
	for _, change := range shown {
		said[change.Before], said[change.After] = true, true
	}
	vacated := map[jsontext.Pointer]string{}
	for _, text := range gone {
		if at := unmasked(text, added, itself); at >= 0 {
			added = slices.Delete(added, at, at+1)
		} else if !said[text] {
			vacated[old[text]] = text
		}
	}
	for _, text := range added {
		if pointer := now[text]; !said[text] {
			r.text(path+"#"+string(pointer.Parent()), "description", vacated[pointer], text)
			delete(vacated, pointer)
		}
	}
	// Where more than words changed, these may have gone with what they described.
	if Count(shown, Description) == len(shown) {
		for _, pointer := range slices.Sorted(maps.Keys(vacated)) {
			r.text(path+"#"+string(pointer.Parent()), "description", vacated[pointer], "")
		}
	}
}

// descriptions returns each description in a schema, and where it first stands.
func descriptions(raw string) map[string]jsontext.Pointer {
	found := map[string]jsontext.Pointer{}
	decoder := jsontext.NewDecoder(strings.NewReader(raw), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	for wanted := false; ; {
		token, err := decoder.ReadToken()
		if err != nil {
			return found
		}
		isString := token.Kind() == '"'
		if isString && wanted && found[token.String()] == "" {
			found[token.String()] = decoder.StackPointer()
		}
		kind, length := decoder.StackIndex(decoder.StackDepth())
		wanted = isString && kind == '{' && length%2 == 1 && token.String() == "description"
	}
}
