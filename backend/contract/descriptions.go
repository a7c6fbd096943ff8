package contract

import (
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"patchbay/backend/wire"
)

// unshownDescriptions reports each new description that the walk did not meet:
// one deep in a new field, on an enum's value, in an unused definition, or under
// another one. A model reads them all.
func (r *report) unshownDescriptions(path, before, after string, shown []Change) {
	known, now := descriptions(before), descriptions(after)
	var masked []string
	for text := range known {
		if wire.MaskPattern.MatchString(text) {
			masked = append(masked, text)
		}
	}
	// One that took another's place is shown against it.
	replaced := map[jsontext.Pointer]string{}
	for text, pointer := range known {
		replaced[pointer] = text
	}
	for _, change := range shown {
		known[change.After] = ""
	}
	for _, text := range slices.Sorted(maps.Keys(now)) {
		if _, ok := known[text]; ok || slices.ContainsFunc(masked, func(old string) bool { return same(old, text) }) {
			continue
		}
		r.text(path+"#"+string(now[text].Parent()), "description", replaced[now[text]], text)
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
