package conform_test

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/gosdk"
	"patchbay/backend/wire"
)

// exhaustive tries every other type in place of one at random, and asks the SDKs about the flagged mutants too, to count them.
var exhaustive = os.Getenv("PATCHBAY_EVERY_MUTANT") != ""

// mutants returns a value with each member or item in turn deleted, nulled, retyped and given an odd value of its type.
func mutants(value gjson.Result, random *rand.Rand) (all []string) {
	if !value.IsObject() && !value.IsArray() {
		return nil
	}
	var keys, values []string
	for key, child := range value.ForEach {
		keys, values = append(keys, key.Str), append(values, child.Raw)
	}
	with := func(at int, raw string) string {
		var parts []string
		for i, part := range values {
			if i == at {
				part = raw
			}
			if value.IsObject() {
				parts = append(parts, keys[i], part)
			} else if part != "" {
				parts = append(parts, part)
			}
		}
		if value.IsObject() {
			return wire.Object(parts...)
		}
		return wire.Array(parts)
	}
	for i, raw := range values {
		others := []string{`"x y"`, "-1.5", "7", "true", "[]", "{}", `["x"]`, `{"x":1}`}
		if !exhaustive {
			child := gjson.Parse(raw)
			same := func(other string) bool {
				return other[0] == raw[0] || child.Type != gjson.JSON && gjson.Parse(other).Type == child.Type
			}
			odd, retyped := slices.IndexFunc(others, same), slices.DeleteFunc(slices.Clone(others), same)
			others = []string{retyped[random.IntN(len(retyped))], others[max(odd, 0)]}
		}
		for _, changed := range slices.Concat([]string{"", "null"}, others, mutants(gjson.Parse(raw), random)) {
			all = append(all, with(i, changed))
		}
	}
	return all
}

// refusers returns, for each sample, an official SDK that refuses it, or "".
func refusers(t *testing.T, samples []sample) []string {
	var lines strings.Builder
	for _, s := range samples {
		lines.WriteString(wire.Object("revision", wire.Quote(s.revision), "method", wire.Quote(s.method), "asTask", strconv.FormatBool(s.asTask), "message", s.body) + "\n")
	}
	node := exec.CommandContext(t.Context(), "node", "testdata/sdks.mjs")
	node.Stdin, node.Stderr = strings.NewReader(lines.String()), os.Stderr
	out, err := node.Output()
	verdicts := strings.Split(strings.TrimSuffix(string(out), "\n"), "\n")
	if err != nil || len(verdicts) != len(samples) {
		t.Fatalf("%d verdicts of %d: %v", len(verdicts), len(samples), err)
	}
	for i, s := range samples {
		frame := wire.Peek(s.body).Frame(wire.In, time.Time{})
		frame.Method = s.method
		if verdicts[i] == "" && gosdk.Refusals([]*wire.Frame{frame}, s.revision) != nil {
			verdicts[i] = "Go"
		}
	}
	return verdicts
}

// judgedElsewhere reports whether a mutant is the session's to judge, which alone knows its requests and the revision that it offered.
func judgedElsewhere(valid, mutant sample) bool {
	changed := func(path string) bool { return gjson.Get(valid.body, path).Raw != gjson.Get(mutant.body, path).Raw }
	renamed := func(path string) bool { return changed(path) && gjson.Get(mutant.body, path).Type == gjson.String }
	// Under another name, or with no id, it is a message of some extension.
	isAnother := renamed("method") || changed("id") && !gjson.Get(mutant.body, "id").Exists()
	return valid.method != "" && changed("id") || renamed("result.protocolVersion") || isAnother
}

func TestWhatAnOfficialSDKRefusesIsFlagged(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var valid, mutated []sample
	for _, revision := range wire.Revisions {
		valid = append(valid, validSamples(revision)...)
	}
	for _, original := range valid {
		for _, body := range mutants(gjson.Parse(original.body), random) {
			mutant := original
			mutant.body = body
			if !judgedElsewhere(original, mutant) && (exhaustive || mutant.flaws() == nil) {
				mutated = append(mutated, mutant)
			}
		}
	}
	broken := sample{revision: modern, method: wire.CallTool, body: `{"jsonrpc":"2.0","id":1,"result":{"content":[]}}`}
	verdicts := refusers(t, slices.Concat(valid, mutated, []sample{broken}))
	if verdicts[len(verdicts)-1] == "" {
		t.Fatal("the SDKs refuse nothing, so the test proves nothing")
	}
	for i, s := range valid {
		if flaws := s.flaws(); flaws != nil || verdicts[i] != "" {
			t.Errorf("%s: valid, but has %v and is refused by %q: %s", s.revision, flaws, verdicts[i], s.body)
		}
	}
	counts := map[string]int{}
	for i, s := range mutated {
		refuser, flaws := verdicts[len(valid)+i], s.flaws()
		isError := slices.ContainsFunc(flaws, func(flaw wire.Flaw) bool { return flaw.Rule != wire.IgnoredAdvice })
		switch {
		case refuser != "" && flaws == nil:
			t.Errorf("%s %s: %s refuses %s", s.revision, s.method, refuser, s.body)
		case refuser != "" && isError:
			counts["refused, and an error"]++
		case refuser != "":
			counts["refused, and a warning"]++
		case isError:
			counts["an error by the specification alone"]++
		}
	}
	t.Logf("%d valid messages, %d mutants put to the SDKs: %v", len(valid), len(mutated), counts)
}
