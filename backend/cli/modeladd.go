package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"patchbay/backend/core"
	"patchbay/backend/model"
	"patchbay/backend/models"
	"patchbay/backend/suggest"
	"patchbay/backend/textfile"
	"patchbay/backend/xslices"
)

type modelAddFlags struct {
	models.Edit
	replace bool
	noTry   bool
}

func newModelAddCommand(a *app) *cobra.Command {
	var f modelAddFlags
	cmd := &cobra.Command{
		Use:   "add NAME --api API [--url URL] [--id MODEL] [--api-key KEY]",
		Short: "Try a model, and save it",
		Long: `List an endpoint's models, ask one for a few words, and save it if it answers.
Without --id, the only model there is taken, or else their ids are printed.

--api openai is Chat Completions, which Ollama, llama.cpp, LM Studio, vLLM and
OpenRouter speak too. A key is sealed. One written as '${VAR}' is saved as that
reference, and read at each use.`,
		Example: `  patchbay model add local --api openai --url http://127.0.0.1:8080/v1
  patchbay model add qwen --api openai --url http://127.0.0.1:11434/v1 --id qwen3
  patchbay model add claude --api anthropic --id claude-sonnet-4-5 --api-key '${ANTHROPIC_API_KEY}'
  patchbay model add gemini --api gemini --id gemini-2.5-flash --api-key -`,
		Args:              operands(1, "NAME"),
		ValidArgsFunction: cobra.NoFileCompletions,
		PreRunE: func(cmd *cobra.Command, _ []string) error {
			if f.Model.API == "" {
				return usageError(cmd, errors.New("missing --api: openai, anthropic or gemini"))
			}
			if f.noTry && f.Model.ID == "" {
				return usageError(cmd, errors.New("--no-try contacts nothing, so it needs --id"))
			}
			return nil
		},
		RunE: a.onCore(func(ctx context.Context, c *core.Core, args []string) error {
			f.Model.Name = args[0]
			return a.addModel(ctx, c, f)
		}),
	}
	flags := cmd.Flags()
	addChoice(cmd, (*string)(&f.Model.API), "api", "the `API` that it speaks", xslices.Map(model.APIs, func(api model.API) string { return string(api) }))
	flags.Var((*filledFlag)(&f.Model.URL), "url", "the base `URL`, which for openai ends in /v1; the vendor's own by default")
	flags.Var((*filledFlag)(&f.Model.ID), "id", "the provider's name for the `MODEL`")
	flags.Var((*filledFlag)(&f.Model.Key), "api-key", "the `KEY`, a reference such as '${OPENAI_API_KEY}', or - for standard input")
	flags.BoolVar(&f.replace, "replace", false, "replace a saved model of this name, and its key")
	flags.BoolVar(&f.noTry, "no-try", false, "save it without contacting it")
	return cmd
}

func (a *app) addModel(ctx context.Context, c *core.Core, f modelAddFlags) error {
	saved, err := c.Models.All()
	if err != nil {
		return err
	}
	if slices.ContainsFunc(saved, func(m models.Model) bool { return m.Name == f.Model.Name }) {
		if !f.replace {
			return fmt.Errorf("a model called %q already exists. --replace takes its place", f.Model.Name)
		}
		f.PreviousName = f.Model.Name
	}
	if f.Model.Key == "-" {
		if f.Model.Key, err = a.readKey(ctx); err != nil {
			return fmt.Errorf("--api-key -: %w", err)
		}
	}
	if !f.noTry {
		if err := a.tryModel(ctx, c, &f.Edit); err != nil {
			return err
		}
	}
	if err := c.Models.Save(ctx, f.Edit); err != nil {
		return err
	}
	a.notices.printf(plain, "Saved. Try: patchbay ask demo 'Which green teas are there?' --model %s", f.Model.Name)
	return nil
}

func (a *app) readKey(ctx context.Context) (key string, err error) {
	if a.prompter != nil {
		key, err = a.prompter.hidden(ctx, "API key: ")
	} else {
		key, err = readFile(ctx, "-", a.in, textfile.Decode)
	}
	if err == nil && len(strings.Fields(key)) != 1 {
		err = errors.New("give the key and nothing else, on one line")
	}
	return key, err
}

// tryModel gives an edit its id if it has none, and has that model answer.
func (a *app) tryModel(ctx context.Context, c *core.Core, edit *models.Edit) error {
	// With an id, a list that cannot be had is no reason not to try: some gateways have none.
	ids, err := c.Models.Offered(ctx, *edit)
	switch id := edit.Model.ID; {
	case id != "":
		if len(ids) > 0 && !slices.Contains(ids, id) {
			a.notices.warn(fmt.Sprintf("the endpoint does not list %q%s", id, suggest.After(id, ids)))
		}
	case err != nil:
		return err
	case len(ids) == 0:
		return errors.New("the endpoint lists no model, so nothing was saved. Load one there, or name it with --id")
	default:
		for _, offered := range ids {
			a.out.text(escapeLine(offered))
		}
		if len(ids) > 1 {
			return fmt.Errorf("the endpoint has %d models, so nothing was saved. Choose one with --id", len(ids))
		}
		_ = a.out.flush() // keeps the order on a terminal; Main reports a failure
		edit.Model.ID = ids[0]
	}
	reply, err := c.Models.Try(ctx, *edit)
	if err != nil {
		if ctx.Err() == nil {
			a.notices.printf(plain, "Nothing was saved. --no-try saves a model that does not answer now.")
		}
		return err
	}
	a.notices.printf(plain, "%s answered in %s.", edit.Model.ID, millisecondsText(reply.Ms))
	return nil
}
