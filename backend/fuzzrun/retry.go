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
	"patchbay/backend/servers"
)

// Retry runs the flow of a finding, and says whether the bug is gone. It calls no tool that is not allowed now.
func (f *Fuzzer) Retry(ctx context.Context, ref servers.Ref, finding fuzz.Finding, allow []string) (_ Standing, err error) {
	if finding.Rule == check.ReadOnlyChanges || finding.Kind == check.AboutServer { // which may show only the first time
		f.pool.HangUp(ref)
	}
	tools, err := f.pool.List(ctx, ref, registry.Tool)
	if err != nil {
		return Untried, err
	}
	for _, name := range finding.Tools() {
		switch tool := tools.Find(name); {
		case tool == nil || tool.MayRunUnasked(allow):
		case finding.Rule == check.ReadOnlyChanges && name == finding.Proof.Subject: // losing its hint is a mend
			return Gone, nil
		default:
			return Untried, nil
		}
	}
	if finding.Proof.IsUnproven {
		return Untried, nil
	}
	const name = "server"
	text, err := flowOf(finding, name, "")
	if err != nil {
		return Untried, err
	}
	file := &flowfile.File{Text: text, Servers: map[string]servers.Ref{name: ref, flow.LocalServer: f.servers.Named(flow.LocalServer)}}
	if file.Flow, err = flow.Parse(text, nil); err != nil {
		return Untried, err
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
	if report.State == flow.Passed {
		return Gone, err
	}
	return Present, err
}
