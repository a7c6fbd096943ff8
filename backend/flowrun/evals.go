package flowrun

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/converse"
	"patchbay/backend/eval"
	"patchbay/backend/flow"
	"patchbay/backend/flowfile"
	"patchbay/backend/model"
	"patchbay/backend/platform"
	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// Asking says who answers a run's evals. The zero value replays their recorded turns.
type Asking struct {
	Model string `json:"model"`
	// Record keeps the model's turns, and asks it only for those that are missing or stale.
	Record bool `json:"record"`
	// RecordAll is Record that asks for all of them again.
	RecordAll bool `json:"recordAll"`
}

func (a Asking) records() bool { return a.Record || a.RecordAll }

// CheckAsking refuses choices that no run could follow. It contacts nothing.
func (r *Runner) CheckAsking(ctx context.Context, asking Asking) error {
	if asking.Model == "" && asking.records() {
		return reject.Invalid("recording needs a model to ask: add --model NAME")
	}
	if asking.Model == "" {
		return nil
	}
	_, err := r.models.Open(ctx, asking.Model)
	return err
}

// evaluator is a caller that can hold evals too.
type evaluator struct {
	caller
	asking      Asking
	isInWindow  bool
	environment string
	cases       []eval.Case
	masks       map[string]converse.Mask // by the server's name in the file
	endpoint    *model.Endpoint

	path       string
	recording  *eval.Recording
	unreadable error  // why the file's turns are not in recording
	saved      string // the file, as JSON

	comparison *eval.Comparison
}

func newEvaluator(calls caller, job Job) *evaluator {
	asking := job.Asking
	e := &evaluator{caller: calls, asking: asking, isInWindow: job.IsInWindow, cases: calls.file.Flow.EvalCases(), masks: map[string]converse.Mask{}, path: flowfile.TurnsPath(calls.file.Path)}
	if p := calls.file.Project; p != nil {
		e.environment = p.Current.Name
	}
	e.recording = eval.NewRecording()
	if len(e.cases) == 0 && !asking.records() {
		return e
	}
	if recording, err := flowfile.ReadTurns(e.path); err == nil {
		e.recording = recording
	} else if !errors.Is(err, fs.ErrNotExist) && !asking.RecordAll {
		e.unreadable = fmt.Errorf("%w\nmend it, or record it afresh with %s", err, e.howToRecordAll())
	}
	e.saved = e.recording.JSON()
	e.recording.Follow(e.cases)
	return e
}

func (e *evaluator) MaskForModel(server string) func(string) string {
	if e.masks[server] == nil {
		e.masks[server] = e.runner.converse.Mask(e.file.Servers[server]).With(e.secrets.ofCalls)
	}
	return e.masks[server]
}

func (e *evaluator) HideVariable(text string) string {
	if found := e.secrets.in(wire.Object("secret", wire.Quote(text))); found != nil {
		return wire.Mask("secret")
	}
	return text
}

func (e *evaluator) Ask(ctx context.Context, ask flow.Ask, report *eval.Report) (flow.Trials, error) {
	if e.unreadable != nil && (e.asking.Model == "" || e.asking.records()) {
		return nil, e.unreadable
	}
	if err := cmp.Or(e.checkTarget(ask.Server), e.openModel(ctx)); err != nil {
		return nil, err
	}
	box, err := e.toolbox(ctx, ask)
	if err != nil {
		return nil, err
	}
	shown := shownOf(box)
	report.Shown, report.Model = shown.Digest(), e.asking.Model
	e.recording.Shown[report.Shown] = shown
	entry := &eval.Entry{
		ID: ask.ID, Environment: e.environment, Model: e.asking.Model,
		Prompt: ask.Prompt.Pattern, System: ask.System.Pattern, FirstChoice: ask.FirstChoice, Shown: report.Shown,
	}
	if written := e.MaskForModel(ask.Server)(ask.Written); written != entry.Prompt {
		entry.Ask = written
	}
	old, changes := e.recording.Find(entry)
	t := &trials{evaluator: e, ask: ask, box: box, report: report, entry: entry, old: old}
	if e.endpoint != nil {
		entry.ModelID = e.endpoint.ID
		isFresh := old != nil && changes == nil && old.Environment == entry.Environment && old.Model == entry.Model && old.ModelID == entry.ModelID
		if isFresh && !e.asking.RecordAll && e.asking.Record {
			t.recorded, entry.FirstChoice = old.Trials, old.FirstChoice || ask.FirstChoice
		}
		return t, nil
	}
	if old == nil {
		report.Unrecorded = true
		return nil, fmt.Errorf("no turns are recorded for this eval in %s\n%s", platform.Nearby(e.path), e.howToRecord("NAME"))
	}
	report.Model, t.recorded = old.Model, old.Trials
	if changes != nil {
		return nil, t.stale(changes...)
	}
	old.Use()
	return t, nil
}

