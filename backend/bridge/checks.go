package bridge

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"

	"patchbay/backend/core"
	"patchbay/backend/document"
	"patchbay/backend/wire"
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

// Checks returns those for a row of a call's result, or with row -1 for all of
// a text. word is the one that was pointed at, if any.
func (a *API) Checks(source core.Source, row int, word string) (Checks, error) {
	call, err := a.core.Call(source.CallID)
	if err != nil || call.Reply == nil || source.Filter != "" || source.Base64 {
		return Checks{Offers: []Check{}}, err
	}
	shown, err := a.core.Document(a.ctx, source)
	if err != nil {
		return Checks{}, err
	}
	return checksAt(call.Reply, source.Path, shown, row, word), nil
}

// checksAt takes the document that shows what is at path in the reply's frame.
func checksAt(reply *wire.Reply, path string, shown *document.Document, row int, word string) Checks {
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
	texts := slices.DeleteFunc(wire.Blocks(reply.Value), func(block wire.Block) bool { return !block.IsText() })
	sole := !reply.IsError && len(texts) == 1 && texts[0].Path == inner
	structured := reply.Value.Get("structuredContent").Raw
	switch holdsJSON := parsed && part.Type == gjson.String; {
	case holdsJSON && (sole && structured == "" || wire.SameJSON(part.Str, structured)):
		return ".json"
	case holdsJSON:
		return "(" + full + " | fromjson)"
	case inner == "structuredContent":
		return ".json"
	case sole:
		return ".text"
	}
	return full
}

var plainKey = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func jqPath(keys []gjson.Result) string {
	var path strings.Builder
	for _, key := range keys {
		switch {
		case key.Type == gjson.Number:
			fmt.Fprintf(&path, "[%d]", key.Int())
		case plainKey.MatchString(key.Str):
			path.WriteString("." + key.Str)
		default:
			path.WriteString("[" + key.Raw + "]")
		}
	}
	return path.String()
}

// literalOf spells a value as the server did, or gives "" if it is too long.
func literalOf(value gjson.Result) string {
	if literal := pretty.Ugly([]byte(value.Raw)); len(literal) <= longestLiteral {
		return string(literal)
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
