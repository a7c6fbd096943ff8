package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"patchbay/backend/config"
	"patchbay/backend/core"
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
	server, notice, err := c.Roster.FillInputs(ctx, server, func(input config.Input, secret bool) (string, error) {
		if input.Description != "" {
			a.notices.printf(dim, "%s", input.Description)
		}
		read := a.prompter.line
		if secret {
			read = a.prompter.hidden
		}
		value, err := read(ctx, input.Name+": ")
		if errors.Is(err, io.EOF) {
			return "", nil
		}
		return value, err
	})
	if notice != "" {
		a.notices.warn(notice)
	}
	return server, err
}
