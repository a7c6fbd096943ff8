package inspect

import (
	"patchbay/backend/check"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/schema"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
)

// ResultProblems is what is wrong with the answer to a call of a tool.
type ResultProblems struct {
	Schema   []schema.Problem // how a successful result breaks the outputSchema that the tool now lists
	Warnings []check.Finding
}

// ResultProblems checks a call's answer. A call of anything but a tool has none.
func (i *Inspector) ResultProblems(id int64) (ResultProblems, error) {
	result, err := i.pool.Call(id)
	if err != nil || result.Method != wire.CallTool || result.Reply == nil {
		return ResultProblems{}, err
	}
	ref := i.servers.Named(result.Server)
	problems := ResultProblems{Warnings: i.ResultWarnings(ref, result)}
	list, err := i.pool.Catalog(ref, registry.Tool)
	if tool := list.Find(result.Name); tool != nil && result.Outcome == wire.OK {
		problems.Schema = schema.ValidateResult(tool.OutputSchema, result.Reply.Member("structuredContent").Raw)
	}
	return problems, err
}

// ResultWarnings returns what would hurt a model in a tool's answer. No warning quotes a secret.
func (i *Inspector) ResultWarnings(ref servers.Ref, result pool.Result) []check.Finding {
	if result.Reply == nil {
		return nil
	}
	masks := i.pool.Masks(ref)
	return check.Result(result.Name, result.Reply, masks.Masker(masks.Marks()(result.Name)).Mask)
}
