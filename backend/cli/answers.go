package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"patchbay/backend/core"
	"patchbay/backend/schema"
	"patchbay/backend/wire"
)

// answerer settles a server's questions from --answer, then from the terminal.
type answerer struct {
	notices  *notices
	prompter *prompter

	mu    sync.Mutex
	given []string
}

func (a *answerer) ask(ctx context.Context, question core.Question) (core.Answer, error) {
	if text, ok := a.next(); ok {
		return givenAnswer(question, text)
	}
	a.show(question)
	if a.prompter == nil {
		a.notices.warn("the question was cancelled: there is no terminal to ask at, and no --answer left")
		return core.Answer{Action: core.Cancel}, nil
	}
	ask := a.askForm
	if question.Kind == core.SamplingQuestion {
		ask = a.askReply
	}
	answer, err := ask(ctx, question)
	if errors.Is(err, io.EOF) {
		return core.Answer{Action: core.Cancel}, nil
	}
	if ctx.Err() != nil {
		a.notices.printf(dim, "The question is no longer open.")
	}
	return answer, err
}

func (a *answerer) next() (text string, ok bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if len(a.given) == 0 {
		return "", false
	}
	text, a.given = a.given[0], a.given[1:]
	return text, true
}

func (a *answerer) reportUnused() {
	if _, ok := a.next(); ok {
		a.notices.warn("an --answer was not used: the server asked fewer questions")
	}
}

func givenAnswer(question core.Question, text string) (core.Answer, error) {
	has := func(key string) bool {
		return wire.CheckJSON(text) == nil && gjson.Parse(text).IsObject() && gjson.Get(text, key).Exists()
	}
	if question.Kind == core.FormQuestion {
		if !has("action") {
			return core.Answer{}, fmt.Errorf(`%w: a form takes {"action":"accept","content":{...}}, {"action":"decline"} or {"action":"cancel"}`, errBadAnswer)
		}
		return core.Answer{Result: text}, nil
	}
	// A model's reply may itself be JSON, so only the protocol's own shapes are taken as such.
	if action := gjson.Get(text, "action").Str; has("role") && has("content") || has("action") && (action == core.Decline || action == core.Cancel) {
		return core.Answer{Result: text}, nil
	}
	return core.Answer{Action: core.Accept, Text: text}, nil
}

func (a *answerer) show(question core.Question) {
	if question.Kind == core.FormQuestion {
		a.notices.printf(bold, "%s asks: %s", words(question.Server), question.Message())
		return
	}
	a.notices.printf(bold, "%s asks for a model's reply:", words(question.Server))
	if system := question.SystemPrompt(); system != "" {
		a.notices.printf(plain, "system: %s", system)
	}
	for _, turn := range wire.Blocks(question.Params) {
		text, _ := blockText(turn)
		a.notices.printf(plain, "%s: %s", words(turn.Role), text)
	}
}

func (a *answerer) askReply(ctx context.Context, _ core.Question) (core.Answer, error) {
	text, err := a.prompter.line(ctx, "Reply (empty to decline): ")
	if text == "" {
		return core.Answer{Action: core.Decline}, err
	}
	return core.Answer{Action: core.Accept, Text: text}, err
}

func (a *answerer) askForm(ctx context.Context, question core.Question) (core.Answer, error) {
	prompt := "[a]nswer, [d]ecline or [c]ancel? "
	var invalid string // what was filled in last, when it does not fit the schema
	for {
		choice, err := a.prompter.line(ctx, prompt)
		if err != nil {
			return core.Answer{}, err
		}
		switch strings.ToLower(strings.TrimSpace(choice)) {
		case "d", core.Decline:
			return core.Answer{Action: core.Decline}, nil
		case "c", core.Cancel:
			return core.Answer{Action: core.Cancel}, nil
		case "s", "send":
			if invalid != "" {
				return core.Answer{Action: core.Accept, Content: invalid}, nil
			}
		case "a", "answer", core.Accept:
			content, err := a.prompter.fillForm(ctx, schema.Resolve(question.Schema()))
			if err != nil || a.notices.fits("answer", string(question.Schema()), content) {
				return core.Answer{Action: core.Accept, Content: content}, err
			}
			invalid, prompt = content, "[s]end it anyway, [a]nswer again, [d]ecline or [c]ancel? "
		}
	}
}
