// Package fuzzrun fuzzes a server through the pool, for a command or for the window, and turns what it finds into flows.
package fuzzrun

import (
	"cmp"
	"context"
	"net/url"
	"strings"
	"time"

	"patchbay/backend/config"
	"patchbay/backend/datafolder"
	"patchbay/backend/flowrun"
	"patchbay/backend/fuzz"
	"patchbay/backend/platform"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/session"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

// Pool is what this package asks of the pool.
type Pool interface {
	Call(id int64) (pool.Result, error)
	Catalog(servers.Ref, registry.Kind) (*registry.List, error)
	Connect(context.Context, servers.Ref) error
	HangUp(servers.Ref)
	HearStderr(servers.Ref, func(line string)) (stop func())
	List(context.Context, servers.Ref, registry.Kind) (*registry.List, error)
	ListedTools(servers.Ref) *registry.List
	Masks(servers.Ref) pool.Masks
	OpenSession(servers.Ref) *session.Session
	Start(context.Context, servers.Ref, pool.Request, pool.CallOptions) (*pool.Running, error)
	State(servers.Ref) pool.State
}

// Fuzzer runs the fuzzer. It is safe for concurrent use.
type Fuzzer struct {
	data    *datafolder.Folder
	servers *servers.Directory
	pool    Pool
	flows   *flowrun.Runner
}

// New returns a Fuzzer.
func New(data *datafolder.Folder, directory *servers.Directory, p Pool, flows *flowrun.Runner) *Fuzzer {
	return &Fuzzer{data: data, servers: directory, pool: p, flows: flows}
}

// The bounds of a run, unless it is given others.
const (
	DefaultCalls    = 6000
	DefaultTime     = time.Minute
	DefaultPatience = 5 * time.Second

	mostPastCalls = 50
)

// Options says what to fuzz. With the zero value that is all that only reads.
type Options struct {
	Only  []string `json:"only"`  // globs of the names to keep
	Allow []string `json:"allow"` // globs of the tools that are not marked read-only, and may be called all the same
	Seed  uint64   `json:"seed"`
	Calls int      `json:"calls"`
	// Seconds bounds the run.
	Seconds float64 `json:"seconds"`
	// MayBeRemote is the user's word that a server on another machine may be fuzzed.
	MayBeRemote bool `json:"mayBeRemote"`
	// IgnoresHistory takes no values from past calls, so that the calls depend on the server and the seed alone.
	IgnoresHistory bool `json:"ignoresHistory"`
	// IsShared says that the globs are for several servers, and need match nothing in this one.
	IsShared bool `json:"-"`
}

// Report is how a run stands, or has ended.
type Report struct {
	fuzz.Progress
	Subjects int      `json:"subjects"`
	LeftOut  []string `json:"leftOut"` // the tools that are neither marked read-only nor allowed
	Seed     uint64   `json:"seed"`
	Ms       float64  `json:"ms"`
}

// TestedNothing reports whether no call has worked, so that having found nothing is no pass.
func (r Report) TestedNothing() bool { return len(r.Findings) == 0 && r.Worked == 0 }

// NewReport is that of a run which has made no call.
func NewReport(seed uint64) Report {
	return Report{Progress: fuzz.Progress{Findings: []fuzz.Finding{}, Unreached: []string{}}, LeftOut: []string{}, Seed: seed}
}

// ErrRemote asks for the user's word.
var ErrRemote = reject.Invalid("the server is not on this machine, so it is fuzzed only if you confirm that you may")

// RemoteHost returns the other machine that a server runs on, or "". That is also the one which a bridge such as mcp-remote is given.
func (f *Fuzzer) RemoteHost(ctx context.Context, ref servers.Ref) (string, error) {
	resolved, err := f.servers.Resolve(ctx, ref)
	if err != nil {
		return "", err
	}
	for _, text := range append([]string{resolved.URL}, resolved.Args...) {
		_, afterOption, _ := strings.Cut(text, "=")
		for _, written := range []string{text, afterOption} {
			if address, err := url.Parse(written); err == nil && strings.HasPrefix(address.Scheme, "http") && address.Host != "" && !platform.Loopback(address.Hostname()) {
				return address.Hostname(), nil
			}
		}
	}
	return "", nil
}

func (f *Fuzzer) checkRemote(ctx context.Context, ref servers.Ref, options Options) error {
	remote, err := f.RemoteHost(ctx, ref)
	if err == nil && remote != "" && !options.MayBeRemote {
		return ErrRemote
	}
	return err
}

// definitionOf changes when a server's name comes to mean another.
func (f *Fuzzer) definitionOf(ref servers.Ref) string {
	return ref.Version + f.servers.Masked(ref).Essence()
}

// Run fuzzes a server, which it starts and restarts. With an error it still returns what it has found. changed gets the report as it grows.
func (f *Fuzzer) Run(ctx context.Context, ref servers.Ref, options Options, changed func(Report)) (Report, error) {
	began := time.Now()
	report := NewReport(options.Seed)
	err := f.checkRemote(ctx, ref, options)
	if err != nil {
		return report, err
	}
	remote, _ := f.RemoteHost(ctx, ref) // it has just been resolved
	definition := f.servers.Masked(ref)
	plan := fuzz.Plan{
		Seed: options.Seed, Calls: cmp.Or(options.Calls, DefaultCalls), Time: cmp.Or(time.Duration(options.Seconds*float64(time.Second)), DefaultTime),
		Patience: cmp.Or(time.Duration(definition.CallTimeoutMs)*time.Millisecond, DefaultPatience), ReadsFiles: remote == "",
	}
	if plan.Subjects, report.LeftOut, err = f.subjects(ctx, ref, options); err != nil {
		return report, err
	}
	if !options.IgnoresHistory {
		plan.Past = f.past(ref)
	}
	report.Subjects = len(plan.Subjects)
	revision := func() string { return f.definitionOf(ref) }
	target := &server{pool: f.pool, ref: ref, isProcess: definition.Transport == config.Stdio, revision: revision, began: revision(), spent: map[string]bool{}}
	if remote != "" {
		target.pause = remotePause
	}
	defer f.pool.HearStderr(ref, target.hear)()
	update := func(progress fuzz.Progress) {
		report.Progress, report.Ms = progress, float64(time.Since(began).Microseconds())/1000
	}
	progress, err := fuzz.Run(ctx, plan, target, func(progress fuzz.Progress) {
		update(progress)
		changed(report)
	})
	update(progress)
	return report, err
}

// past returns the arguments and results of the user's latest calls that worked. The fuzzer's own are left out, or no run would repeat another.
func (f *Fuzzer) past(ref servers.Ref) map[string][]string {
	past := map[string][]string{}
	for _, source := range []wire.Source{wire.FromWindow, wire.FromCLI, wire.FromTap} {
		// Without them the run is only shallower.
		calls, _ := f.data.Store.Calls.Matching(store.Filter{Server: ref.String(), Environment: ref.Environment, Outcome: wire.OK, Source: source, Limit: mostPastCalls})
		for _, call := range calls {
			const largest = 256 << 10
			if call.Size > largest {
				continue
			}
			if result, err := f.pool.Call(call.ID); err == nil && result.Reply != nil {
				text := result.Reply.Text()
				past[call.Name] = append(past[call.Name], result.Arguments, cmp.Or(result.Reply.JSON(text), text))
			}
		}
	}
	return past
}
