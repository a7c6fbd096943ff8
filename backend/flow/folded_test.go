package flow_test

import (
	"fmt"
	"strings"
	"testing"

	"patchbay/backend/flow"
)

func TestAJQCommentThatWouldTakeInCodeIsRefused(t *testing.T) {
	places := []string{"expect:\n  - ", "if: ", "until: ", "each: ", "capture:\n    v: ", "cases:\n  - until: ", "answers:\n  - decline: true\n    when: ", "args:\n    filter: "}
	for written, refused := range map[string]bool{
		">\n.text # the name\nand false":              true,
		">- # why\n.text != \"#\" # one\n# two\nor 1": true,
		"'.text # it''s\nand false'":                  true,
		"\".text # \\\"a\\\" \\\nand false\"":         true,
		".text#name\nand false":                       true,
		"|\n.text # C:\\\nand false":                  true,
		">\n${{ .text # the name\nand false }}":       true,
		">\n\"\\(\")\")\" # the name\nand false":      true,
		"|\n.text # the name\nand false":              false,
		">\n.text\nand false # last\n# and more":      false,
		">\n.text # the name\n\nand false":            false,
		">\n.text # the name\n  and false":            false,
		">\n.text == \"a # \\(\"#\") b\"\nand false":  false,
		"\".text # the name\\n\nand false\"":          false,
		"'.text # it''s\n'":                           false,
	} {
		for _, place := range places {
			for _, lineEnd := range []string{"\n", "\r\n"} {
				text := "version: 1\nsteps:\n- server: patchbay\n  tool: jq\n  " + place + strings.ReplaceAll(written, "\n", "\n        ") + "\n"
				_, err := flow.Parse(strings.ReplaceAll(text, "\n", lineEnd), nil)
				if refused != (err != nil) || refused && !strings.Contains(err.Error(), "would take in the line after it") {
					t.Errorf("%s: %v", text, err)
				}
			}
		}
	}
	_, err := flow.Parse("version: 1\nsteps:\n- tool: a\n  args:\n    n: >\n      No #1 ${{ 1 # one\n      + 2 }}\n", nil)
	has(t, fmt.Sprint(err), ":5: the jq comment would take in the line after it, + 2")
}
