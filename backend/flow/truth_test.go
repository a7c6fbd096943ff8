package flow_test

import (
	"testing"

	"patchbay/backend/flow"
)

func mistaken(t *testing.T, written, given, steps string) bool {
	t.Helper()
	parsed, err := flow.Parse("version: 1\nvars: {"+written+"}\nsteps:\n- {tool: a, "+steps+"}", []string{"v"})
	if err != nil {
		t.Fatal(err)
	}
	return len(parsed.MistakenForTrue(map[string]string{"v": given})) > 0
}

func TestTextIsRefusedWhereverItsTruthIsTaken(t *testing.T) {
	for keys, want := range map[string]bool{
		`if: $v`:                                      true,
		`if: ($v // false)`:                           true,
		`if: $v and .json.ok`:                         true,
		`until: .json.ok or $v`:                       true,
		`each: '1 | select($v)'`:                      true,
		`expect: [$v | not | not]`:                    true,
		`answers: [{when: $v, accept: true}]`:         true,
		`args: {dry: '${{ $v | not }}'}`:              true,
		`args: {n: '${{ if $v then 1 else 2 end }}'}`: true,
		`args: {n: '${{ if .json then 1 elif $v then 2 else 3 end }}'}`: true,

		`if: $v == "y" and $v != null`:                  false,
		`if: $v | test("y") | not`:                      false,
		`if: $v.on`:                                     false,
		`args: {n: '${{ $v // "x" }}'}`:                 false,
		`capture: {v: .json}}` + "\n- {tool: b, if: $v": false,
	} {
		if mistaken(t, "v: null", `"nope"`, keys) != want {
			t.Errorf("%s: want refused to be %v", keys, want)
		}
	}
}

func TestWhichValuesMayBeMeantAsFalse(t *testing.T) {
	for _, c := range []struct {
		written, given string
		refused        bool
	}{
		{"", `"n"`, true}, {"v: null", `"false"`, true}, {"v: null", `0`, true},
		{"v: n", "", true}, {"v: no", "", true}, {"v: yes", `"off"`, true},
		{"v: null", `"true"`, false}, {"v: null", `false`, false}, {"v: null", `null`, false}, {"", `1`, false},
		{"v: SAVE10", "", false}, {"v: SAVE10", `"SAVE20"`, false}, {"v: no", `true`, false},
	} {
		if mistaken(t, c.written, c.given, "if: $v and true") != c.refused {
			t.Errorf("%+v does not hold", c)
		}
	}
}
