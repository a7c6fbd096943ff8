package flow

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"patchbay/backend/wire"
)

// change is an entry that a collection is to have.
type change struct {
	old        *entry       // nil for a new one
	key, value gjson.Result // with no value, old stays as it is
}

// matchMembers pairs the members that are wanted with those that there are. A
// merge key stays, and what it brings is written out only where it has to differ.
func matchMembers(entries []*entry, wanted gjson.Result) (changes []change, err error) {
	own := map[string]*entry{}
	merges := &yaml.Node{Kind: yaml.MappingNode}
	for _, old := range entries {
		if old.key.Tag == "!!merge" {
			merges.Content = append(merges.Content, old.key, old.value)
		} else {
			own[old.key.Value] = old
		}
	}
	inherited := gjson.Parse(asJSON(merges))
	members := wanted.Map()
	for key := range inherited.ForEach {
		if !members[key.Str].Exists() {
			return nil, fmt.Errorf("%q comes from the << on line %d, which others may share: remove it in an editor", key.Str, merges.Content[0].Line)
		}
	}
	given := inherited.Map()
	for key, value := range wanted.ForEach {
		if own[key.Str] != nil || !same(given[key.Str].Raw, value.Raw) {
			changes = append(changes, change{own[key.Str], key, value})
		}
	}
	for i, old := range entries {
		if old.key.Tag != "!!merge" {
			continue
		}
		place := 0
		for at, earlier := range changes {
			if slices.Contains(entries[:i], earlier.old) {
				place = at + 1
			}
		}
		changes = slices.Insert(changes, place, change{old: old})
	}
	return changes, nil
}

// matchItems pairs each item that is wanted with the one that it was, if any: by
// being the same, then by its id, then by following the same neighbour.
func matchItems(entries []*entry, wanted []gjson.Result) []change {
	changes := make([]change, len(wanted))
	values, places := map[*entry]gjson.Result{}, map[*entry]int{}
	for i, old := range entries {
		values[old] = gjson.Parse(asJSON(old.value))
		places[old] = i
	}
	taken := map[*entry]bool{}
	pair := func(i int, old *entry) {
		if changes[i].old == nil && !taken[old] {
			changes[i].old = old
			taken[old] = true
		}
	}
	for i, value := range wanted {
		changes[i].value = value
		if len(entries) == len(wanted) && same(values[entries[i]].Raw, value.Raw) {
			pair(i, entries[i])
		}
	}
	for _, markOf := range []func(gjson.Result) string{canonical, func(value gjson.Result) string { return value.Get("id").Raw }} {
		waiting := map[string][]*entry{}
		for _, old := range entries {
			if mark := markOf(values[old]); mark != "" && !taken[old] {
				waiting[mark] = append(waiting[mark], old)
			}
		}
		for i, value := range wanted {
			if mark := markOf(value); changes[i].old == nil && len(waiting[mark]) > 0 {
				pair(i, waiting[mark][0])
				waiting[mark] = waiting[mark][1:]
			}
		}
	}
	next := 0
	for i := range changes {
		if next < len(entries) {
			pair(i, entries[next])
		}
		if changes[i].old != nil {
			next = places[changes[i].old] + 1
		}
	}
	return changes
}

// same compares JSON but for white space and the escaping of strings.
func same(a, b string) bool { return a == b || canonical(gjson.Parse(a)) == canonical(gjson.Parse(b)) }

func canonical(value gjson.Result) string { return spell(value, func([]string) {}) }

// unordered also ignores the order of keys, which a merge decides for itself.
func unordered(text string) string { return spell(gjson.Parse(text), slices.Sort) }

func spell(value gjson.Result, arrange func(members []string)) string {
	if value.Type == gjson.String {
		return wire.Quote(value.Str)
	}
	if value.Type != gjson.JSON {
		return value.Raw
	}
	var parts []string
	for key, member := range value.ForEach {
		parts = append(parts, wire.Quote(key.Str)+spell(member, arrange))
	}
	if value.IsObject() {
		arrange(parts)
	}
	return value.Raw[:1] + strings.Join(parts, " ") + "]"
}
