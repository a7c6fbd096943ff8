package flow

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/document"
	"patchbay/backend/jq"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// A longer value is not written into a flow, where nobody could review it.
const longestLiteral = 1000

// Checks is what a flow can say about one value in a result.
type Checks struct {
	Path    string  `json:"path"` // jq, as a step sees its result; empty where a step cannot see the value
	Capture bool    `json:"capture"`
	Offers  []Check `json:"offers"`
}

// Check is an expectation that the value meets.
type Check struct {
	Label      string `json:"label"`
	Operand    string `json:"operand"`
	Expression string `json:"expression"`
}

// ChecksAt returns those for a row of shown, or with row -1 for all of a text.
// shown is what is at path in the reply's frame, and word the one that was pointed at, if any.
func ChecksAt(reply *wire.Reply, path string, shown *document.Document, row int, word string) Checks {
	part := gjson.Get(reply.Frame.Body, path)
	value, isValue := shown.ValueAt(row)
	var root string
	if path == "" {
		root, value.Keys = within(reply, value.Keys)
	} else {
		root = rootOf(reply, path, part, isValue)
	}
	if root == "" {
		return Checks{Offers: []Check{}}
	}
	if !isValue {
		return checksOf(root, part, word, shown.TextAt(max(row, 0)))
	}
	checks := checksOf(root+jqPath(value.Keys), value.Result, word)
	if last := len(value.Keys) - 1; last >= 0 && value.Keys[last].Type == gjson.Number && literalOf(value.Result) != "" {
		checks.offer("Is in the list", "", fmt.Sprintf("%s | any(. == %s)", root+jqPath(value.Keys[:last]), literalOf(value.Result)))
	}
	return checks
}

// Meets reports whether an expression that needs no variable is true of a call.
func (r Response) Meets(source string) bool {
	expression, err := jq.Parse(source)
	if err != nil {
		return false
	}
	values, err := scope{input: r.input()}.eval(context.Background(), expression)
	return err == nil && slices.Equal(values, []string{"true"})
}

// within turns keys from the frame into keys from its result or error. A step
// sees nothing else of the frame.
func within(reply *wire.Reply, keys []gjson.Result) (root string, rest []gjson.Result) {
	prefix := strings.Split(reply.Path, ".")
	if len(keys) < len(prefix) || !slices.EqualFunc(prefix, keys[:len(prefix)], func(name string, key gjson.Result) bool { return key.String() == name }) {
		return "", nil
	}
	return replyRoot(reply), keys[len(prefix):]
}

func replyRoot(reply *wire.Reply) string {
	if reply.IsError {
		return ".error"
	}
	return ".result"
}

// rootOf is the shortest expression for a part of a reply; with parsed, for
// the JSON that the part is or holds as text.
func rootOf(reply *wire.Reply, path string, part gjson.Result, parsed bool) string {
	inner := strings.TrimPrefix(strings.TrimPrefix(path, reply.Path), ".")
	full := replyRoot(reply)
	for _, name := range strings.FieldsFunc(inner, func(r rune) bool { return r == '.' }) {
		if _, err := strconv.Atoi(name); err == nil {
			full += "[" + name + "]"
		} else {
			full += "." + name
		}
	}
	texts := reply.TextBlocks()
	holdsJSON := parsed && part.Type == gjson.String
	switch {
	case holdsJSON && wire.SameJSON(part.Str, reply.JSON(reply.Text())):
		return ".json"
	case holdsJSON:
		return "(" + full + " | fromjson)"
	case inner == "structuredContent":
		return ".json"
	case len(texts) == 1 && texts[0].Path == inner:
		return ".text"
	}
	return full
}

func jqPath(keys []gjson.Result) string {
	// An index has no text of its own.
	step := func(key gjson.Result) string { return wire.PathStep(cmp.Or(key.Raw, key.String())) }
	return strings.Join(xslices.Map(keys, step), "")
}

// literalOf spells a value as the server did, or gives "" if it is too long.
func literalOf(value gjson.Result) string {
	if literal := wire.Compact(value.Raw); len(literal) <= longestLiteral {
		return literal
	}
	return ""
}

func checksOf(path string, value gjson.Result, excerpts ...string) Checks {
	checks := Checks{Path: path, Capture: value.Type != gjson.Null}
	if literal := literalOf(value); literal != "" {
		checks.offer("Equals", literal, path+" == "+literal)
	}
	for _, excerpt := range slices.Compact(excerpts) {
		if excerpt != "" && len(excerpt) <= longestLiteral && strings.Contains(value.Str, excerpt) {
			checks.offer("Contains", wire.Quote(excerpt), path+" | contains("+wire.Quote(excerpt)+")")
		}
	}
	if value.IsArray() {
		length := value.Get("#").Raw
		checks.offer("Has length", length, "("+path+" | length) == "+length)
	}
	if value.Str != "" || value.IsArray() && value.Get("0").Exists() {
		checks.offer("Is not empty", "", "("+path+" | length) > 0")
	}
	// A step always has a .text, so that check could never fail.
	if value.Type != gjson.Null && path != ".text" {
		checks.offer("Exists", "", path+" != null")
	}
	return checks
}

func (c *Checks) offer(label, operand, expression string) {
	c.Offers = append(c.Offers, Check{label, operand, expression})
}
