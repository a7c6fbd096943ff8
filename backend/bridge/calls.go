package bridge

import (
	"time"

	"patchbay/backend/load"
	"patchbay/backend/pool"
	"patchbay/backend/store"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// CallSummary is a call as lists show it.
type CallSummary struct {
	ID         int64        `json:"id"`
	Server     string       `json:"server"`
	Method     string       `json:"method"`
	Name       string       `json:"name"`
	Outcome    wire.Outcome `json:"outcome"`
	Source     wire.Source  `json:"source"`
	Invalid    bool         `json:"invalid"` // its server broke the protocol
	IsLoad     bool         `json:"isLoad"`
	Pinned     bool         `json:"pinned"`
	StartedAt  int64        `json:"startedAt"`
	DurationMs float64      `json:"durationMs"`
	Size       int          `json:"size"`
	// Declined says that its sampling request was, which cancelled it.
	Declined bool `json:"declined,omitempty"`
	// ArgumentsLost says that it ended before they were stored, so it cannot be made again.
	ArgumentsLost bool `json:"argumentsLost,omitempty"`
	// Environment is the one of a project that it went to, if that names any.
	Environment string `json:"environment,omitempty"`
}

// CallView is a call in full, but for large bodies.
type CallView struct {
	Summary   CallSummary    `json:"summary"`
	Arguments string         `json:"arguments"`
	Meta      string         `json:"meta"`
	AsTask    bool           `json:"asTask"`
	Flaws     []wire.Flaw    `json:"flaws"`
	WentWrong bool           `json:"wentWrong"` // so Stderr is worth showing
	HasApp    bool           `json:"hasApp"`
	Task      *wire.Task     `json:"task,omitempty"`
	Progress  *wire.Progress `json:"progress,omitempty"`
	Failure   *wire.Failure  `json:"failure,omitempty"`
	Result    *ResultView    `json:"result,omitempty"`
}

// FramePage is a run of frames and how many there are in all.
type FramePage struct {
	Total  int         `json:"total"`
	Frames []FrameView `json:"frames"`
}

// FrameView is a frame without its body.
type FrameView struct {
	ID        int64          `json:"id"`
	CallID    int64          `json:"callId"`
	At        int64          `json:"at"`
	Direction wire.Direction `json:"direction"`
	Kind      wire.Kind      `json:"kind"`
	Method    string         `json:"method"`
	RPCID     string         `json:"rpcId"`
	LatencyMs float64        `json:"latencyMs"`
	Level     string         `json:"level"`
	Summary   string         `json:"summary"`
	Size      int            `json:"size"`
}

// quickCall is how long StartCall waits for a call to end. Painting "running"
// takes longer than many calls do, and would hold up their result.
const quickCall = 30 * time.Millisecond

// firstPageRows fills a tall window.
const firstPageRows = 96

// StartCall queues a call and returns its id.
func (a *API) StartCall(request pool.Request) (int64, error) {
	running, err := a.core.Pool.Start(a.ctx, a.server(request.Server), request, pool.CallOptions{Source: wire.FromWindow})
	if err != nil {
		return 0, err
	}
	select {
	case <-running.Done():
	case <-time.After(quickCall):
	}
	return running.ID, nil
}

// CancelCall cancels a waiting or running call.
func (a *API) CancelCall(id int64) error {
	return a.core.Pool.Cancel(id)
}

// CallCommand returns the command line that makes the same call.
func (a *API) CallCommand(request pool.Request) (string, error) {
	return a.core.History.Command(request), nil
}

// Call returns one call.
func (a *API) Call(id int64) (CallView, error) {
	result, err := a.core.Pool.Call(id)
	if err != nil {
		return CallView{}, err
	}
	view := CallView{
		Summary: callSummary(result.Call), Arguments: result.Arguments, Meta: result.Meta, AsTask: result.AsTask,
		Flaws: notNil(result.Flaws), WentWrong: result.WentWrong(),
		Task: result.Task, Progress: result.Progress, Failure: result.Failure, HasApp: a.core.Apps.HasApp(result.Call),
	}
	if result.Reply == nil {
		return view, nil
	}
	view.Result = resultView(id, result.Reply)
	if blocks := view.Result.Blocks; len(blocks) == 1 && blocks[0].paged() && view.Result.Structured == nil {
		// On an error the page asks for the rows itself, and shows why not.
		if indexed, err := a.core.Viewer.DocumentOf(blocks[0].Source, blocks[0].whole); err == nil {
			blocks[0].FirstPage = new(indexed.Page(nil, 0, firstPageRows))
		}
	}
	return view, nil
}

// Stderr returns what the server wrote there during a call.
func (a *API) Stderr(callID int64) ([]string, error) {
	lines, err := a.core.Pool.Stderr(callID)
	return notNil(lines), err
}

// Recompose returns a logged frame of ours as a request for the composer.
func (a *API) Recompose(frameID int64) (pool.Request, error) {
	return a.core.History.Recompose(frameID)
}

// History returns calls, newest first.
func (a *API) History(filter store.Filter) ([]CallSummary, error) {
	calls, err := a.core.History.Calls(filter)
	return xslices.Map(calls, callSummary), err
}

// Frames returns a page of a call's or a server's frames, oldest first.
func (a *API) Frames(filter store.FrameFilter) (FramePage, error) {
	rows, total, err := a.core.History.FrameRows(filter)
	return FramePage{Total: total, Frames: xslices.Map(rows, func(row store.FrameRow) FrameView {
		return FrameView{
			ID: row.ID, CallID: row.CallID, At: row.At.UnixMilli(), Direction: row.Direction, Kind: row.Kind,
			Method: row.Method, RPCID: row.RPCID, LatencyMs: milliseconds(row.Latency), Level: row.Level, Summary: row.Summary, Size: row.Size,
		}
	})}, err
}

func callSummary(call wire.Call) CallSummary {
	return CallSummary{
		ID: call.ID, Server: call.Server, Method: call.Method, Name: call.Name, Outcome: call.Outcome,
		StartedAt: call.StartedAt.UnixMilli(), DurationMs: milliseconds(call.Duration), Size: call.Size, Source: call.Source, Pinned: call.Pinned,
		IsLoad: call.IsLoad(), Invalid: call.Invalid(), ArgumentsLost: call.ArgumentsUnknown && !call.Unfinished(), Environment: call.Environment,
		Declined: call.Declined,
	}
}

func milliseconds(duration time.Duration) float64 { return float64(duration.Microseconds()) / 1000 }

// Counterpart returns the id of a logged request's reply or of a logged
// reply's request, and 0 when the log holds none.
func (a *API) Counterpart(frameID int64) (int64, error) {
	return a.core.History.Counterpart(frameID)
}

// StartLoad begins a load test and returns the id of the call that stands for it.
func (a *API) StartLoad(request pool.Request, plan load.Plan) (int64, error) {
	test, err := a.core.Load.Prepare(a.server(request.Server), plan)
	if err != nil {
		return 0, err
	}
	running, err := test.Start(a.ctx, request)
	if err != nil {
		return 0, err
	}
	return running.ID, nil
}

// LoadReport returns a load test's measurements so far, and null for any other call.
func (a *API) LoadReport(id int64) (*load.Report, error) {
	return a.core.Load.Report(id)
}
