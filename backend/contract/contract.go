// Package contract says how a server's definitions have changed, and whether
// each change can break a client that was written against the earlier ones.
package contract

import (
	"cmp"
	"iter"
	"slices"

	"patchbay/backend/registry"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// Class says what a change means to a client.
type Class string

// The classes.
const (
	Breaking    Class = "breaking"
	Compatible  Class = "compatible"
	Description Class = "description" // breaks no code, but a model reads it
)

// Change is one difference in one definition.
type Change struct {
	Class   Class  `json:"class"`
	Rule    string `json:"rule"`
	Kind    string `json:"kind"`
	Name    string `json:"name"`
	Path    string `json:"path"` // such as input.items[].sku; empty for the definition itself
	Message string `json:"message"`
	Before  string `json:"before"`
	After   string `json:"after"`
}

// Compare returns the changes between two lists of one kind, in Sort's order.
// A nil list is empty. A mask in before stands for any one word.
func Compare(before, after *registry.List) []Change {
	changes := slices.Collect(differences(before, after))
	Sort(changes)
	return changes
}

// Differ reports whether Compare would find anything, and stops at the first change.
func Differ(before, after *registry.List) bool {
	for range differences(before, after) {
		return true
	}
	return false
}

func differences(before, after *registry.List) iter.Seq[Change] {
	return func(yield func(Change) bool) {
		for _, pair := range versions(cmp.Or(before, &registry.List{}), cmp.Or(after, &registry.List{})) {
			var r report
			d := cmp.Or(pair[0], pair[1])
			switch {
			case pair[0] == nil:
				r.add(Compatible, "added", "", "The "+string(d.Kind)+" is new.", "", d.Description)
			case pair[1] == nil:
				r.add(Breaking, "removed", "", "The "+string(d.Kind)+" is gone.", "", "")
			case !wire.SameJSON(pair[0].Raw, pair[1].Raw):
				r.definitions(pair[0], pair[1])
			}
			for _, change := range r.changes {
				if change.Kind, change.Name = string(d.Kind), d.Name; !yield(change) {
					return
				}
			}
		}
	}
}

// versions pairs each definition with its namesake, or with nil.
func versions(before, after *registry.List) [][2]*registry.Definition {
	pairs, gone, added := pairUp(before.Definitions, after.Definitions, func(d *registry.Definition) string { return d.Name })
	for _, old := range gone {
		if at := unmasked(old.Name, added, func(d *registry.Definition) string { return d.Name }); at >= 0 {
			pairs = append(pairs, [2]*registry.Definition{old, added[at]})
			added = slices.Delete(added, at, at+1)
		} else if !after.Partial {
			pairs = append(pairs, [2]*registry.Definition{old, nil})
		}
	}
	for _, d := range added {
		pairs = append(pairs, [2]*registry.Definition{nil, d})
	}
	return pairs
}

// Sort puts breaking changes first, then descriptions, each by kind and name.
func Sort(changes []Change) {
	classes := []Class{Breaking, Description, Compatible}
	slices.SortStableFunc(changes, func(a, b Change) int {
		return cmp.Or(
			slices.Index(classes, a.Class)-slices.Index(classes, b.Class),
			slices.Index(registry.Kinds, registry.Kind(a.Kind))-slices.Index(registry.Kinds, registry.Kind(b.Kind)),
			cmp.Compare(a.Name, b.Name),
		)
	})
}

// Count returns how many of the changes have a class.
func Count(changes []Change, class Class) int {
	return len(xslices.Filter(changes, func(c Change) bool { return c.Class == class }))
}

// pairUp matches items that have the same key, in order where a key repeats.
func pairUp[T any, K comparable](before, after []T, key func(T) K) (pairs [][2]T, gone, added []T) {
	waiting := make(map[K][]int, len(after))
	for at, item := range after {
		k := key(item)
		waiting[k] = append(waiting[k], at)
	}
	taken := make([]bool, len(after))
	for _, item := range before {
		k := key(item)
		if queue := waiting[k]; len(queue) > 0 {
			pairs, taken[queue[0]], waiting[k] = append(pairs, [2]T{item, after[queue[0]]}), true, queue[1:]
		} else {
			gone = append(gone, item)
		}
	}
	for at, item := range after {
		if !taken[at] {
			added = append(added, item)
		}
	}
	return pairs, gone, added
}
