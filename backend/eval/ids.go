package eval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

// ID is a value that a server makes anew in each run, and the text that stands for it in a recording.
type ID struct{ Placeholder, Value string }

// A shorter value may be met by chance.
const shortestDistinct = 4

var (
	idForm = wire.Pattern(`^\w([\w.:/@+=-]{0,200}[\w=])?$`)
	idName = wire.Pattern(`((^|[^A-Za-z])(id|uuid|number)|I[dD]|Number)\W*$`)
)

// IsID reports whether a value, found under a name, looks like an id.
func IsID(name, value string) bool {
	return idForm().MatchString(value) && (idName().MatchString(name) || len(value) >= shortestDistinct && strings.ContainsAny(value, "0123456789"))
}

// IDsIn returns those in JSON that is at a path. It leaves out lists, from which a model chooses by meaning and not by place.
func IDsIn(path string, value gjson.Result) (ids []ID) {
	if value.IsObject() {
		for key, member := range value.ForEach {
			ids = append(ids, IDsIn(path+wire.PathStep(key.Raw), member)...)
		}
	}
	if text := cmp.Or(value.Str, value.Raw); (value.Type == gjson.String || value.Type == gjson.Number) && idName().MatchString(path) && IsID(path, text) {
		ids = append(ids, ID{"${{ " + path + " }}", text})
	}
	return ids
}

var word = wire.Pattern(`\$\{\{.*?\}\}|\\u[0-9a-fA-F]{4}|\\.|\w+([.-]\w+)*`)

// withPlaceholders replaces each id that stands as a word. In arguments, a short one must be under a name such as id.
func withPlaceholders(text string, ids []ID, isArguments bool) string {
	ids = slices.SortedStableFunc(slices.Values(ids), func(a, b ID) int { return len(b.Value) - len(a.Value) })
	var replaced strings.Builder
	done := 0
	for _, at := range word().FindAllStringIndex(text, -1) {
		start := at[0]
		found := slices.IndexFunc(ids, func(id ID) bool {
			rest, starts := strings.CutPrefix(text[start:], id.Value)
			return starts && start >= done && start+len(id.Value) >= at[1] && !goesOn().MatchString(rest) &&
				(!isArguments || len(id.Value) >= shortestDistinct || idName().MatchString(text[:start]))
		})
		if found >= 0 {
			replaced.WriteString(text[done:start] + ids[found].Placeholder)
			done = start + len(ids[found].Value)
		}
	}
	return replaced.String() + text[done:]
}

var goesOn = wire.Pattern(`^[.-]?\w`)

// WithPlaceholders returns the turn as it is recorded.
func (t Turn) WithPlaceholders(ids []ID) Turn {
	return t.Map(func(text string) string { return withPlaceholders(text, ids, false) }, func(args string) string { return withPlaceholders(args, ids, true) })
}

// Filled returns a recorded turn with the ids of this run.
func (t Turn) Filled(ids []ID) Turn {
	var pairs []string
	for _, id := range ids {
		pairs = append(pairs, id.Placeholder, id.Value)
	}
	fill := strings.NewReplacer(pairs...).Replace
	return t.Map(fill, fill)
}

// Map returns a copy with its text and its calls' arguments changed.
func (t Turn) Map(text, args func(string) string) Turn {
	t.Text, t.Calls = text(t.Text), slices.Clone(t.Calls)
	for i, call := range t.Calls {
		t.Calls[i].Args = args(call.Args)
	}
	return t
}

// IsArgumentIn reports whether a call was given it.
func (id ID) IsArgumentIn(arguments string) bool {
	return withPlaceholders(arguments, []ID{id}, true) != arguments
}
