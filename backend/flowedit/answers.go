package flowedit

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/tidwall/gjson"

	"patchbay/backend/flow"
	"patchbay/backend/pool"
	"patchbay/backend/session"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// exchange is a request that a server made during a call, and the result that it got.
type exchange struct {
	question, result gjson.Result
	answered         bool
}

// exchangesIn pairs the questions of a call with their answers, however they
// travelled. They are in the order of asking, in which a flow's answers take turns.
func exchangesIn(frames []wire.Frame) (exchanges []*exchange) {
	open := map[string]*exchange{}
	ask := func(key string, question gjson.Result) {
		open[key] = &exchange{question: question}
		exchanges = append(exchanges, open[key])
	}
	answer := func(key string, result gjson.Result) {
		if asked := open[key]; asked != nil {
			asked.result, asked.answered = result, true
		}
		delete(open, key)
	}
	for _, frame := range frames {
		message := wire.Peek(frame.Body)
		switch incoming := frame.Direction == wire.In; {
		case incoming && message.Method == "tasks/result": // it fetches the answer to a question that it asked as a task
			open[message.ID.Raw] = open["task "+message.Params.Get("taskId").Raw]
		case incoming && message.Kind == wire.Request:
			ask(message.ID.Raw, gjson.Parse(frame.Body))
		case incoming:
			for key, question := range message.Value.Get("inputRequests").ForEach {
				ask("round "+key.Str, question)
			}
		case message.Value.Get("task.taskId").Exists():
			open["task "+message.Value.Get("task.taskId").Raw] = open[message.ID.Raw]
		case message.Kind == wire.Result || message.Kind == wire.Error:
			answer(message.ID.Raw, message.Value)
		default:
			for key, result := range message.Params.Get("inputResponses").ForEach {
				answer("round "+key.Str, result)
			}
		}
	}
	return slices.DeleteFunc(exchanges, func(asked *exchange) bool { return !asked.answered })
}

// answersIn writes the answers that a person gave during a call as a flow has them.
func answersIn(frames []wire.Frame) []string {
	return new(conditions).answersTo(exchangesIn(frames), false)
}

// answersAcross writes one list of answers for several calls, each of which starts at its top. It leaves
// out the questions that two calls have answered differently, since one's consent must not go to the other.
func answersAcross(calls [][]*exchange, exactly bool) (answers []string, leftOut bool) {
	var written conditions
	whenOf := func(answer string) string { return gjson.Get(answer, "when").Str }
	turns, clashes := map[string][]string{}, map[string]bool{}
	for _, exchanges := range calls {
		own := written.answersTo(exchanges, exactly)
		answers = append(answers, xslices.Filter(own, func(answer string) bool { return turns[whenOf(answer)] == nil })...)
		for _, when := range xslices.Map(own, whenOf) {
			given := xslices.Filter(own, func(answer string) bool { return whenOf(answer) == when })
			if turns[when] != nil && !slices.Equal(turns[when], given) {
				clashes[when] = true
			}
			turns[when] = given
		}
	}
	return slices.DeleteFunc(answers, func(answer string) bool { return clashes[whenOf(answer)] }), len(clashes) > 0
}

// answersTo writes the answers of one call. With exactly, their conditions let no id or detail vary.
func (c *conditions) answersTo(exchanges []*exchange, exactly bool) (answers []string) {
	count := map[string]int{}
	for _, asked := range exchanges {
		count[asked.question.Get("method").Str]++
	}
	for _, asked := range exchanges {
		params, result := asked.question.Get("params"), asked.result
		method := asked.question.Get("method").Str
		// An accepted form may be a consent to just that name or amount, and two questions may differ in nothing else.
		varying := idsIn
		if count[method] == 1 && pool.ActionOf(result.Raw) != pool.Accept {
			varying = detailsIn
		}
		if exactly {
			varying = func(string) []span { return nil }
		}
		switch method {
		case session.Elicit:
			when := c.matching(".message", params.Get("message"), varying, ".message == null and .messages == null")
			action, value := cmp.Or(pool.ActionOf(result.Raw), pool.Cancel), "true"
			if action == pool.Accept {
				value = flow.Literal(cmp.Or(result.Get("content").Raw, value))
			}
			answers = append(answers, wire.Object("when", wire.Quote(when), string(action), value))
		case session.Sample:
			const lastText = ".messages[-1].content.text"
			when := c.matching(lastText, params.Get("messages.@reverse.0.content.text"), varying, ".messages != null and ("+lastText+"? // null) == null")
			action, value := pool.Decline, "true"
			if result.Get("content").Exists() {
				action, value = "reply", flow.Literal(cmp.Or(result.Get("content.text").Raw, result.Raw))
			}
			answers = append(answers, wire.Object("when", wire.Quote(when), string(action), value))
		}
	}
	return answers
}

// conditions are those with a pattern that a step's answers have so far.
type conditions []condition

type condition struct {
	path    string
	pattern *regexp.Regexp
}

func (c condition) String() string { return c.path + " | test(" + wire.Quote(c.pattern.String()) + ")" }

// matching returns jq that is true of a question with this text at path, or textless if it has none.
func (c *conditions) matching(path string, text gjson.Result, varying func(text string) []span, textless string) string {
	if text.Type != gjson.String {
		return textless
	}
	// An earlier answer that fits would be given again, unless the two share a condition and so take turns.
	for _, earlier := range *c {
		if earlier.path == path && earlier.pattern.MatchString(text.Str) {
			return earlier.String()
		}
	}
	pattern := patternOf(text.Str, varying(text.Str))
	if pattern == nil {
		return path + " == " + wire.Quote(text.Str)
	}
	added := condition{path, pattern}
	*c = append(*c, added)
	return added.String()
}
