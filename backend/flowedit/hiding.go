package flowedit

import (
	"cmp"
	"context"
	"slices"

	"github.com/tidwall/gjson"

	"patchbay/backend/flowfile"
	"patchbay/backend/mask"
)

// setHidden gives a step's key some JSON, with a variable in place of each secret that is new there.
func (e editor) setHidden(step, key, text string) {
	written := e.Value(step, key)
	e.Set(step, key, text) // first as it is, which frees the variables of the secrets that it replaces
	server, masker := e.maskerFor(step, text)
	hidden, masks := e.HideMasks(keepWritten(mask.BareNumbers(masker.Tagged(text)), text, written))
	for variable, masked := range masks {
		if value, err := server.Unmask(context.Background(), `"`+masked+`"`); err == nil && gjson.Valid(value) {
			e.secrets[variable] = value
		}
	}
	e.Set(step, key, hidden)
}

// WouldHide reports whether an edit would put a variable in place of a secret.
func (d *Desk) WouldHide(file *flowfile.File, edit Edit) bool {
	e, err := d.editorOf(file)
	if err != nil {
		return false
	}
	_, _ = e.apply(edit, "") // one that is refused hides nothing
	return len(e.secrets) > 0
}

// keepWritten takes the masks off the values that the file has already. Its author put
// them there, and a variable in their place would be forgotten at the next quit.
func keepWritten(masked, entered, written string) string {
	hidden, plain, old := leavesOf("", gjson.Parse(masked)), leavesOf("", gjson.Parse(entered)), leavesOf("", gjson.Parse(written))
	if len(hidden) != len(plain) {
		return masked
	}
	for i, leaf := range slices.Backward(hidden) {
		if leaf.Raw != plain[i].Raw && slices.ContainsFunc(old, plain[i].equal) {
			masked = masked[:leaf.Index] + plain[i].Raw + masked[leaf.Index+len(leaf.Raw):]
		}
	}
	return masked
}

// namedLeaf is a scalar in some JSON, with the name of the nearest member around it.
type namedLeaf struct {
	gjson.Result
	name string
}

func (l namedLeaf) equal(other namedLeaf) bool {
	return l.name == other.name && l.String() == other.String()
}

func leavesOf(name string, value gjson.Result) (leaves []namedLeaf) {
	if value.Type != gjson.JSON {
		return []namedLeaf{{value, name}}
	}
	for key, member := range value.ForEach {
		leaves = append(leaves, leavesOf(cmp.Or(key.Str, name), member)...)
	}
	return leaves
}
