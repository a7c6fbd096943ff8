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
	filter string
}

func (f *format) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "print JSON")
	cmd.Flags().Func("jq", "filter the JSON through a jq `EXPR`; strings print without quotes", f.setFilter)
}

func (f *format) wanted() bool { return f.asJSON || f.filter != "" }

func (f *format) print(ctx context.Context, out *output, body string) error {
	if f.filter == "" {
		out.json(body)
		return nil
	}
	values, err := jq.Print(ctx, f.filter, body)
	if err != nil {
		return fmt.Errorf("--jq: %w", err)
	}
	out.answered = true
	for _, value := range values {
		if value.IsString {
			out.line(value.Text)
		} else {
			out.json(value.Text)
		}
	}
	return nil
}

// setFilter checks the expression as the flag is parsed, so that a typo never costs a tool call.
func (f *format) setFilter(expr string) error {
	f.filter = expr
	return jq.Check(expr)
}
