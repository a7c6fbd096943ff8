package flow_test

import (
	"strings"
	"testing"

	"patchbay/backend/wire"
)

func TestAFailureShowsExpectedAndGot(t *testing.T) {
	long := strings.Repeat("word ", 100)
	value := `{"n": 1.0, "big": 9007199254740993, "tags": ["a", "b"], "lines": "x\ny", "long": "` + long + `end", "o": {"k": 1.0, "v": 2, "x": null}}`
	for expectation, says := range map[string]string{
		`2 <= .json.n`:                          "expected: at least 2\ngot:      1.0",
		`.json.n == 1 and .json.tags[0] == "b"`: "in .json.tags[0] == \"b\"\nexpected: \"b\"\ngot:      \"a\"",
		`.json.o == {k: 1, v: 3, w: []}`: `expected: {"k":1,"v":3,"w":[]}` + "\n" + `got:      {"k":1.0,"v":2,"x":null}` +
			"\nat .v: expected 3, got 2\nat .w: missing, expected []\nat .x: not expected, got null",
		`[.json.big] == [9007199254740992]`:  "at .[0]: expected 9007199254740992, got 9007199254740993",
		`.json.lines == "x\nz"`:              "\nline 2: expected \"z\", got \"y\"",
		`.json.long == "` + long + `other"`:  `word other", got …word word word word end"`,
		`[range(20)] == [range(20) + 100]`:   "and 12 more",
		`.json.tags | contains(["a"]) | not`: "expected: not to contain [\"a\"]\ngot:      [\"a\",\"b\"]",
		`.json.tags[0] | IN("x", "y")`:       "expected: one of \"x\", \"y\"\ngot:      \"a\"",
		`.json.tags | all(. == "a")`:         "expected: every item to satisfy . == \"a\"\ngot:      \"b\"",
		`any(.json.tags[]; . == "c")`:        "expected: an item that satisfies . == \"c\"\ngot:      [\"a\",\"b\"]",
		`.json.none > 1`:                     "missing (null)\nexpected: more than 1\ngot:      null",
		`.json.n | isnan`:                    ".json.n is 1.0",
		`.tokens < 100`:                      "expected: less than 100\ngot:      149",
	} {
		_, problems, _ := run(t, "- {tool: jq, args: {filter: ., input: "+value+"}, expect: ["+wire.Quote(expectation)+"]}")
		if !strings.HasSuffix(problems, says) || problems == "" {
			t.Errorf("want the end to be\n%s\nof\n%s", says, problems)
		}
	}
}
