package flowedit

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/flow"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// Eval is a prompt, and what a model has made of it.
type Eval struct {
	Server string      `json:"server"` // its label
	Prompt string      `json:"prompt"`
	System string      `json:"system,omitempty"`
	Tools  []string    `json:"tools,omitempty"` // those that the model was shown, unless that was all
	Calls  []ModelCall `json:"calls,omitempty"`
	Drafts []Draft     `json:"drafts,omitempty"`
}

// ModelCall is a call that a model has asked for.
type ModelCall struct {
	Place     int    `json:"place"` // among the calls of its prompt, from 0
	Tool      string `json:"tool"`
	Arguments string `json:"arguments"`
	CallID    int64  `json:"callId,omitempty"` // in the history, if it was made
	// IsApproved is for a tool that is not read-only, and that the user has let run.
	IsApproved bool `json:"isApproved,omitempty"`
}

// AskOf returns a chat's prompt as its step shows it.
func (d *Desk) AskOf(chat Eval) string {
	masks := d.pool.Masks(d.servers.Named(chat.Server)).Loose().With(d.servers.RecallAtHand())
	return strings.TrimSpace(gjson.Parse(literalText(masks.Mask(chat.Prompt))).Str)
}

func literalText(text string) string { return flow.Literal(wire.Quote(text)) }

// AnswersOf returns the answers that were given during a chat's calls, as its step has them.
// leftOut says that a question has none, because it was answered in two ways.
func (d *Desk) AnswersOf(chat Eval) (answers []string, leftOut bool, err error) {
	var calls [][]*exchange
	for _, call := range xslices.Filter(chat.Calls, func(call ModelCall) bool { return call.CallID != 0 }) {
		frames, err := d.data.Store.Frames.OfCall(call.CallID)
		if err != nil {
			return nil, false, err
		}
		calls = append(calls, exchangesIn(frames))
	}
	if answers, leftOut = answersAcross(calls, false); leftOut {
		answers, leftOut = answersAcross(calls, true) // an id may be what tells them apart
	}
	return answers, leftOut, nil
}

// addEval appends a step that expects a prompt to lead to the same first call again.
func (e editor) addEval(chat Eval) (id string, err error) {
	if strings.TrimSpace(chat.Prompt) == "" {
		return "", errors.New("an eval needs a prompt")
	}
	server, err := e.serverFor(chat.Server)
	if err != nil {
		return "", err
	}
	name, expectation := "no_tool", flow.NoCallExpectation
	if len(chat.Calls) > 0 {
		name, expectation = chat.Calls[0].Tool, flow.ToolExpectation(0, chat.Calls[0].Tool)
	}
	masks := e.desk.pool.Masks(e.desk.servers.Named(chat.Server)).Loose().With(e.recalled())
	id = e.AddEval(server, "ask_"+masks.Mask(name))
	// A secret stays the mask that the model saw. A variable would have to be given in each run, only to be masked again.
	e.Set(id, "ask", literalText(masks.Mask(chat.Prompt)))
	if strings.TrimSpace(chat.System) != "" {
		e.Set(id, "system", literalText(masks.Mask(chat.System)))
	}
	approved := xslices.Filter(chat.Calls, func(call ModelCall) bool { return call.IsApproved })
	allowed := xslices.Unique(xslices.Map(approved, func(call ModelCall) string { return call.Tool }))
	for key, names := range map[string][]string{"tools": chat.Tools, "allow": allowed} {
		list := wire.Array(xslices.Map(names, func(name string) string { return wire.Quote(flow.GlobOf(name)) }))
		if e.addsSecret(id, list, "") {
			return "", errSecret
		}
		if len(names) > 0 {
			e.Set(id, key, list)
		}
	}
	answers, _, err := e.desk.AnswersOf(chat)
	if err != nil {
		return "", err
	}
	if len(answers) > 0 {
		e.setHidden(id, "answers", wire.Array(answers))
	}
	if err := e.expect(id, "", expectation); err != nil || len(chat.Calls) == 0 {
		return id, err
	}
	first := chat.Calls[0]
	first.Place = 0
	for name := range gjson.Parse(first.Arguments).ForEach {
		_ = e.expectArgument(id, "", first, name.Str) // one that is secret or long is left out
	}
	return id, nil
}

// expectCall expects a model's call to be of its tool, and to have the argument that the edit names, if it names one.
func (e editor) expectCall(step string, edit Edit) error {
	if edit.Call == nil || edit.Call.Place < 0 {
		return errors.New("there is no call to expect")
	}
	err := e.expect(step, edit.Case, flow.ToolExpectation(edit.Call.Place, edit.Call.Tool))
	if err != nil || edit.Key == "" {
		return err
	}
	return e.expectArgument(step, edit.Case, *edit.Call, edit.Key)
}

func (e editor) expectArgument(step, caseID string, call ModelCall, name string) error {
	value := gjson.Parse(call.Arguments).Map()[name]
	if wire.CheckJSON(call.Arguments) != nil || !value.Exists() {
		return fmt.Errorf("the call has no argument %q", name)
	}
	// In jq the value is not under its name, by which alone a short secret is known.
	member := wire.Object(name, value.Raw)
	if _, masker := e.maskerForTool(step, call.Tool, member); masker.Holds(member) {
		return errSecret
	}
	expression := flow.ArgumentExpectation(call.Place, name, value)
	if expression == "" {
		return fmt.Errorf("%s is too long to be written into a flow", name)
	}
	return e.expect(step, caseID, expression)
}

// adjustCase gives one of a row's settings a value. Its text cannot have a secret, since no variable is made for it.
func (e editor) adjustCase(step, caseID string, setting flow.Setting, text string) error {
	value, err := setting.JSON(text)
	if setting == flow.FirstChoiceSetting && strings.TrimSpace(text) == "false" {
		value = "false" // in place of its step's true
	}
	if err == nil && e.addsSecret(step, text, e.Value(step, "cases")) {
		err = errSecret
	}
	if err == nil {
		e.SetOfCase(step, caseID, string(setting), value)
	}
	return err
}

// addDrafts appends a step with a row for each prompt. It judges first choices, so that what a model has written runs no tool.
func (e editor) addDrafts(server string, drafts []Draft) (id string, err error) {
	if len(drafts) == 0 {
		return "", errors.New("there is no draft to add")
	}
	id = e.AddEval(server, "drafted")
	rows := xslices.Map(drafts, func(draft Draft) string {
		return wire.Object(
			"id", wire.Quote(draft.Tool), "ask", literalText(draft.Prompt), "writtenBy", `"model"`,
			"expect", wire.Array([]string{wire.Quote(flow.ToolExpectation(0, draft.Tool))}))
	})
	if e.addsSecret(id, wire.Array(rows), "") {
		return "", errSecret
	}
	e.Set(id, "firstChoice", "true")
	e.Set(id, "cases", wire.Array(rows))
	return id, nil
}

func (e editor) addDraftsOf(drafted Eval) (string, error) {
	server, err := e.serverFor(drafted.Server)
	if err != nil {
		return "", err
	}
	return e.addDrafts(server, drafted.Drafts)
}
