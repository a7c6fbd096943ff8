//go:build interop

package interop_test

import (
	"testing"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/fuzzrun"
)

func TestTheFuzzerFindsThePythonDraftsBugsAndNoneInItsTwin(t *testing.T) {
	needs(t, "python")
	for _, args := range [][]string{nil, {"--mended"}} {
		b := Open(t, Headless).Add(config.Server{
			Name: "s", Transport: config.Stdio, Command: python, Args: append([]string{source("python/firstdraft/server.py")}, args...),
			Env: []config.Pair{{Name: "TMPDIR", Value: t.TempDir()}}, CallTimeoutMs: 2000,
		})
		report := Must(b.Fuzz.Run(t.Context(), b.Ref("s"), fuzzrun.Options{Allow: []string{"*"}, Seconds: 3600}, func(fuzzrun.Report) {}))(t)
		if args == nil {
			FindsExactly(t, "python/firstdraft/bugs.json", report.Findings)
		} else if len(report.Findings) > 0 {
			t.Errorf("the twin has %+v", report.Findings)
		}
	}
}
