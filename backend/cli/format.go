package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"patchbay/backend/jq"
)

// format is the pair of flags that ask for JSON in place of text.
type format struct {
	asJSON bool
	filter filterFlag
}

func (f *format) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print JSON")
	cmd.Flags().Var(&f.filter, "jq", "filter the JSON through a jq `EXPR`; strings print without quotes")
}

func (f *format) wanted() bool { return f.asJSON || f.filter != "" }

func (f *format) print(ctx context.Context, out *output, body string) error {
	if f.filter == "" {
		out.json(body)
		return nil
	}
	values, err := jq.Print(ctx, string(f.filter), body)
	if err != nil {
		return fmt.Errorf("--jq: %w", err)
	}
	for _, value := range values {
		if value.IsString {
			out.line(value.Text)
		} else {
			out.json(value.Text)
		}
	}
	return nil
}

// filterFlag is checked as it is parsed, so that a typo never costs a tool call.
type filterFlag string

func (f *filterFlag) String() string { return string(*f) }
func (f *filterFlag) Type() string   { return "string" }

func (f *filterFlag) Set(expr string) error {
	*f = filterFlag(expr)
	return jq.Check(expr)
}
