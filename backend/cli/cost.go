package cli

import (
	"context"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"patchbay/backend/inspect"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/tokens"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

const barWidth = 24

// printCost prints an estimate of the context that each tool takes.
func (a *app) printCost(ctx context.Context, tools []*registry.Definition, as format) error {
	cost, err := inspect.CostOf(ctx, &registry.List{Definitions: tools})
	if err != nil {
		return err
	}
	if as.wanted() {
		body, _ := json.Marshal(cost) // strings and numbers always encode
		return as.print(ctx, a.out, wire.Object("estimate", string(body)))
	}
	a.out.table([]string{"NAME", "TOKENS", "DESCRIPTION", "SCHEMA"}, xslices.Map(cost.Tools, func(tool inspect.ToolCost) []string {
		row := []string{tool.Name, strconv.Itoa(tool.Tokens), strconv.Itoa(tool.Description), strconv.Itoa(tool.Schema)}
		if a.out.terminal {
			row = append(row, strings.Repeat("▇", max(1, barWidth*tool.Tokens/cost.Tools[0].Tokens)))
		}
		return row
	}))
	_ = a.out.flush() // keeps the order on a terminal; Main reports a failure
	total := estimated(cost.Total) + " for " + english.Plural(len(cost.Tools), "tool", "")
	if cost.AppOnly > 0 {
		total += ", not counting " + strconv.Itoa(cost.AppOnly) + " that only an app sees"
	}
	a.notices.printf(plain, "%s", total)
	return nil
}

// noteCost follows a result with an estimate of the context that it takes.
func (a *app) noteCost(result pool.Result, as format) {
	if result.Reply == nil {
		return
	}
	_ = a.out.flush() // the result does not wait for the count; Main reports a failure
	switch estimate := tokens.Result(result.Reply); {
	case as.wanted():
		a.notices.printf(plain, `{"estimate":{"tokenizer":%q,"tokens":%d,"uncounted":%d}}`, tokens.Tokenizer, estimate.Tokens, estimate.Uncounted)
	case estimate.Uncounted > 0:
		a.notices.printf(plain, "%s, not counting %s", estimated(estimate.Tokens), english.Plural(estimate.Uncounted, "image, sound or file", "images, sounds or files"))
	default:
		a.notices.printf(plain, "%s", estimated(estimate.Tokens))
	}
}

func estimated(count int) string {
	return "An estimated " + humanize.Comma(int64(count)) + " " + english.PluralWord(count, "token", "") + " (" + tokens.Tokenizer + ")"
}
