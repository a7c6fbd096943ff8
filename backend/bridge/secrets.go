package bridge

import "patchbay/backend/core"

// NameMark is a name that the user has marked for a tool.
type NameMark struct {
	Name string `json:"name"`
	Mark string `json:"mark" ts_type:"'secret' | 'plain' | 'auto'"`
}

// Marks returns the names that are marked for a tool, a prompt or a template.
func (a *API) Marks(server, tool string) ([]NameMark, error) {
	byTool, err := a.core.Marks(server)
	marks := []NameMark{}
	for name, mark := range byTool[tool] {
		marks = append(marks, NameMark{name, string(mark)})
	}
	return marks, err
}

// SetMark marks a name for a tool, and returns how many past calls that changed.
func (a *API) SetMark(server, tool string, marked NameMark) (int, error) {
	return a.core.SetMark(a.ctx, server, tool, marked.Name, core.Mark(marked.Mark))
}

// MarkInCall is SetMark for the tool of a past call.
func (a *API) MarkInCall(callID int64, marked NameMark) (int, error) {
	return a.core.MarkInCall(a.ctx, callID, marked.Name, core.Mark(marked.Mark))
}

// Hidden returns what the history masks in a call, without the values.
func (a *API) Hidden(callID int64) ([]core.HiddenValue, error) { return a.core.Hidden(callID) }

// RevealHidden returns the value behind one of those masks.
func (a *API) RevealHidden(callID int64, tag string) (string, error) {
	revealed, err := a.core.RevealCall(a.ctx, callID)
	if err != nil {
		return "", err
	}
	return revealed.Value(tag)
}

// Request returns the request behind a call, for a draft.
func (a *API) Request(callID int64) (core.CallRequest, error) { return a.core.Request(a.ctx, callID) }
