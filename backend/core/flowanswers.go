package core

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/flow"
	"patchbay/backend/session"
	"patchbay/backend/wire"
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
func answersIn(frames []wire.Frame) (answers []string) {
	var written conditions
	for _, asked := range exchangesIn(frames) {
		params, result := asked.question.Get("params"), asked.result
		switch asked.question.Get("method").Str {
		case session.Elicit:
			when := written.matching(".message", params.Get("message"), ".message == null and .messages == null")
			action, value := cmp.Or(result.Get("action").Str, Cancel), "true"
			if action == Accept {
				value = flow.Literal(cmp.Or(result.Get("content").Raw, value))
			}
			answers = append(answers, wire.Object("when", wire.Quote(when), action, value))
		case session.Sample:
			const lastText = ".messages[-1].content.text"
			when := written.matching(lastText, params.Get("messages.@reverse.0.content.text"), ".messages != null and ("+lastText+"? // null) == null")
			action, value := Decline, "true"
			if result.Get("content").Exists() {
				action, value = "reply", flow.Literal(cmp.Or(result.Get("content.text").Raw, result.Raw))
			}
			answers = append(answers, wire.Object("when", wire.Quote(when), action, value))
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
func (c *conditions) matching(path string, text gjson.Result, textless string) string {
	if text.Type != gjson.String {
		return textless
	}
	// An earlier answer that fits would be given again, unless the two share a condition and so take turns.
	for _, earlier := range *c {
		if earlier.path == path && earlier.pattern.MatchString(text.Str) {
			return earlier.String()
		}
	}
	pattern := patternOf(text.Str)
	if pattern == nil {
		return path + " == " + wire.Quote(text.Str)
	}
	added := condition{path, pattern}
	*c = append(*c, added)
	return added.String()
}

var (
	maskOrWord = regexp.MustCompile(wire.MaskPattern.String() + `|#?\w+(?:[:-]\w+)*`)
	// quantity matches 5000 and 20GB, which an answer may well depend on, but no hexadecimal id.
	quantity = regexp.MustCompile(`^\d{1,5}(?:[G-Zg-z][A-Za-z]{0,2})?$`)
)

// patternOf returns what matches a text whatever its ids, times and secrets; nil if it has none.
func patternOf(text string) *regexp.Regexp {
	pattern, at := "", 0
	for _, span := range maskOrWord.FindAllStringIndex(text, -1) {
		if wildcard := wildcardFor(text[span[0]:span[1]]); wildcard != "" {
			pattern += regexp.QuoteMeta(text[at:span[0]]) + wildcard
			at = span[1]
		}
	}
	if pattern == "" {
		return nil
	}
	// Only text that is not UTF-8 fails to compile, and that is then matched as it is.
	compiled, _ := regexp.Compile("^" + pattern + regexp.QuoteMeta(text[at:]) + "$")
	return compiled
}

// wildcardFor returns the pattern for a word that may differ in the next run, else "".
func wildcardFor(word string) string {
	const shortestID = 4
	switch {
	case wire.MaskPattern.MatchString(word):
		return `[\s\S]+`
	case !strings.ContainsAny(word, "0123456789"):
		return ""
	case word[0] == '#':
		return `#[\w:-]+`
	case len(word) >= shortestID && !quantity.MatchString(word):
		return `[\w:-]+`
	}
	return ""
}
