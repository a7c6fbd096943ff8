package bridge

import (
	"encoding/base64"
	"hash/crc32"
	"strconv"

	"patchbay/backend/flow"
	"patchbay/backend/inspect"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/schema"
	"patchbay/backend/tokens"
	"patchbay/backend/viewer"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

const (
	longestLabel = 300
	longestText  = 64 << 10
)

// Catalog is the rows of a server's tree.
type Catalog struct {
	Entries  []Entry  `json:"entries"`
	Warnings []string `json:"warnings"`
	// ToolsIncomplete says that listing the tools failed, at its first page or a later one.
	ToolsIncomplete bool `json:"toolsIncomplete,omitempty"`
}

// Entry is one row of the tree.
type Entry struct {
	Kind        registry.Kind `json:"kind"`
	Name        string        `json:"name"`
	Label       string        `json:"label"`
	ReadOnly    bool          `json:"readOnly,omitempty"`
	Destructive bool          `json:"destructive,omitempty"`
	Flagged     bool          `json:"flagged,omitempty"`
	Rejected    bool          `json:"rejected,omitempty"`
}

// ToolNode is a tool as a node with inputs and outputs.
type ToolNode struct {
	Name        string        `json:"name"`
	Label       string        `json:"label"`
	Description string        `json:"description"`
	ReadOnly    bool          `json:"readOnly"`
	Destructive bool          `json:"destructive"`
	Inputs      []schema.Port `json:"inputs"`
	Outputs     []Output      `json:"outputs"`
}

// Output is a field of a tool's result, and how a flow reads it.
type Output struct {
	schema.Port
	Expression string `json:"expression"`
}

// Definition is all that a tab shows of an entry.
type Definition struct {
	Kind        registry.Kind `json:"kind"`
	Name        string        `json:"name"`
	Label       string        `json:"label"`
	Description string        `json:"description"`
	Hints       []string      `json:"hints"`
	Problems    []string      `json:"problems"`
	TaskSupport string        `json:"taskSupport"` // "optional", "required" or ""
	Rejected    bool          `json:"rejected"`    // only the composer can call it
	Shape       *schema.Shape `json:"shape" ts_type:"schema.Shape"`
	Source      viewer.Source `json:"source"`
}

// Subject names a schema: a definition's or, by its id, a question's or that of an app's tool.
type Subject struct {
	Server     string `json:"server"`
	Kind       string `json:"kind"`
	Name       string `json:"name"`
	QuestionID int64  `json:"questionId"`
	AppID      string `json:"appId,omitempty"`
}

// Catalog returns what a server lists; from the cache while it is disconnected.
func (a *API) Catalog(server string) (Catalog, error) {
	catalog := Catalog{Entries: []Entry{}, Warnings: []string{}}
	for _, kind := range registry.Kinds {
		list, err := a.core.Pool.Catalog(a.server(server), kind)
		if err != nil {
			return catalog, err
		}
		if kind == registry.Tool {
			catalog.ToolsIncomplete = list.Partial
		}
		catalog.Warnings = append(catalog.Warnings, list.Warnings...)
		catalog.Entries = append(catalog.Entries, xslices.Map(list.Definitions, func(d *registry.Definition) Entry {
			return Entry{
				Kind: kind, Name: d.Name, Label: wire.Clip(d.Label, longestLabel),
				ReadOnly: d.ReadOnly, Destructive: d.Destructive, Flagged: len(d.Problems) > 0, Rejected: d.Rejected,
			}
		})...)
	}
	return catalog, nil
}

// Freshen says that a connected server's list of a kind is being looked at, or with "" all of its lists.
// Those whose ttlMs has passed are fetched again.
func (a *API) Freshen(server, kind string) {
	kinds := xslices.Filter(registry.Kinds, func(listed registry.Kind) bool { return kind == "" || string(listed) == kind })
	a.core.Pool.Freshen(a.ctx, a.server(server), kinds...)
}

// Nodes returns the named tools that the server still lists.
func (a *API) Nodes(server string, names []string) ([]ToolNode, error) {
	list, err := a.core.Pool.Catalog(a.server(server), registry.Tool)
	nodes := []ToolNode{}
	for _, name := range names {
		if d := list.Find(name); d != nil {
			nodes = append(nodes, ToolNode{
				Name: d.Name, Label: wire.Clip(d.Label, longestLabel), Description: wire.Clip(d.Description, longestLabel),
				ReadOnly: d.ReadOnly, Destructive: d.Destructive, Inputs: ports(d.InputSchema),
				Outputs: xslices.Map(ports(d.OutputSchema), func(port schema.Port) Output { return Output{port, flow.FieldExpression(port.Name)} }),
			})
		}
	}
	return nodes, err
}

func ports(schemaText string) []schema.Port {
	return notNil(schema.Resolve([]byte(schemaText)).Ports())
}

// Definition returns one entry in full.
func (a *API) Definition(server, kind, name string) (Definition, error) {
	d, err := a.core.Pool.Definition(a.server(server), registry.Kind(kind), name)
	if err != nil {
		return Definition{}, err
	}
	return Definition{
		Kind: d.Kind, Name: d.Name, Label: wire.Clip(d.Label, longestLabel), Description: wire.Clip(d.Description, longestText),
		TaskSupport: d.TaskSupport, Rejected: d.Rejected,
		Hints: notNil(d.Hints), Problems: notNil(d.Problems), Shape: schema.Resolve([]byte(d.InputSchema)),
		Source: viewer.Source{Server: server, Kind: d.Kind, Name: name, Revision: checksum(d.Raw)},
	}, nil
}

func checksum(text string) string {
	return strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(text))), 36)
}

