package flow

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"patchbay/backend/jq"
	"patchbay/backend/tokens"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// callFields are the members of a call's input.
var callFields = []string{"result", "json", "text", "error", "outcome", "ms", tokensField, "notifications", "questions"}

const tokensField = "tokens"

// input is what expressions work on.
type input struct {
	plain   jq.Input
	counted jq.Input // with .tokens, which takes a vocabulary and a pass over the result
}

func jsonInput(text string) input {
	value := jq.NewInput(func() string { return text })
	return input{value, value}
}

func (i input) seenBy(expression *jq.Expression) jq.Input {
	if strings.Contains(expression.Source, tokensField) {
		return i.counted
	}
	return i.plain
}

// input is what a step's expressions see.
func (r Response) input() input {
	counted := func() string { return wire.Set(r.asInput(), tokensField, strconv.Itoa(tokensOf(r.Reply))) }
	return input{jq.NewInput(r.asInput), jq.NewInput(counted)}
}

// tokensOf is what .tokens means: an estimate of what a model would read of a reply.
func tokensOf(reply *wire.Reply) int {
	switch {
	case reply == nil:
		return 0
	case reply.IsError:
		return tokens.Count(reply.Value.Get("message").String())
	}
	return tokens.Result(reply.Value).Tokens
}

func (r Response) asInput() string {
	result, failure := "", ""
	if r.Reply != nil && r.Reply.IsError {
		failure = r.Reply.Value.Raw
	} else if r.Reply != nil {
		result = r.Reply.Value.Raw
	}
	text := textOf(r.Reply)
	return wire.Object(
		"result", cmp.Or(result, "null"), "json", cmp.Or(jsonOf(r.Reply, text), "null"), "text", wire.Quote(text), "error", cmp.Or(failure, "null"),
		"outcome", wire.Quote(string(r.Outcome)), "ms", strconv.FormatFloat(float64(r.Duration.Microseconds())/1000, 'f', -1, 64),
		"notifications", wire.Array(r.Notifications), "questions", wire.Array(r.Questions))
}

// textOf is what .text means: the text blocks of a result, joined.
func textOf(reply *wire.Reply) string {
	return strings.Join(xslices.Map(textBlocks(reply), func(block wire.Block) string { return block.Payload.Str }), "\n")
}

func textBlocks(reply *wire.Reply) []wire.Block {
	if reply == nil || reply.IsError {
		return nil
	}
	return slices.DeleteFunc(wire.Blocks(reply.Value), func(block wire.Block) bool { return !block.IsText() })
}

// jsonOf is what .json means: a result's structuredContent, or else its text if that is JSON, or else "".
func jsonOf(reply *wire.Reply, text string) string {
	if reply == nil || reply.IsError {
		return ""
	}
	structured := reply.Value.Get("structuredContent").Raw
	if structured == "" && wire.CheckJSON(text) == nil {
		return text
	}
	return structured
}

// FieldExpression returns the expression for a top-level field of a tool's output.
func FieldExpression(name string) string { return ".json" + wire.PathStep(wire.Quote(name)) }
