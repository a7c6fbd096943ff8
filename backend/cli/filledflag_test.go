package cli

import (
	"strings"
	"testing"
)

func TestAnEmptyFlagThatPicksTheTargetIsAUsageError(t *testing.T) {
	t.Parallel()
	for _, line := range []string{
		"history replay 1 --server", "mock recording --server", "tools demo -e", "check demo --versus", "tools demo --config",
	} {
		root := newTestRoot(t)
		root.SetArgs(append(strings.Fields(line), ""))
		err := root.Execute()
		if err == nil || !strings.Contains(err.Error(), "it is empty") || !strings.Contains(err.Error(), usageLabel) {
			t.Errorf("%s '': %v", line, err)
		}
	}
}
