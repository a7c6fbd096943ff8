package cli

import (
	"context"
	"strings"

	"patchbay/backend/converse"
	"patchbay/backend/core"
	"patchbay/backend/model"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/schema"
	"patchbay/backend/wire"
)

func (n *notices) showConversation(question pool.Question) {
	if system := question.SystemPrompt(); system != "" {
		n.printf(plain, "system: %s", system)
	}
	for _, turn := range wire.Blocks(question.Params) {
		text, _ := blockText(turn)
		n.printf(plain, "%s: %s", words(turn.Role), text)
	}
	for _, tool := range question.Tools().Definitions {
		n.printf(dim, "tool %s: %s", words(tool.Name), firstLine(tool.Description, descriptionWidth))
	}
}

// samplingFlags say which model answers sampling, and whose word that takes.
type samplingFlags struct {
	model string
	// isForChat says that the model was named for something else, so its name alone is no consent.
	isForChat bool
	isAllowed bool // no one need be asked
}

// sampler is a model that is ready to answer.
type sampler struct {
	samplingFlags
	*converse.Sampler
}

// open returns nil if no model is named.
func (f samplingFlags) open(ctx context.Context, c *core.Core) (*sampler, error) {
	if f.model == "" {
		return nil, nil
	}
	endpoint, err := c.Models.Open(ctx, f.model)
	if err != nil {
		return nil, err
	}
	return &sampler{f, c.Converse.Sampler(endpoint)}, nil
}

// askModel passes a request that has been shown on to the model, if the user agrees.
func (a *answerer) askModel(ctx context.Context, question pool.Question) (pool.Answer, error) {
	if a.prompter == nil && a.sampler.isForChat && !a.sampler.isAllowed {
		a.notices.warn("the request was declined: there is no terminal to ask at. --allow-sampling has the model answer it")
		return pool.Answer{Action: pool.Decline}, nil
	}
	for isAgreed := a.sampler.isAllowed || a.prompter == nil; !isAgreed; {
		choice, err := a.prompter.line(ctx, "[a]sk "+a.sampler.model+", [r]eply yourself or [d]ecline? ")
		if err != nil {
			return pool.Answer{}, err
		}
		switch strings.ToLower(strings.TrimSpace(choice)) {
		case "a", "ask":
			isAgreed = true
		case "r", "reply":
			return a.askReply(ctx, question)
		case "d", "decline":
			return pool.Answer{Action: pool.Decline}, nil
		}
	}
	sample, err := a.sampler.Answer(ctx, question, a.notices.showWaiting)
	if err == nil {
		a.notices.showSample(a.sampler.model, sample)
	}
	return sample.Answer, err
}

func (n *notices) showSample(name string, sample converse.Sample) {
	if sample.Answer.Text != "" {
		n.printf(plain, "%s: %s", name, sample.Answer.Text)
	}
	for _, use := range sample.Answer.ToolUses {
		n.printf(plain, "%s calls %s %s", name, words(use.Name), use.Input)
	}
	if sample.Ending == model.CutOff {
		n.warn("the model's reply was cut off at the limit of tokens")
	}
	n.printf(dim, "%s, %s", usageText(sample.Usage), millisecondsText(sample.Ms))
}

// askReply lets a person play the model.
func (a *answerer) askReply(ctx context.Context, question pool.Question) (pool.Answer, error) {
	uses, err := a.askToolUses(ctx, question.Tools())
	if err != nil {
		return pool.Answer{}, err
	}
	prompt := "Reply (empty to decline): "
	if len(uses) > 0 {
		prompt = "Reply (optional): "
	}
	text, err := a.askReplyText(ctx, prompt)
	if text == "" && len(uses) == 0 {
		return pool.Answer{Action: pool.Decline}, err
	}
	return pool.Answer{Action: pool.Accept, Text: text, ToolUses: uses}, err
}

// askReplyText has a paste confirmed, since a terminal cannot erase what it has handed over.
func (a *answerer) askReplyText(ctx context.Context, prompt string) (string, error) {
	text, err := a.prompter.text(ctx, prompt)
	for err == nil && strings.Contains(text, "\n") {
		var choice string
		choice, err = a.prompter.line(ctx, "[s]end these lines, or [r]eply again? ")
		switch strings.ToLower(strings.TrimSpace(choice)) {
		case "s", "send":
			return text, err
		case "r", "reply":
			return a.askReplyText(ctx, prompt)
		}
	}
	return text, err
}

func (a *answerer) askToolUses(ctx context.Context, tools *registry.List) (uses []pool.ToolUse, err error) {
	for len(tools.Definitions) > 0 {
		name, err := a.prompter.line(ctx, "Tool to call (empty for no more): ")
		if name = strings.TrimSpace(name); err != nil || name == "" {
			return uses, err
		}
		tool := tools.Find(name)
		if tool == nil {
			a.notices.printf(yellow, "The server offers no tool called %q.", name)
			continue
		}
		input, err := a.prompter.fillForm(ctx, schema.Resolve([]byte(tool.InputSchema)))
		if err != nil {
			return nil, err
		}
		a.notices.fits("input", tool.InputSchema, input)
		uses = append(uses, pool.ToolUse{Name: name, Input: input})
	}
	return nil, nil
}
