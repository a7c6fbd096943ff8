package bridge

import (
	"io"

	"github.com/tidwall/pretty"

	"patchbay/backend/diff"
	"patchbay/backend/history"
	"patchbay/backend/platform"
	"patchbay/backend/reject"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// DiffPage is a run of changes and how many there are in all.
type DiffPage struct {
	Total int       `json:"total"`
	Rows  []DiffRow `json:"rows"`
}

// DiffRow is a change, with its values cut to a size that is quick to draw.
type DiffRow struct {
	Part   string       `json:"part"`
	Path   string       `json:"path"`
	Line   int          `json:"line"`
	Kind   diff.Kind    `json:"kind"`
	Before diff.Excerpt `json:"before"`
	After  diff.Excerpt `json:"after"`
}

func diffRow(change diff.Change, lead, longest int) DiffRow {
	row := DiffRow{Part: change.Part, Path: wire.Clip(change.Path, inlineBlock), Line: change.Line, Kind: change.Kind}
	row.Before, row.After = change.Excerpts(lead, longest)
	return row
}

// Diff returns a page of the changes from one call to another.
func (a *API) Diff(before, after int64, from, count int) (DiffPage, error) {
	changes, err := a.core.History.Diff(before, after)
	page := pageOf(changes, from, count)
	return DiffPage{Total: len(changes), Rows: xslices.Map(page, func(change diff.Change) DiffRow { return diffRow(change, 24, 160) })}, err
}

// DiffDetail returns one change at length, with its JSON laid out.
func (a *API) DiffDetail(before, after int64, position int) (DiffRow, error) {
	changes, err := a.core.History.Diff(before, after)
	if err != nil {
		return DiffRow{}, err
	} else if position < 0 || position >= len(changes) {
		return DiffRow{}, reject.ErrNotFound
	}
	change := changes[position]
	for _, value := range []*string{&change.Before, &change.After} {
		if change.Line == 0 && len(*value) <= inlineResult && wire.IsObjectOrArray(*value) {
			*value = string(pretty.Pretty([]byte(*value)))
		}
	}
	return diffRow(change, 400, inlineBlock), nil
}

// Replay returns the request behind a past call.
func (a *API) Replay(id int64) (history.Replay, error) {
	replay, err := a.core.History.Replay(a.ctx, id)
	if err == nil {
		err = a.core.History.CheckServer(id, a.server(replay.Request.Server))
	}
	return replay, err
}

// OpenRecording adds the calls in a file to the history, and returns how many.
func (a *API) OpenRecording(path string) (int, error) {
	calls, err := a.core.History.OpenRecording(path)
	return len(calls), err
}

// ChooseRecordingPath asks where to save a recording. Cancel gives "". It is
// apart from ExportRecording, which is tried again once the passphrase is given.
func (a *API) ChooseRecordingPath() (string, error) {
	return a.window.AskWhereToSave("recording.jsonl")
}

// ExportRecording writes the calls of a server, or of all for "", and returns how many.
func (a *API) ExportRecording(server, path string) (count int, err error) {
	err = platform.ReplaceBy(path, 0o600, func(w io.Writer) (err error) {
		count, err = a.core.History.Export(a.ctx, w, server)
		return err
	})
	return count, err
}

// Summary returns a call as lists show it, sparing the work of laying out its result.
func (a *API) Summary(id int64) (CallSummary, error) {
	result, err := a.core.Pool.Call(id)
	return callSummary(result.Call), err
}
