package wire

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"
)

// Quote returns text as a JSON string.
func Quote(text string) string {
	if isPlain(text) {
		return `"` + text + `"`
	}
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(quoted.String(), "\n")
}

// isPlain reports whether text is ASCII that needs no escape, as nearly every key is.
func isPlain(text string) bool {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			return false
		}
	}
	return true
}

// Object joins alternating keys and JSON values into an object, leaving the
// values as they are written. A member whose value is empty is left out.
func Object(members ...string) string {
	var object strings.Builder
	size := len("{}")
	for _, member := range members {
		size += len(member) + len(`":`)
	}
	object.Grow(size)
	object.WriteByte('{')
	for i := 0; i+1 < len(members); i += 2 {
		if members[i+1] == "" {
			continue
		}
		if object.Len() > 1 {
			object.WriteByte(',')
		}
		object.WriteString(Quote(members[i]))
		object.WriteByte(':')
		object.WriteString(members[i+1])
	}
	object.WriteByte('}')
	return object.String()
}

// Array joins JSON values into an array.
func Array(values []string) string {
	if len(values) == 0 {
		return "[]"
	}
	// With the brackets on the ends, a long list is copied once and not twice.
	values = slices.Clone(values)
	values[0] = "[" + values[0]
	values[len(values)-1] += "]"
	return strings.Join(values, ",")
}

// OneLine drops the white space from JSON that spans lines, since a line
// break ends a frame on stdio. Other JSON is returned as it is.
func OneLine(text string) string {
	if !strings.ContainsAny(text, "\r\n") {
		return text
	}
	return Compact(text)
}

// Set gives a member of an object a value and leaves all else as it is
// written. An empty value, or text that is no object, changes nothing.
func Set(object, key, value string) string {
	root := gjson.Parse(object)
	if value == "" || !root.IsObject() {
		return object
	}
	object, separator := root.Raw, ""
	for name, old := range gjson.Parse(object).ForEach {
		if name.Str == key {
			return object[:old.Index] + value + object[old.Index+len(old.Raw):]
		}
		separator = ","
	}
	return object[:strings.LastIndexByte(object, '}')] + separator + Quote(key) + ":" + value + "}"
}

// SetIfAbsent is Set for a member that the object does not have.
func SetIfAbsent(object, key, value string) string {
	for name := range gjson.Parse(object).ForEach {
		if name.Str == key {
			return object
		}
	}
	return Set(object, key, value)
}

// MapStrings returns JSON with each string changed, in order. change also gets the name of the nearest member around it, or else name.
func MapStrings(name string, value gjson.Result, change func(name, text string) string) string {
	var parts []string
	switch {
	case value.Type == gjson.String:
		return Quote(change(name, value.Str))
	case value.IsArray():
		for _, item := range value.ForEach {
			parts = append(parts, MapStrings(name, item, change))
		}
		return Array(parts)
	case value.IsObject():
		for key, member := range value.ForEach {
			parts = append(parts, key.Str, MapStrings(key.Str, member, change))
		}
		return Object(parts...)
	}
	return value.Raw
}

// Compact drops the white space from JSON.
func Compact(text string) string { return string(pretty.Ugly([]byte(text))) }

// SameJSON reports whether two JSON texts differ only in their layout.
func SameJSON(a, b string) bool {
	return a == b || b != "" && bytes.Equal(pretty.Ugly([]byte(a)), pretty.Ugly([]byte(b)))
}

// Strings returns the items of an array as text.
func Strings(list gjson.Result) (all []string) {
	for _, item := range list.Array() {
		all = append(all, item.String())
	}
	return all
}

// IsObjectOrArray reports whether text is valid JSON of one of those two types.
func IsObjectOrArray(text string) bool {
	start := strings.TrimLeft(text, " \t\r\n")
	return start != "" && (start[0] == '{' || start[0] == '[') && CheckJSON(text) == nil
}

var identifier = Pattern(`^[A-Za-z_]\w*$`)

// PathStep returns the step of a jq path to a key, which is JSON: .name, ["a b"] or [0].
func PathStep(key string) string {
	if name := gjson.Parse(key).Str; identifier().MatchString(name) {
		return "." + name
	}
	return "[" + key + "]"
}
