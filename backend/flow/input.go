package flow

import (
	"cmp"
	"strconv"
	"strings"

	"patchbay/backend/jq"
	"patchbay/backend/tokens"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// callFields are the members of a call's input.
var callFields = []string{"result", "json", "text", "error", "outcome", "ms", tokensField, faultsField, "notifications", "questions"}

// These take a pass over the result, and so are made only for an expression that names them.
const (
	tokensField = "tokens"
	faultsField = "faults"
)

// input is what expressions work on.
type input struct {
	plain, counted, judged, whole jq.Input
	text                          func() string // the JSON of plain
}

func jsonInput(text string) input {
	give := func() string { return text }
	value := jq.NewInput(give)
	return input{value, value, value, value, give}
}

func (i input) seenBy(expression *jq.Expression) jq.Input {
	switch counts, judges := strings.Contains(expression.Source, tokensField), strings.Contains(expression.Source, faultsField); {
	case counts && judges:
		return i.whole
	case counts:
		return i.counted
	case judges:
		return i.judged
	}
	return i.plain
}

// input is what a step's expressions see.
func (r Response) input() input {
	judge := func(text string) string {
		var faults []string
		if r.Faults != nil {
			faults = r.Faults()
		}
		return wire.Set(text, faultsField, wire.Array(xslices.Map(faults, wire.Quote)))
	}
	counted := func() string { return wire.Set(r.asInput(), tokensField, strconv.Itoa(tokensOf(r.Reply))) }
	return input{
		text: r.asInput, plain: jq.NewInput(r.asInput), counted: jq.NewInput(counted),
		judged: jq.NewInput(func() string { return judge(r.asInput()) }), whole: jq.NewInput(func() string { return judge(counted()) }),
	}
}

// tokensOf is what .tokens means: an estimate of what a model would read of a reply.
func tokensOf(reply *wire.Reply) int {
	switch {
	case reply == nil:
		return 0
	case reply.IsError:
		return tokens.Count(reply.Value.Get("message").String())
	}
	return tokens.Result(reply).Tokens
}

func (r Response) asInput() string {
	result, failure := "", ""
	if r.Reply != nil && r.Reply.IsError {
		failure = r.Reply.Value.Raw
	} else if r.Reply != nil {
		result = r.Reply.Value.Raw
	}
	text := r.Reply.Text()
	return wire.Object(
		"result", cmp.Or(result, "null"), "json", cmp.Or(r.Reply.JSON(text), "null"), "text", wire.Quote(text), "error", cmp.Or(failure, "null"),
		"outcome", wire.Quote(string(r.Outcome)), "ms", strconv.FormatFloat(float64(r.Duration.Microseconds())/1000, 'f', -1, 64),
		"notifications", wire.Array(r.Notifications), "questions", wire.Array(r.Questions))
}

// FieldExpression returns the expression for a top-level field of a tool's output.
func FieldExpression(name string) string { return ".json" + wire.PathStep(wire.Quote(name)) }
