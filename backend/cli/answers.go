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
	text, given := a.next()
	if !given && a.prompter != nil {
		a.prompter.discardTyped()
	}
	// Whoever accepts a URL in advance still needs to see where to go.
	if !given || question.Kind == core.URLQuestion {
		a.show(question)
	}
	if given {
		return givenAnswer(question, text)
	}
	if a.prompter == nil {
		a.notices.warn("the question was cancelled: there is no terminal to ask at, and no --answer left")
		return core.Answer{Action: core.Cancel}, nil
	}
	ask := a.askForm
	switch question.Kind {
	case core.SamplingQuestion:
		ask = a.askReply
	case core.URLQuestion:
		ask = a.askVisit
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
	if question.Kind != core.SamplingQuestion {
		if !has("action") {
			return core.Answer{}, fmt.Errorf(`%w: give {"action":"accept"}, with "content":{...} for a form, {"action":"decline"} or {"action":"cancel"}`, errBadAnswer)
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
	server := words(question.Server)
	switch question.Kind {
	case core.SamplingQuestion:
		a.notices.printf(bold, "%s asks for a model's reply:", server)
		a.notices.showConversation(question)
	case core.URLQuestion:
		a.notices.printf(bold, "%s asks you to visit a page: %s", server, question.Message())
		a.notices.showLink(question.Link())
	default:
		a.notices.printf(bold, "%s asks: %s", server, question.Message())
	}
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
			shape := schema.Resolve(question.Schema())
			content, err := a.prompter.fillForm(ctx, shape)
			if err != nil || a.notices.fits("answer", string(question.Schema()), content) && a.notices.filledIn(shape, content) {
				return core.Answer{Action: core.Accept, Content: content}, err
			}
			invalid, prompt = content, "[s]end it anyway, [a]nswer again, [d]ecline or [c]ancel? "
		}
	}
}