func (e *evaluator) howToRecord(name string) string {
	if e.isInWindow {
		return "to record them, press Record in the flow"
	}
	return "to record them, run it with --model " + name + " --record"
}

func (e *evaluator) howToRecordAll() string {
	if e.isInWindow {
		return "All cases, under Record in the flow"
	}
	return "--model NAME --record-all"
}

// openModel comes before anything is masked, since it makes the model's key known.
func (e *evaluator) openModel(ctx context.Context) error {
	if e.asking.Model == "" || e.endpoint != nil {
		return nil
	}
	endpoint, err := e.runner.models.Open(ctx, e.asking.Model)
	if err != nil {
		return wire.AsFailure(err, wire.StageSettings)
	}
	e.endpoint = &endpoint
	return nil
}

// toolbox lists the tools that a model is shown.
func (e *evaluator) toolbox(ctx context.Context, ask flow.Ask) (converse.Toolbox, error) {
	box, err := e.runner.converse.Toolbox(ctx, []converse.Choice{{Server: e.file.Servers[ask.Server]}}, e.MaskForModel(ask.Server))
	if err != nil || ask.Tools == nil {
		return box, err
	}
	for _, glob := range ask.Tools {
		if !slices.ContainsFunc(box.Offers, func(offer converse.Offer) bool { return registry.Matches(glob, offer.Name) }) {
			return box, fmt.Errorf("tools names %s, and the server has no such tool", wire.Quote(glob))
		}
	}
	box.Offers = xslices.Filter(box.Offers, func(offer converse.Offer) bool { return registry.MatchesAny(ask.Tools, offer.Name) })
	return box, nil
}

func shownOf(box converse.Toolbox) eval.Shown {
	shown := eval.Shown{Instructions: box.Instructions, Tools: []eval.Tool{}}
	for _, tool := range box.Tools() {
		schema := tool.Schema
		if gjson.Valid(schema) { // on many lines, a change reads better
			schema = strings.TrimSpace(gjson.Get(schema, "@pretty").Raw)
		}
		shown.Tools = append(shown.Tools, eval.Tool{Name: tool.Name, Description: tool.Description, Schema: schema})
	}
	slices.SortFunc(shown.Tools, func(a, b eval.Tool) int { return strings.Compare(a.Name, b.Name) })
	return shown
}

// save writes the turns, if they are to be kept and have changed.
func (e *evaluator) save() error {
	if !e.asking.records() || e.unreadable != nil {
		return nil
	}
	e.recording.Sort(e.cases)
	if e.recording.JSON() == e.saved {
		return nil
	}
	defer e.runner.files.LockTurns()()
	now, err := flowfile.ReadTurns(e.path)
	if err == nil && now.JSON() != e.saved { // by a run in another environment, or by git
		before, _ := eval.ParseRecording(e.saved) // we wrote it
		e.recording.TakeIn(before, now)
		e.recording.Sort(e.cases)
	}
	if err == nil || errors.Is(err, fs.ErrNotExist) || e.asking.RecordAll {
		err = flowfile.WriteTurns(e.path, e.recording)
	}
	if err != nil {
		return fmt.Errorf("the turns could not be recorded: %w", err)
	}
	e.saved = e.recording.JSON()
	return nil
}

// finish sums a run's evals up in its report, and drops the turns of items that are gone.
func (e *evaluator) finish(report *Report) {
	if len(e.cases) == 0 && !e.asking.records() {
		return
	}
	var all []eval.Report
	for _, test := range report.Tests() {
		all = append(all, test.Evals...)
		if test.State == flow.Passed { // after an item that fails, the rest have not had their turn
			e.recording.Prune(test.ID, e.environment)
		}
	}
	if err := e.save(); err != nil {
		report.Problems = append(report.Problems, flow.Problem{Line: 1, Message: err.Error()})
	}
	if all == nil {
		return
	}
	report.Evals, report.Recorded, report.Shown = eval.Summarize(all), e.comparison, map[string]eval.Shown{}
	for _, one := range all {
		if shown, listed := e.recording.Shown[one.Shown]; listed {
			report.Shown[one.Shown] = shown
		}
	}
}
