package bridge

import (
	"slices"
	"strings"

	"patchbay/backend/marks"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/store"
	"patchbay/backend/xslices"
)

// NameMark is a name that the user has marked for a tool.
type NameMark struct {
	Name string     `json:"name"`
	Mark store.Mark `json:"mark"`
}

// Marks returns the names that are marked for a tool, a prompt or a template.
func (a *API) Marks(server, tool string) ([]NameMark, error) {
	byTool, err := a.core.Marks.All(server)
	marks := []NameMark{}
	for name, mark := range byTool[tool] {
		marks = append(marks, NameMark{name, mark})
	}
	slices.SortFunc(marks, func(a, b NameMark) int { return strings.Compare(a.Name, b.Name) })
	return marks, err
}

// SetMark marks a name for a tool, and returns how many past calls that changed.
func (a *API) SetMark(server, tool string, marked NameMark) (int, error) {
	return a.core.Marks.Set(a.ctx, a.server(server), tool, marked.Name, marked.Mark)
}

// MarkInCall is SetMark for the tool of a past call.
func (a *API) MarkInCall(callID int64, marked NameMark) (int, error) {
	return a.core.Marks.SetInCall(a.ctx, callID, marked.Name, marked.Mark)
}

// MarkOf returns the mark that MarkInCall would replace.
func (a *API) MarkOf(callID int64, name string) (NameMark, error) {
	mark, err := a.core.Marks.Of(callID, name)
	return NameMark{name, mark}, err
}

// HiddenPage is a run of a call's hidden values, and a summary of them all.
type HiddenPage struct {
	Total     int                 `json:"total"`
	NotKept   int                 `json:"notKept"`
	Names     []string            `json:"names"` // the first few
	MoreNames int                 `json:"moreNames"`
	Rows      []marks.HiddenValue `json:"rows"`
}

const mostHiddenNames = 6

// Hidden returns a page of what the history masks in a call, without the values.
func (a *API) Hidden(callID int64, from, count int) (HiddenPage, error) {
	values, err := a.core.Marks.Hidden(callID)
	page := HiddenPage{Total: len(values), Rows: notNil(pageOf(values, from, count))}
	for _, value := range values {
		if !value.Kept {
			page.NotKept++
		}
	}
	// The values come in the order of their names.
	names := slices.Compact(xslices.Map(values, func(value marks.HiddenValue) string { return value.Name }))
	page.Names = names[:min(len(names), mostHiddenNames)]
	page.MoreNames = len(names) - len(page.Names)
	return page, err
}

// RevealHidden returns the value behind one of those masks.
func (a *API) RevealHidden(callID int64, tag string) (string, error) {
	revealed, err := a.core.Marks.Reveal(a.ctx, callID)
	if err != nil {
		return "", err
	}
	return revealed.Value(tag)
}

// Request returns the request behind a call, for a draft.
func (a *API) Request(callID int64) (pool.Request, error) {
	return a.core.History.Request(a.ctx, callID)
}

// SecretFields returns JSON Pointers to the values of a draft that the history hides.
func (a *API) SecretFields(server, kind, name, text string) []string {
	return notNil(a.core.Drafts.SecretFields(a.server(server), registry.Kind(kind), name, text))
}

// MaskedURI is ResourceURI with masks in place of its secrets.
func (a *API) MaskedURI(request pool.Request) (string, error) {
	return a.core.Drafts.MaskedURI(a.server(request.Server), request)
}
