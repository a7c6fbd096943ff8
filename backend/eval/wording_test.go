package eval_test

import (
	"testing"

	"patchbay/backend/eval"
)

func TestAMaskInAPromptStandsOnlyForWhatCouldBeASecret(t *testing.T) {
	recording := eval.NewRecording()
	recording.Cases = []*eval.Entry{{ID: "a", Prompt: "Come in with [masked:password]"}}
	for prompt, isStale := range map[string]bool{
		"Come in with marlin4242": false, "Come in with friends": true, "Go out with marlin4242": true, "Come in with [masked:pin]": true,
	} {
		if _, changes := recording.Find(&eval.Entry{ID: "a", Prompt: prompt}); (changes != nil) != isStale {
			t.Errorf("%s: %v", prompt, changes)
		}
	}
}
