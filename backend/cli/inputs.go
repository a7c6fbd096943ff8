package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"patchbay/backend/config"
	"patchbay/backend/core"
	"patchbay/backend/roster"
	"patchbay/backend/servers"
	"patchbay/backend/xslices"
)

// inputFlags fill the gaps in a definition.
type inputFlags []string

func (f *inputFlags) register(cmd *cobra.Command) {
	cmd.Flags().Var((*listFlag)((*[]string)(f)), "input", "fill ${input:NAME} or a placeholder such as <NAME>, as `NAME=VALUE`; repeatable")
}

func (f *inputFlags) parse() ([]config.Input, error) {
	pairs, err := parsePairs(*f, "=")
	if err != nil {
		return nil, fmt.Errorf("--input takes NAME=VALUE: %w", err)
	}
	return xslices.Map(pairs, func(pair config.Pair) config.Input { return config.Input{Name: pair.Name, Value: pair.Value} }), nil
}

// askInputs has a person fill a server's gaps. What stays empty is for connecting to report.
func (a *app) askInputs(ctx context.Context, c *core.Core, server servers.Ref) (servers.Ref, error) {
	if a.prompter == nil {
		return server, nil
	}
	server, notice, err := c.Roster.FillInputs(ctx, server, func(gap roster.Gap) (string, error) { return a.askInput(ctx, gap) })
	if notice != "" {
		a.notices.warn(notice)
	}
	return server, err
}

func (a *app) askInput(ctx context.Context, gap roster.Gap) (string, error) {
	input := gap.Input
	if input.Description != "" {
		a.notices.printf(dim, "%s", input.Description)
	}
	if len(input.Choices) > 0 {
		a.notices.printf(dim, "One of: %s", strings.Join(input.Choices, ", "))
	}
	if len(gap.SharedWith) > 0 {
		a.notices.printf(dim, "Also for %s.", strings.Join(gap.SharedWith, ", "))
	}
	prompt := input.Name
	if input.Value != "" {
		prompt += " [" + input.Value + "]"
	} else if input.Optional {
		prompt += " (optional)"
	}
	read := a.prompter.line
	if gap.Secret {
		read = a.prompter.hidden
	}
	for {
		value, err := read(ctx, escapeLine(prompt)+": ")
		refusal := input.Check(value)
		if err != nil || refusal == nil {
			return value, err
		}
		a.notices.warn(refusal.Error())
	}
}
