package bridge

import (
	"strconv"
	"strings"

	"patchbay/backend/check"
	"patchbay/backend/inspect"
	"patchbay/backend/registry"
	"patchbay/backend/schema"
	"patchbay/backend/viewer"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// ProblemCounts is how many errors and warnings a server has.
type ProblemCounts struct {
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
}

// ProblemGroup is the findings of one rule, which share its reason and fix.
type ProblemGroup struct {
	Level    check.Level  `json:"level"`
	Rule     string       `json:"rule"`
	Reason   string       `json:"reason"`
	Fix      string       `json:"fix"`
	Findings []ProblemRow `json:"findings"`
}

// Trace is where a fault can be seen.
type Trace string

const (
	noTrace        Trace = ""
	inDefinition   Trace = "definition"
	inEntries      Trace = "entries"
	inFrame        Trace = "frame"
	inInstructions Trace = "instructions"
	inCost         Trace = "cost"
)

// ProblemRow is a finding without what its group says.
type ProblemRow struct {
	Kind    string         `json:"kind" ts_type:"registry.Kind | 'frame' | 'server'"`
	Subject string         `json:"subject"`
	Message string         `json:"message"`
	Opens   Trace          `json:"opens"`
	FrameAt int64          `json:"frameAt,omitempty"` // in Unix microseconds
	Entries *viewer.Source `json:"entries,omitempty"` // those at fault, where no name leads to them
}

func problemRow(server string, lists map[registry.Kind]*registry.List, finding check.Finding) ProblemRow {
	row := ProblemRow{Opens: noTrace, Kind: finding.Kind, Subject: finding.Subject, Message: finding.Message}
	switch list := lists[finding.List]; {
	case !finding.FrameAt.IsZero():
		row.Opens, row.FrameAt = inFrame, finding.FrameAt.UnixMicro()
	case finding.OfInstructions():
		row.Opens = inInstructions
	case finding.OfToolCount():
		row.Opens = inCost
	case list == nil || finding.Positions[len(finding.Positions)-1] >= len(list.Definitions):
		// It is of no entry, or of a list that has just changed and will be checked again.
	case len(finding.Positions) == 1 && list.Find(finding.Subject) == list.Definitions[finding.Positions[0]]:
		row.Opens = inDefinition
	default:
		row.Opens, row.Entries = inEntries, entriesAt(server, list, finding.Positions)
	}
	return row
}

// entriesAt names one entry of a list, or an array of several.
func entriesAt(server string, list *registry.List, positions []int) *viewer.Source {
	path := strings.Join(xslices.Map(positions, strconv.Itoa), ",")
	if len(positions) > 1 {
		path = "[" + path + "]"
	}
	entries := xslices.Map(positions, func(position int) string { return list.Definitions[position].Raw })
	return &viewer.Source{Server: server, List: list.Kind, Path: path, Revision: checksum(wire.Array(entries))}
}

// RevisionTrial is how trying one revision went.
type RevisionTrial struct {
	Revision string `json:"revision"`
	Spoken   bool   `json:"spoken"`
	Message  string `json:"message"`
}

// ProblemReport is all that the Problems pane shows.
type ProblemReport struct {
	Counts    ProblemCounts   `json:"counts"`
	Groups    []ProblemGroup  `json:"groups"`
	Revisions []RevisionTrial `json:"revisions"` // empty until they are tried
}

// Problems returns what is known of a server's problems. It sends nothing.
func (a *API) Problems(server string) (ProblemReport, error) {
	all, err := a.core.Inspect.Check(a.ctx, a.server(server), inspect.CheckOptions{})
	lists := map[registry.Kind]*registry.List{}
	for _, kind := range registry.Kinds {
		lists[kind], _ = a.core.Pool.Catalog(a.server(server), kind) // Check has reported it
	}
	rowOf := func(finding check.Finding) ProblemRow { return problemRow(server, lists, finding) }
	problems, revisions := check.SplitRevisions(all)
	return ProblemReport{
		Counts: countProblems(problems),
		Groups: xslices.Map(check.Grouped(problems), func(group []check.Finding) ProblemGroup {
			first := group[0]
			return ProblemGroup{Level: first.Level, Rule: first.Rule, Reason: first.Reason, Fix: first.Fix, Findings: xslices.Map(group, rowOf)}
		}),
		Revisions: xslices.Map(revisions, func(tried check.Finding) RevisionTrial {
			return RevisionTrial{Revision: tried.Subject, Spoken: tried.Spoken(), Message: wire.Clip(tried.Message, 400)}
		}),
	}, err
}

// CountProblems is Problems for the status bar.
func (a *API) CountProblems(server string) (ProblemCounts, error) {
	findings, err := a.core.Inspect.Check(a.ctx, a.server(server), inspect.CheckOptions{})
	return countProblems(findings), err
}

// TryCapabilities asks a connected server for all that it declares. Problems has the outcome.
func (a *API) TryCapabilities(server string) error {
	_, err := a.core.Inspect.Check(a.ctx, a.server(server), inspect.CheckOptions{Ask: true})
	return err
}

// TryRevisions connects once in each revision. Problems has the outcome.
func (a *API) TryRevisions(server string) error {
	_, err := a.core.Inspect.Check(a.ctx, a.server(server), inspect.CheckOptions{Revisions: true})
	return err
}

// ResultWarning is something in a result that would hurt a model.
type ResultWarning struct {
	Rule    string `json:"rule"`
	Message string `json:"message"`
	Reason  string `json:"reason"`
	Fix     string `json:"fix"`
}

// ResultReport is what is wrong with the answer to a call of a tool.
type ResultReport struct {
	Schema   []schema.Problem `json:"schema"` // how it breaks the tool's outputSchema
	Warnings []ResultWarning  `json:"warnings"`
}

// ResultProblems is apart from Call, so that a large result paints before it is checked.
func (a *API) ResultProblems(id int64) (ResultReport, error) {
	problems, err := a.core.Inspect.ResultProblems(id)
	warnings := xslices.Map(problems.Warnings, func(f check.Finding) ResultWarning {
		return ResultWarning{Rule: f.Rule, Message: f.Message, Reason: f.Reason, Fix: f.Fix}
	})
	return ResultReport{Schema: notNil(problems.Schema), Warnings: warnings}, err
}

func countProblems(findings []check.Finding) ProblemCounts {
	return ProblemCounts{Errors: check.Count(findings, check.Error), Warnings: check.Count(findings, check.Warning)}
}
