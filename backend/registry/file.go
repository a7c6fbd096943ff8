package registry

import (
	"github.com/tidwall/gjson"

	"patchbay/backend/reject"
	"patchbay/backend/textfile"
	"patchbay/backend/wire"
)

var members = map[Kind]string{
	Tool: "tools", Resource: "resources", Template: "resourceTemplates", Prompt: "prompts", Skill: "skills",
}

// Member is the name of the array that lists the kind, in a reply and in a snapshot.
func (k Kind) Member() string { return members[k] }

// ParseJSON is Parse for the text of an array.
func ParseJSON(kind Kind, entries string) *List { return Parse(kind, gjson.Parse(entries).Array()) }

// File is the definitions in a file.
type File struct {
	Lists  map[Kind]*List // only the kinds that it has
	Server string
	// Instructions is nil where the file does not say, as in a snapshot of an earlier release.
	Instructions *string
}

// ReadFile reads a snapshot, the output of `tools --json` and its like, or a captured reply.
func ReadFile(path string) (File, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return File{}, reject.Invalid("%w", err)
	}
	if wire.CheckJSON(text) != nil { // most need no more, and this is the slower way
		if text, err = textfile.JSON(text); err != nil {
			return File{}, reject.Invalid("%s: %w", path, err)
		}
	}
	document := gjson.Parse(text)
	if document.IsArray() {
		return File{Lists: map[Kind]*List{Tool: Parse(Tool, document.Array())}}, nil
	}
	top := document.Map()
	file := File{Lists: map[Kind]*List{}, Server: top["server"].Str}
	if instructions := top["instructions"]; instructions.Type == gjson.String {
		file.Instructions = &instructions.Str
	}
	for kind, member := range members {
		entries, ok := top[member]
		if !ok {
			entries = top["result"].Get(member)
		}
		if entries.IsArray() {
			file.Lists[kind] = Parse(kind, entries.Array())
		}
	}
	return file, nil
}

// NotDefinitions is the error for a file that lacks the definitions that are wanted.
func NotDefinitions(path string) error {
	return reject.Invalid(`%s has no "tools" array: it should come from snapshot, or from tools --json`, path)
}
