package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/registry"
)

// vocabulary is some words in lower case.
type vocabulary []string

// firstIn returns the first of the words that is in the vocabulary, or "".
func (v vocabulary) firstIn(words []string) string {
	for _, word := range words {
		if slices.Contains(v, word) {
			return word
		}
	}
	return ""
}

func (v vocabulary) anyIn(words []string) bool { return v.firstIn(words) != "" }

// wordsOf cuts a name into words in lower case.
func wordsOf(name string) []string { return strings.Fields(strings.ToLower(registry.Words(name))) }

var (
	destroyingVerbs = vocabulary{"delete", "remove", "destroy", "erase", "purge", "wipe", "truncate", "uninstall", "overwrite"}
	changingVerbs   = vocabulary{"create", "update", "write", "edit", "insert", "rename", "upload", "send", "publish", "modify", "kill", "drop", "revoke"}
	readingVerbs    = vocabulary{"get", "list", "read", "search", "find", "describe", "show", "view", "count"}
	// Beside these a verb names what is looked at, as in preview_delete and update_history.
	lookingWords = vocabulary{
		"preview", "plan", "dry", "simulate", "validate", "check", "can", "estimate", "explain", "status", "history", "log", "logs", "help", "docs", "guide",
	}
	// These only compute when the tool is given what they work on, as in remove_duplicates and edit_distance.
	computedThings = vocabulary{"duplicates", "whitespace", "background", "distance", "text", "string", "chart", "diagram", "view"}
)

// checkNameAgainstHints takes the words of the tool's name.
func (v *verdict) checkNameAgainstHints(d *registry.Definition, words []string) {
	destroys, changes := destroyingVerbs.firstIn(words), changingVerbs.firstIn(words)
	if destroys == "" && changes == "" {
		joinsTwo := slices.Contains(words, "and") || slices.Contains(words, "or")
		if d.Destructive && len(words) > 0 && readingVerbs.anyIn(words[:1]) && !joinsTwo {
			v.add(misleadingAnnotation, "Its name says %q, and destructiveHint is true.", words[0])
		}
		return
	}
	switch {
	case readingVerbs.anyIn(words) || lookingWords.anyIn(words) || computedThings.anyIn(words):
	case d.ReadOnly:
		v.add(misleadingAnnotation, "Its name says %q, and readOnlyHint is true.", cmp.Or(destroys, changes))
	case destroys != "" && gjson.Get(d.Raw, "annotations.destructiveHint").Type == gjson.False:
		v.add(misleadingAnnotation, "Its name says %q, and destructiveHint is false.", destroys)
	}
}
