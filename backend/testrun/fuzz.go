package testrun

import (
	"context"
	"errors"
	"slices"

	"patchbay/backend/flow"
	"patchbay/backend/fuzz"
	"patchbay/backend/fuzzrun"
	"patchbay/backend/servers"
)

// Fuzzing is a short run of the fuzzer on a server.
type Fuzzing struct {
	fuzzrun.Report
	State flow.State `json:"state"`
	Note  string     `json:"note,omitempty"` // why it was skipped
}

func fuzzName(ref servers.Ref) string { return "fuzz " + ref.Name }

func (t *Tester) fuzz(ctx context.Context, p *servers.Project, ref servers.Ref, result *Fuzzing) (err error) {
	settings := p.Fuzz
	options := fuzzrun.Options{Seed: settings.Seed, Calls: settings.Calls, Allow: settings.Allow, MayBeRemote: settings.MayBeRemote, IgnoresHistory: true, IsShared: len(p.Refs()) > 1}
	result.Report, err = t.fuzzer.Run(ctx, ref, options, func(fuzzrun.Report) {})
	t.pool.HangUp(ref) // so that the flows do not meet what it has left
	result.Findings = slices.DeleteFunc(fuzz.Sorted(result.Findings), func(finding fuzz.Finding) bool { return slices.Contains(p.Check.Ignore, finding.Rule) })
	result.Findings = append([]fuzz.Finding{}, result.Findings...)
	switch {
	case errors.Is(err, fuzzrun.ErrRemote):
		result.Note, err = "it is not on this machine, and fuzz.remote is not set", nil
	case len(result.Findings) > 0:
		result.State = flow.Failed
	case result.Subjects == 0:
		result.Note = "nothing is marked read-only or allowed"
	case result.Worked == 0:
		result.Note = "no call worked"
	default:
		result.State = flow.Passed
	}
	return err
}
