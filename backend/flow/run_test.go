package flow_test

import (
	"strings"
	"testing"
)

func TestNoPartOfASecretIsReported(t *testing.T) {
	for _, rest := range []string{
		`expect: [.json == 1]`, `expect: [.json]`, `expect: [.json + 1 == 2]`, `expect: ['[.json] + 1 == 2']`, `outcome: toolError`,
		`each: '"` + secret + `"', expect: ['false']`,
	} {
		states, problems, _ := run(t, "- {tool: jq, args: {filter: ., input: "+secret+"}, "+rest+"}")
		if states != "failed" || strings.Contains(problems, "hush") {
			t.Errorf("%.30s: %s, %s", rest, states, problems)
		}
	}
}
