package coretest

import (
	"os"
	"slices"
	"testing"

	"github.com/tidwall/gjson"

	"patchbay/backend/fuzz"
)

// rulesOfKind says which of the fuzzer's rules show each kind of seeded bug.
var rulesOfKind = map[string][]string{
	"crash": {"crash"}, "hang": {"hang"}, "internal-error": {"internal-error", "result-stack-trace"}, "invalid-reply": {"invalid-message", "malformed-frame"},
	"stdout-noise": {"stdout-noise"}, "output-schema": {"broken-output-schema"}, "credential": {"result-credential"}, "too-large": {"result-too-large"},
	"forbidden-accepted": {"forbidden-input-accepted"}, "schema-lies": {"valid-input-refused"}, "endless-paging": {"endless-paging"},
	"read-only-mutates": {"read-only-changes-state"}, "path-escape": {"path-escape"},
}

// FindsExactly fails unless there is one finding for each bug in a bugs.json, and no other.
func FindsExactly(t *testing.T, path string, findings []fuzz.Finding) {
	t.Helper()
	findings = slices.Clone(findings)
	for _, bug := range gjson.ParseBytes(Must(os.ReadFile(path))(t)).Array() {
		place := slices.IndexFunc(findings, func(finding fuzz.Finding) bool {
			return finding.Subject == bug.Get("subject").Str && slices.Contains(rulesOfKind[bug.Get("kind").Str], finding.Rule)
		})
		if place < 0 {
			t.Errorf("not found: %s", bug.Get("@ugly"))
			continue
		}
		findings = slices.Delete(findings, place, place+1)
	}
	for _, finding := range findings {
		t.Errorf("not a bug, or found twice: %s %s %.200s: %s", finding.Rule, finding.Subject, finding.Arguments, finding.Message)
	}
}
