package pool

import (
	"cmp"
	"crypto/rand"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/reject"
	"patchbay/backend/schema"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

// Action is a way to settle a question.
type Action string

// The actions.
const (
	Accept  Action = "accept"
	Decline Action = "decline"
	Cancel  Action = "cancel"
)

// ActionOf returns that of the protocol's own result object.
func ActionOf(result string) Action { return Action(gjson.Get(result, "action").Str) }

// Answer is what a person says to a question.
type Answer struct {
	Action   Action    `json:"action"`
	Content  string    `json:"content"`            // JSON, for a form
	Text     string    `json:"text"`               // the model's reply, for sampling
	ToolUses []ToolUse `json:"toolUses,omitempty"` // and the tools that the model calls
	// Model and StopReason are those of a reply that a real model wrote.
	Model      string `json:"model,omitempty"`
	StopReason string `json:"stopReason,omitempty"`
	// Result is the protocol's own result object, in place of all the above.
	// No form was shown for it, so defaults fill the fields that it leaves out.
	Result string `json:"result,omitempty"`
}

// ToolUse is a call that the model makes in a sampling reply.
type ToolUse struct {
	Name  string `json:"name"`
	Input string `json:"input"` // JSON
}

// typedModel names the author of a sampling reply that a person typed.
const typedModel = "patchbay-typed"

func (q *asked) encode(answer Answer) (session.Answer, error) {
	method := session.Elicit
	if q.Kind == SamplingQuestion {
		method = session.Sample
	}
	result := answer.Result
	if action := ActionOf(result); q.Kind == SamplingQuestion && (action == Decline || action == Cancel) {
		answer, result = Answer{Action: action}, ""
	}
	switch {
	case result != "":
	case answer.Action == Decline || answer.Action == Cancel:
		return session.Dismissal(method, string(answer.Action)), nil
	case answer.Action != Accept:
		return session.Answer{}, reject.Invalid("an answer accepts, declines or cancels; %q is none of these", answer.Action)
	case q.Kind == SamplingQuestion:
		var err error
		if result, err = modelReply(answer); err != nil {
			return session.Answer{}, err
		}
	case q.Kind == URLQuestion:
		result = `{"action":"accept"}`
	default:
		content := cmp.Or(strings.TrimSpace(answer.Content), "{}")
		if err := wire.CheckJSON(content); err != nil {
			return session.Answer{}, reject.Invalid("the answer is %w", err)
		}
		result = wire.Object("action", `"accept"`, "content", content)
	}
	if err := wire.CheckJSON(result); err != nil {
		return session.Answer{}, reject.Invalid("the answer is %w", err)
	}
	if q.Kind == FormQuestion {
		if answer.Result != "" && ActionOf(result) == Accept {
			result = withDefaults(result, q.Schema())
		}
		q.masks.DeclareAnswer(gjson.Get(result, "content").Raw, string(q.Schema()))
	}
	return session.Answer{Result: wire.OneLine(result)}, nil
}

func modelReply(answer Answer) (string, error) {
	content, stopReason := wire.Object("type", `"text"`, "text", wire.Quote(answer.Text)), "endTurn"
	if len(answer.ToolUses) > 0 {
		var blocks []string
		if answer.Text != "" {
			blocks = append(blocks, content)
		}
		for _, use := range answer.ToolUses {
			input := cmp.Or(strings.TrimSpace(use.Input), "{}")
			if err := wire.CheckJSON(input); err != nil {
				return "", reject.Invalid("the input for %s is %w", use.Name, err)
			}
			blocks = append(blocks, wire.Object("type", `"tool_use"`, "id", wire.Quote("call_"+rand.Text()[:10]), "name", wire.Quote(use.Name), "input", input))
		}
		content, stopReason = wire.Array(blocks), "toolUse"
	}
	return wire.Object(
		"role", `"assistant"`, "content", content,
		"model", wire.Quote(cmp.Or(answer.Model, typedModel)), "stopReason", wire.Quote(cmp.Or(answer.StopReason, stopReason)),
	), nil
}

func withDefaults(result string, form []byte) string {
	content := cmp.Or(gjson.Get(result, "content").Raw, "{}")
	for name, value := range gjson.ParseBytes(schema.Resolve(form).Defaults()).ForEach {
		content = wire.SetIfAbsent(content, name.Str, value.Raw)
	}
	return wire.Set(result, "content", content)
}
