package flow

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

// withMember sets or, with no value, removes a member; an object left empty is "".
func withMember(object, key, value string) string { return ordered(object, key, value, nil) }

func withKey(step, key, value string) string { return ordered(step, key, value, stepKeys) }

// ordered is withMember that adds a new key where order has it.
func ordered(object, key, value string, order []string) string {
	var members []string
	existing := gjson.Parse(object).Map()
	placed := existing[key].Exists()
	for name, member := range gjson.Parse(object).ForEach {
		if !placed && slices.Index(order, name.Str) > slices.Index(order, key) {
			members, placed = append(members, key, value), true
		}
		if name.Str == key {
			member.Raw = value
		}
		if name.Type == gjson.String {
			members = append(members, name.Str, member.Raw)
		}
	}
	if !placed {
		members = append(members, key, value)
	}
	return strings.TrimPrefix(wire.Object(members...), "{}")
}
