// Package diff finds how two calls differ, by structure where there is any.
// Literals are compared as they are written, so 1.0 is not 1.
package diff

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

// Kind says what happened to a value or a line.
type Kind string

// The kinds.
const (
	Added   Kind = "added"
	Removed Kind = "removed"
	Changed Kind = "changed"
)

// Change is one difference.
type Change struct {
	Part string // "call", "arguments" or "result"
	Path string // in jq; it leads into the earlier call for what was removed, and else the later
	Line int    // from 1, within the text at Path; 0 for a whole value
	Kind Kind
	// Before and After are JSON as it was written or, with a Line, bare text.
	Before, After string
}

// Side is one call. Each part is JSON, other text, or empty.
type Side struct{ Call, Arguments, Result string }

// Calls returns the changes from one call to another, in reading order.
func Calls(before, after Side) []Change {
	var w walk
	w.compare("call", before.Call, after.Call)
	w.compare("arguments", before.Arguments, after.Arguments)
	w.repeated = textCopies(before.Result, after.Result)
	w.compare("result", before.Result, after.Result)
	return w.changes
}

type walk struct {
	part     string
	repeated []string // paths whose changes are also found elsewhere
	changes  []Change
}

// textCopies returns the paths of the text blocks that, in both results, only
// repeat structuredContent.
func textCopies(before, after string) (paths []string) {
	old, current := gjson.Get(before, "structuredContent").Raw, gjson.Get(after, "structuredContent").Raw
	if old == current || old == "" || current == "" {
		return nil
	}
	blocks := gjson.Get(after, "content").Array()
	for i, block := range gjson.Get(before, "content").Array() {
		if i < len(blocks) && wire.SameJSON(block.Get("text").Str, old) && wire.SameJSON(blocks[i].Get("text").Str, current) {
			paths = append(paths, ".content["+strconv.Itoa(i)+"].text")
		}
	}
	return paths
}

func (w *walk) compare(part, before, after string) {
	if w.part = part; before != after {
		w.values("", parse(before), parse(after))
	}
}

func parse(text string) gjson.Result {
	if text != "" && wire.CheckJSON(text) != nil {
		text = wire.Quote(text)
	}
	return gjson.Parse(text)
}

func (w *walk) note(path string, line int, kind Kind, before, after string) {
	if !strings.HasPrefix(path, ".") {
		path = "." + path
	}
	path = strings.TrimSuffix(strings.ReplaceAll(path, inside+"[", inside+".["), " | ")
	w.changes = append(w.changes, Change{Part: w.part, Path: path, Line: line, Kind: kind, Before: before, After: after})
}

func (w *walk) values(path string, before, after gjson.Result) {
	switch {
	case before.Raw == after.Raw, slices.Contains(w.repeated, path):
	case before.Raw == "":
		w.note(path, 0, Added, "", after.Raw)
	case after.Raw == "":
		w.note(path, 0, Removed, before.Raw, "")
	case before.IsObject() && after.IsObject():
		w.objects(path, before, after)
	case before.IsArray() && after.IsArray():
		w.arrays(path, before.Array(), after.Array())
	case wire.IsObjectOrArray(before.Str) && wire.IsObjectOrArray(after.Str):
		w.values(path+inside, gjson.Parse(before.Str), gjson.Parse(after.Str))
	case before.Type == gjson.String && after.Type == gjson.String && before.Str != after.Str &&
		(strings.Contains(before.Str, "\n") || strings.Contains(after.Str, "\n")):
		w.lines(path, strings.Split(before.Str, "\n"), strings.Split(after.Str, "\n"))
	default:
		w.note(path, 0, Changed, before.Raw, after.Raw)
	}
}

// inside is the step of a path into JSON that a string holds.
const inside = " | fromjson | "

// member tells apart the uses of a key that an object repeats.
type member struct {
	key    string
	repeat int
}

func membersOf(object gjson.Result) (order []member, values map[member]string) {
	values = map[member]string{}
	seen := map[string]int{}
	for key, value := range object.ForEach {
		next := member{key.Str, seen[key.Str]}
		seen[key.Str]++
		order, values[next] = append(order, next), value.Raw
	}
	return order, values
}

func (w *walk) objects(path string, before, after gjson.Result) {
	order, old := membersOf(before)
	later, current := membersOf(after)
	for _, name := range later {
		if old[name] == "" {
			order = append(order, name)
		}
	}
	for _, name := range order {
		if old[name] == current[name] {
			continue
		}
		w.values(path+wire.PathStep(wire.Quote(name.key)), gjson.Parse(old[name]), gjson.Parse(current[name]))
	}
}

func (w *walk) arrays(path string, before, after []gjson.Result) {
	at := func(index int) string { return path + wire.PathStep(strconv.Itoa(index)) }
	key := identityKey(before, after)
	pair(identities(before, key), identities(after, key), key != "", func(i, j int) {
		switch {
		case j < 0:
			w.note(at(i), 0, Removed, before[i].Raw, "")
		case i < 0:
			w.note(at(j), 0, Added, "", after[j].Raw)
		case before[i].Raw != after[j].Raw:
			w.values(at(j), before[i], after[j])
		}
	})
}

func (w *walk) lines(path string, before, after []string) {
	pair(before, after, false, func(i, j int) {
		switch {
		case j < 0:
			w.note(path, i+1, Removed, before[i], "")
		case i < 0:
			w.note(path, j+1, Added, "", after[j])
		case before[i] != after[j]:
			w.note(path, j+1, Changed, before[i], after[j])
		}
	})
}
