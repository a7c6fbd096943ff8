package inspect

import (
	"cmp"
	"context"
	"slices"

	"patchbay/backend/memo"
	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/tokens"
	"patchbay/backend/wire"
)

// Cost estimates the context that a list of tools takes.
type Cost struct {
	Tokenizer string     `json:"tokenizer"`
	Total     int        `json:"total"`
	Tools     []ToolCost `json:"tools"`             // the dearest first
	AppOnly   int        `json:"appOnly,omitempty"` // how many tools are left out, because no model sees them
}

// ToolCost counts what a host shows a model: the name, description and input schema.
type ToolCost struct {
	Name        string `json:"name"`
	Tokens      int    `json:"tokens"`
	Description int    `json:"description"`
	Schema      int    `json:"schema"`
}

// CostOf estimates the cost of a list of tools.
func CostOf(ctx context.Context, list *registry.List) (Cost, error) {
	shown := list.ForModel()
	cost := Cost{Tokenizer: tokens.Tokenizer, Tools: make([]ToolCost, len(shown)), AppOnly: len(list.Definitions) - len(shown)}
	for at, d := range shown {
		if err := ctx.Err(); err != nil {
			return Cost{}, err
		}
		tool := ToolCost{Name: d.Name, Description: tokens.Count(d.Description), Schema: tokens.CountJSON(d.InputSchema)}
		tool.Tokens = tokens.Count(wire.Object("name", wire.Quote(d.Name), "description", `""`, "inputSchema", " ")) + tool.Description + tool.Schema
		cost.Tools[at] = tool
		cost.Total += tool.Tokens
	}
	slices.SortStableFunc(cost.Tools, func(a, b ToolCost) int { return cmp.Compare(b.Tokens, a.Tokens) })
	return cost, nil
}

// Cost is CostOf for a server's Catalog, counted once for each list.
func (i *Inspector) Cost(ctx context.Context, ref servers.Ref) (Cost, error) {
	list, err := i.pool.Catalog(ref, registry.Tool)
	if err != nil {
		return Cost{}, err
	}
	type costKey *registry.List
	return memo.Get(i.data.Memo, costKey(list), func() (Cost, int, error) {
		cost, err := CostOf(ctx, list)
		return cost, 0, err
	})
}

// ResultCost estimates the cost of a call's reply, once for all who ask.
func (i *Inspector) ResultCost(callID int64) (tokens.Estimate, error) {
	type costKey int64
	return memo.Get(i.data.Memo, costKey(callID), func() (tokens.Estimate, int, error) {
		result, err := i.pool.Call(callID)
		if err != nil || result.Reply == nil {
			return tokens.Estimate{}, 0, cmp.Or(err, reject.NotFound("call %d has no reply", callID))
		}
		return tokens.Result(result.Reply), 0, nil
	})
}
