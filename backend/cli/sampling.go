package cli

import (
	"context"
	"strings"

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
