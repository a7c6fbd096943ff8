package describe

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	"patchbay/backend/manual"
	"patchbay/backend/schema"
	"patchbay/backend/wire"
)

// plainKey is one that cannot be read as a flag, a path or part of its value.
var plainKey = wire.Pattern(`^\w[\w-]*$`)

// command returns the line that calls a tool with its example.
func (r Route) command(tool manual.Entry) string {
	if tool.Name == "" || strings.ContainsRune(tool.Name, 0) { // no argument of a program can hold a NUL
		return ""
	}
	verb, operands := "call", []string{r.Operand, tool.Name}
	var options []string
	for _, flag := range r.Flags {
		options = append(options, strings.SplitN(flag, "=", 2)...)
	}
	if assignments, fits := asAssignments(tool); tool.Rejected {
		verb, operands = "send", []string{r.Operand, wire.CallTool, wire.Object("name", wire.Quote(tool.Name), "arguments", tool.Example)}
	} else if fits {
		operands = append(operands, assignments...)
	} else {
		options = append(options, "--args", tool.Example)
	}
	if strings.HasPrefix(operands[1], "-") {
		return config.Pasteable(config.JoinWords(slices.Concat([]string{"patchbay", verb}, options, []string{"--"}, operands)))
	}
	return config.Pasteable(config.JoinWords(slices.Concat([]string{"patchbay", verb}, operands, options)))
}

// asAssignments writes key=text where that is sure to send the example's value, and else key:=json.
func asAssignments(tool manual.Entry) (words []string, fits bool) {
	shape := schema.Resolve([]byte(tool.InputSchema))
	seen := map[string]bool{}
	for key, value := range gjson.Parse(tool.Example).ForEach {
		if !plainKey().MatchString(key.Str) || seen[key.Str] {
			return nil, false
		}
		seen[key.Str] = true
		text := value.Raw
		if value.Type == gjson.String {
			text = value.Str
		}
		literal, _ := shape.Root().Literal(key.Str, text) // none, if the text cannot be of its type
		if string(literal) == value.Raw && value.Type != gjson.JSON && shape.Nodes[0].Kind != schema.Union && wire.Escape(text, "") == text {
			words = append(words, key.Str+"="+text)
		} else {
			words = append(words, key.Str+":="+value.Raw)
		}
	}
	return words, true
}