// Validate returns how JSON breaks the subject's schema.
func (a *API) Validate(subject Subject, text string) ([]schema.Problem, error) {
	raw, err := a.schemaOf(subject)
	if err != nil {
		return nil, err
	}
	return schema.Validate(raw, []byte(text)), nil
}

// Example returns JSON that satisfies the subject's schema, or comes closest.
func (a *API) Example(subject Subject) (string, error) {
	raw, err := a.schemaOf(subject)
	if err != nil {
		return "", err
	}
	return string(schema.Example(raw)), nil
}

func (a *API) schemaOf(subject Subject) ([]byte, error) {
	if subject.AppID != "" {
		return a.appToolSchema(subject.AppID, subject.Name)
	}
	if subject.QuestionID != 0 {
		question, err := a.core.Pool.Questions.Get(subject.QuestionID)
		if tool := question.Tools().Find(subject.Name); tool != nil {
			return []byte(tool.InputSchema), nil
		}
		return question.Schema(), err
	}
	d, err := a.core.Pool.Definition(a.server(subject.Server), registry.Kind(subject.Kind), subject.Name)
	if err != nil {
		return nil, err
	}
	return []byte(d.InputSchema), nil
}

// Draft returns the unsent arguments for an entry, or "".
func (a *API) Draft(server, kind, name string) (string, error) {
	return a.core.Drafts.Get(a.ctx, a.server(server), registry.Kind(kind), name)
}

// DraftKinds returns the kinds that a name has drafts stored under.
func (a *API) DraftKinds(server, name string) ([]string, error) {
	kinds, err := a.core.Drafts.Kinds(a.server(server), name)
	return notNil(xslices.Map(kinds, func(kind registry.Kind) string { return string(kind) })), err
}

// SaveDraft stores unsent arguments. generation is that of the server which they were typed for.
func (a *API) SaveDraft(server, generation, kind, name, text string) error {
	return a.core.Drafts.For(generation).Save(a.ctx, a.server(server), registry.Kind(kind), name, text)
}

// SealedDraft returns a sealed draft unopened, in base64, or "" for any other.
func (a *API) SealedDraft(server, kind, name string) (string, error) {
	sealed, err := a.core.Drafts.Sealed(a.server(server), registry.Kind(kind), name)
	return base64.StdEncoding.EncodeToString(sealed), err
}

// SaveSealedDraft stores what SealedDraft gave.
func (a *API) SaveSealedDraft(server, generation, kind, name, encoded string) error {
	sealed, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return err
	}
	return a.core.Drafts.For(generation).SaveSealed(a.server(server), registry.Kind(kind), name, sealed)
}

// Complete returns the server's suggestions for an argument of a prompt or a template.
func (a *API) Complete(request pool.Completion) ([]string, error) {
	values, err := a.core.Pool.Complete(a.ctx, a.server(request.Server), request)
	return notNil(values), err
}

// ResourceURI returns the URI that a read or a subscription would name.
func (a *API) ResourceURI(request pool.Request) (string, error) {
	return request.URI()
}

// Cost estimates the context that a server's tools take; from the cache while it is disconnected.
func (a *API) Cost(server string) (inspect.Cost, error) {
	return a.core.Inspect.Cost(a.ctx, a.server(server))
}

// ResultCost estimates the context that a call's reply takes.
func (a *API) ResultCost(callID int64) (tokens.Estimate, error) {
	return a.core.Inspect.ResultCost(callID)
}
