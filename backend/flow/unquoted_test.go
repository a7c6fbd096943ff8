package flow_test

import (
	"fmt"
	"testing"

	"patchbay/backend/flow"
)

func TestWhatYAMLWouldLeaveOutIsRefused(t *testing.T) {
	for members, says := range map[string]string{
		"expect:\n  - ! (.text | contains(\"error\"))": ":5: YAML reads ! as a tag",
		"if: ! .json.done":                                         "jq negates with `| not`",
		"args:\n    é: !urgent x":                                  ":5: YAML reads !urgent as a tag",
		"args: {é: 1, n: &a ! x}":                                  ":4: YAML reads ! as a tag",
		"args: {n: !!int 5}":                                       ":4: YAML reads !!int as a tag",
		"args:\n    note: &co and sons":                            ":5: YAML reads &co as an anchor",
		"args:\n    space: &nbsp":                                  ":5: YAML reads &nbsp as an anchor",
		"args:\n    note: *urgent":                                 ":5: unknown anchor 'urgent' referenced; text that starts with * needs quotes",
		"args:\n    note: fix order #12":                           ":5: YAML reads #12 as a comment",
		"args:\n    channel: #general":                             ":5: YAML reads #general as a comment",
		"answers:\n  - reply: take #2":                             ":5: YAML reads #2 as a comment",
		"args: {note: hello, world}":                               `:4: YAML reads "world" as a key with no value`,
		"expect:\n  - .text == \"no #1\"":                          "YAML ends it at the #",
		"args:\nvars:\n  colour: #ff0000":                          ":6: YAML reads #ff0000 as a comment",
		"args:\n    note: Meet in #general":                        ":5: YAML reads #general as a comment",
		"args:\n    note: 2027-01-02 #日報":                          ":5: YAML reads #日報 as a comment",
		"args:\n    issues: 12 #13":                                ":5: YAML reads #13 as a comment",
		"args:\n    note: &co 5":                                   ":5: YAML reads &co as an anchor",
		"args:\nvars:\n  note: &co and sons":                       ":6: YAML reads &co as an anchor",
		"args:\n- resource: notes://Plan #b":                       ":5: YAML reads #b as a comment",
		"args:\nservers:\n  s:\n    env:\n      ROOM: in #general": ":8: YAML reads #general as a comment",
	} {
		_, err := flow.Parse("version: 1\nsteps:\n- tool: a\n  "+members+"\n", nil)
		has(t, fmt.Sprint(err), says)
	}
}

func TestQuotesCommentsAndAnchorsStillWork(t *testing.T) {
	states, _, sent := run(t, `- tool: jq #local
  args: #all of them
    filter: &same .
    input: # a comment!
    - '!urgent #1'
    - !!str 5
    - hi! a&b c#d # a comment
    - 7 #seven
    - "green" #TODO
    - 5 # the most
    - true #TODO
    - *same
  expect:
  - .json != null`)
	has(t, states+sent, "passed", `["!urgent #1","5","hi! a&b c#d",7,"green",5,true,"."]`)
}
