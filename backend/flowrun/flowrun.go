// Package flowrun runs flow files through the pool, for a command or for the window.
package flowrun

import (
	"context"
	"iter"
	"maps"
	"slices"
	"time"

	"patchbay/backend/converse"
	"patchbay/backend/flow"
	"patchbay/backend/flowfile"
	"patchbay/backend/models"
	"patchbay/backend/pool"
	"patchbay/backend/project"
	"patchbay/backend/registry"
	"patchbay/backend/servers"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

// Pool is what this package asks of the pool.
type Pool interface {
	Start(context.Context, servers.Ref, pool.Request, pool.CallOptions) (*pool.Running, error)
	Masks(servers.Ref) pool.Masks
	Definition(servers.Ref, registry.Kind, string) (*registry.Definition, error)
	Disconnect(servers.Ref)
	HangUp(servers.Ref)
	Keep([]servers.Ref) (end func())
	ListedTools(servers.Ref) *registry.List
	State(servers.Ref) pool.State
	OpenSession(servers.Ref) *session.Session
	Stderr(id int64) ([]string, error)
}

// Runner runs flows. It is safe for concurrent use.
type Runner struct {
	// AsksUnscripted passes a question that a step has no answer for on to the user. Without it the step fails.
	AsksUnscripted bool
	// NeedsApproval refuses a project's flow until the user has agreed to all that it would do.
	NeedsApproval bool

	servers  *servers.Directory
	pool     Pool
	files    *flowfile.Library
	models   *models.Book
	converse *converse.Engine
}

// New returns a Runner.
func New(directory *servers.Directory, p Pool, files *flowfile.Library, book *models.Book, engine *converse.Engine) *Runner {
	return &Runner{servers: directory, pool: p, files: files, models: book, converse: engine}
}

// Job is one flow to run.
type Job struct {
	Path      string
	File      *flowfile.File    // nil if it could not be had
	Variables map[string]string // JSON by name
	Problems  flow.Problems     // that keep it from running, besides the file's own
	Changed   func(Report)      // gets the report after each change of a step; to keep it, clone its Steps
	Asking    Asking
	// LeavesServers spares the file's own servers, which otherwise end with its run.
	LeavesServers bool
	// IsUnattended fails a step whose question has no answer, even where the user could be asked.
	IsUnattended bool
	// IsInWindow makes its hints name buttons, and not flags.
	IsInWindow bool
}

// RunAll runs flows one after another, and returns their reports. It takes each
// job when its turn has come, and gives ended its report. Once ctx has ended, the rest are skipped.
func (r *Runner) RunAll(ctx context.Context, jobs iter.Seq[Job], ended func(Report)) (reports []Report) {
	for job := range jobs {
		report := r.run(ctx, job)
		reports = append(reports, report)
		ended(report)
	}
	return reports
}

// unrunnable returns why a flow cannot be run with these variables, if it cannot.
func (r *Runner) unrunnable(file *flowfile.File, variables map[string]string) flow.Problems {
	problems := slices.Concat(file.Problems, file.Unfilled)
	if file.Flow == nil {
		return problems
	}
	if r.NeedsApproval && file.Project != nil && len(r.files.Unapproved(file)) > 0 {
		problems = append(problems, flow.Problem{Line: 1, Message: "this flow came with the project, and you have not yet agreed to what it would run"})
	}
	if !r.NeedsApproval { // running a project's flow is consent to the project's own servers alone
		problems = append(problems, r.borrowings(file)...)
	}
	if len(file.Flow.Steps) == 0 {
		problems = append(problems, flow.Problem{Line: 1, Message: "the flow has no steps"})
	}
	for _, variable := range r.files.MissingVars(file) {
		if variables[variable.Name] == "" {
			problems = append(problems, flow.Problem{Line: variable.Line, Message: noValue(file, variable.Name)})
		}
	}
	return append(problems, file.Flow.MistakenForTrue(variables)...)
}

func (r *Runner) borrowings(file *flowfile.File) (problems flow.Problems) {
	for _, consent := range r.files.Borrowed(file) {
		first := slices.IndexFunc(file.Flow.Steps, func(step *flow.Step) bool { return step.Server == consent.Name })
		problems = append(problems, flow.Problem{
			Line:    file.Flow.Steps[first].Line,
			Message: wire.Quote(consent.Name) + " is a server that you have saved, and not the project's. Add it to " + project.FileName + ", or let the project call yours: patchbay approve",
		})
	}
	return problems
}

// noValue says where a variable's value could have come from.
func noValue(file *flowfile.File, variable string) string {
	if p := file.Project; p != nil && p.Current.Name != "" {
		return "$" + variable + " has no value in the file, nor in the environment " + p.Current.Name + ": give it one in " + project.FileName + ", or for the run (--var)"
	}
	return "$" + variable + " has no value in the file: give it one for the run (--var)"
}

func (r *Runner) run(ctx context.Context, job Job) Report {
	file := job.File
	if ctx.Err() != nil {
		return unstarted(job, flow.Skipped)
	}
	if len(job.Problems) == 0 {
		job.Problems = r.unrunnable(file, job.Variables)
	}
	if len(job.Problems) > 0 {
		return Refused(job.Path, job.Problems...)
	}
	defer r.pool.Keep(file.Refs())() // its steps build on each other, even if the project changes meanwhile
	for _, ref := range file.Own() {
		r.pool.HangUp(ref) // one that is left from before may run old code
		if !job.LeavesServers {
			defer r.pool.Disconnect(ref)
		}
	}
	given := r.files.UsableSecrets(file)
	maps.Copy(given, job.Variables)
	secrets := r.newRunSecrets(file, given)
	report := unstarted(job, flow.Pending)
	began := time.Now()
	report.State = flow.Running
	calls := caller{r, file, secrets, map[outsideFlaw]bool{}, map[string]string{}, map[Tool]bool{}, map[servers.ID]bool{}, r.AsksUnscripted && !job.IsUnattended}
	for name, ref := range file.Servers {
		calls.targets[name] = r.servers.Masked(ref).Essence()
	}
	shown := &presenter{calls: calls}
	evals := newEvaluator(calls, job)
	flow.Run(ctx, file.Flow, evals, given, func(index int, step flow.StepReport) {
		report.Steps[index] = shown.step(ctx, step, report.Steps[index].Cases)
		job.Changed(report)
	})
	evals.finish(&report)
	report.Called = slices.Collect(maps.Keys(calls.called))
	report.Met = map[string]Met{}
	for _, ref := range file.Refs() {
		report.Met[ref.String()] = Met{r.pool.State(ref).Connection, r.pool.ListedTools(ref)}
	}
	report.Ms = float64(time.Since(began).Microseconds()) / 1000
	switch {
	case ctx.Err() != nil || report.hasStep(flow.Failed) || len(report.Problems) > 0:
		report.State = flow.Failed
	case report.hasStep(flow.Passed):
		report.State = flow.Passed
	default:
		report.State = flow.Skipped
	}
	return report
}
