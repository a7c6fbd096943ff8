package fuzzrun

import (
	"context"
	"slices"

	"patchbay/backend/check"
	"patchbay/backend/flow"
	"patchbay/backend/flowfile"
	"patchbay/backend/flowrun"
	"patchbay/backend/fuzz"
	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
)

// Retry runs the flow of a finding, and reports whether the bug is gone. options are those of the run that found it.
func (f *Fuzzer) Retry(ctx context.Context, ref servers.Ref, finding fuzz.Finding, options Options) (isGone bool, err error) {
	if finding.Rule == check.ReadOnlyChanges || finding.Kind == check.AboutServer { // which may show only the first time
		f.pool.HangUp(ref)
	}
	tools, err := f.pool.List(ctx, ref, registry.Tool)
	if err != nil {
		return false, err
	}
	// A tool may have lost its hint, which mends one kind of bug and makes it a tool that is not ours to call.
	if tool := tools.Find(finding.Proof.Subject); finding.Kind == string(registry.Tool) && tool != nil && !mayCall(tool, options.Allow) {
		if finding.Rule == check.ReadOnlyChanges {
			return true, nil
		}
		return false, reject.Invalid("%s is no longer marked read-only, so it was not called", finding.Subject)
	}
	const name = "server"
	text, err := flowOf(finding, name, "")
	if err != nil {
		return false, err
	}
	file := &flowfile.File{Text: text, Servers: map[string]servers.Ref{name: ref, flow.LocalServer: f.servers.Named(flow.LocalServer)}}
	if file.Flow, err = flow.Parse(text, nil); err != nil {
		return false, err
	}
	job := flowrun.Job{File: file, Changed: func(flowrun.Report) {}, LeavesServers: true, IsUnattended: true}
	report := f.flows.RunAll(ctx, slices.Values([]flowrun.Job{job}), func(flowrun.Report) {})[0]
	if report.State != flow.Passed && (finding.Rule == check.Hang || finding.Rule == check.Crash) && ctx.Err() == nil {
		f.pool.HangUp(ref)
		err = f.pool.Connect(ctx, ref)
	}
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	return report.State == flow.Passed, err
}
