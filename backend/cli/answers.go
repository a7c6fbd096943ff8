package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"patchbay/backend/pool"
	"patchbay/backend/schema"
	"patchbay/backend/wire"
)

// answerer settles a server's questions from --answer, then from the terminal.
type answerer struct {
	notices  *notices
	prompter *prompter
	sampler  *sampler // nil unless a model may answer

	mu    sync.Mutex
	given []string
}

func (a *answerer) ask(ctx context.Context, question pool.Question) (pool.Answer, error) {
	text, given := a.next()
	if !given && a.prompter != nil {
		a.prompter.discardTyped()
	}
	// Whoever accepts a URL in advance still needs to see where to go.
	if !given || question.Kind == pool.URLQuestion {
		a.show(question)
	}
	if given {
		return givenAnswer(question, text)
	}
	ask := a.askForm
	switch {
	case question.Kind == pool.SamplingQuestion && a.sampler != nil:
		ask = a.askModel
	case a.prompter == nil:
		a.notices.warn("the question was cancelled: there is no terminal to ask at, and no --answer left")
		return pool.Answer{Action: pool.Cancel}, nil
	case question.Kind == pool.SamplingQuestion:
		ask = a.askReply
	case question.Kind == pool.URLQuestion:
		ask = a.askVisit
	}
	answer, err := ask(ctx, question)
	if errors.Is(err, io.EOF) {
		return pool.Answer{Action: pool.Cancel}, nil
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

func givenAnswer(question pool.Question, text string) (pool.Answer, error) {
	has := func(key string) bool {
		return wire.CheckJSON(text) == nil && gjson.Parse(text).IsObject() && gjson.Get(text, key).Exists()
	}
	if question.Kind != pool.SamplingQuestion {
		if !has("action") {
			return pool.Answer{}, fmt.Errorf(`%w: give {"action":"accept"}, with "content":{...} for a form, {"action":"decline"} or {"action":"cancel"}`, errBadAnswer)
		}
		return pool.Answer{Result: text}, nil
	}
	// A model's reply may itself be JSON, so only the protocol's own shapes are taken as such.
	if action := pool.ActionOf(text); has("role") && has("content") || has("action") && (action == pool.Decline || action == pool.Cancel) {
		return pool.Answer{Result: text}, nil
	}
	return pool.Answer{Action: pool.Accept, Text: text}, nil
}

func (a *answerer) show(question pool.Question) {
	server := words(question.Server)
	switch question.Kind {
	case pool.SamplingQuestion:
		a.notices.printf(bold, "%s asks for a model's reply:", server)
		a.notices.showConversation(question)
	case pool.URLQuestion:
		a.notices.printf(bold, "%s asks you to visit a page: %s", server, question.Message())
		a.notices.showLink(question.Link())
	default:
		a.notices.printf(bold, "%s asks: %s", server, question.Message())
	}
}

func (a *answerer) askForm(ctx context.Context, question pool.Question) (pool.Answer, error) {
	prompt := "[a]nswer, [d]ecline or [c]ancel? "
	var invalid string // what was filled in last, when it does not fit the schema
	for {
		choice, err := a.prompter.line(ctx, prompt)
		if err != nil {
			return pool.Answer{}, err
		}
		switch strings.ToLower(strings.TrimSpace(choice)) {
		case "d", "decline":
			return pool.Answer{Action: pool.Decline}, nil
		case "c", "cancel":
			return pool.Answer{Action: pool.Cancel}, nil
		case "s", "send":
			if invalid != "" {
				return pool.Answer{Action: pool.Accept, Content: invalid}, nil
			}
		case "a", "answer", "accept":
			shape := schema.Resolve(question.Schema())
			content, err := a.prompter.fillForm(ctx, shape)
			if err != nil || a.notices.fits("answer", string(question.Schema()), content) && a.notices.filledIn(shape, content) {
				return pool.Answer{Action: pool.Accept, Content: content}, err
			}
			invalid, prompt = content, "[s]end it anyway, [a]nswer again, [d]ecline or [c]ancel? "
		}
	}
}
