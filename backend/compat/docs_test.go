package compat

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"patchbay/backend/config"
)

func TestTheDocsListEveryHostAndRuleAsItIs(t *testing.T) {
	page, err := os.ReadFile("../../docs/hosts.md")
	if err != nil {
		t.Fatal(err)
	}
	var rows []string
	for _, host := range config.Hosts {
		rows = append(rows, fmt.Sprintf("| `%s` | %s | %s |", host.ID, host.Client, strings.Join(host.Declares.Names(), ", ")))
	}
	for _, rule := range Rules {
		source := strings.TrimSpace(fmt.Sprintf("[%s](%s) %s", rule.Source.Date, rule.Source.URL, rule.Source.Note))
		reason := strings.NewReplacer("_", `\_`, "$", `\$`, `\`, `\\`).Replace(rule.Reason)
		rows = append(rows, fmt.Sprintf("| `%s` | %s | %s | %s | %s |", rule.ID, strings.Join(rule.Hosts, ", "), rule.Effect, reason, source))
	}
	for _, row := range rows {
		if !strings.Contains(string(page), row) {
			t.Errorf("docs/hosts.md lacks the row:\n%s", row)
		}
	}
	_, table, _ := strings.Cut(string(page), "\n## Rules\n")
	if listed := strings.Count(table, "\n| `"); listed != len(Rules) {
		t.Errorf("docs/hosts.md lists %d rules of %d", listed, len(Rules))
	}
}
