package contract

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// report gathers the changes in one definition.
type report struct{ changes []Change }

func (r *report) add(class Class, rule, path, message, before, after string) {
	r.changes = append(r.changes, Change{Class: class, Rule: rule, Path: path, Message: message, Before: before, After: after})
}

// value reports something that was added, removed or changed, if it was.
func (r *report) value(class Class, rule, path, subject, before, after string) {
	verb := " changed."
	switch {
	case same(before, after):
		return
	case before == "":
		verb = " was added."
	case after == "":
		verb = " was removed."
	}
	r.add(class, rule, path, subject+verb, before, after)
}

// text reports a change in words that a model or a person reads.
func (r *report) text(path, noun, before, after string) {
	r.value(Description, "description-changed", path, "The "+noun, before, after)
}

// same reports whether after is before, with any word in place of each mask.
// More than a word could hide a sentence that was slipped in.
func same(before, after string) bool {
	if before == after || !wire.MaskPattern.MatchString(before) {
		return before == after
	}
	parts := xslices.Map(wire.MaskPattern.Split(before, -1), regexp.QuoteMeta)
	matched, _ := regexp.MatchString(`^`+strings.Join(parts, `[^\s"\pC\pZ]+`)+`$`, after) // text that makes no pattern differs
	return matched
}

// unmasked returns the first candidate that a text with masks can stand for, or -1.
func unmasked[T any](masked string, candidates []T, text func(T) string) int {
	if !wire.MaskPattern.MatchString(masked) {
		return -1
	}
	return slices.IndexFunc(candidates, func(candidate T) bool { return same(masked, text(candidate)) })
}

func itself(text string) string { return text }

// canonical gives JSON one spelling, whatever its layout, escapes and key order.
func canonical(text string) string {
	value := jsontext.Value(text)
	if text == "" || value.Canonicalize(jsontext.CanonicalizeRawInts(false)) != nil {
		return wire.Compact(text)
	}
	return string(value)
}

func keysOf[V any](before, after map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(keys)
	return slices.Compact(keys)
}

var plainName = regexp.MustCompile(`^[\w$-]+$`)

const longestPath = 500

// below returns the path of a member.
func below(path, name string) string {
	if !plainName.MatchString(name) {
		return wire.Clip(path+"["+wire.Quote(name)+"]", longestPath)
	}
	return wire.Clip(strings.TrimPrefix(path+"."+name, "."), longestPath)
}
