package flowedit_test

import (
	"os"
	"strings"
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/flowedit"
	"patchbay/backend/mcptest"
)

func keyAt(b *Bench, path string, place int) int {
	return b.FlowFiles.Outline(path, b.LoadFlow(path).Text).Steps[place].Key
}

func keep(b *Bench, path string, place int, text string) {
	step := flowedit.TypedStep{Key: keyAt(b, path, place), Peer: "s", Name: "echo"}
	Check(b.T, b.FlowEdits.Keep(b.T.Context(), path, flowedit.Unwritten{ID: "1", Step: step, Field: "args", Text: text}))
}

func TestUnwrittenTextFindsItsStepAfterARestart(t *testing.T) {
	const start, typedIn, other = "version: 1\nsteps:\n", "- {server: s, tool: echo, args: {n: 1}}\n", "- {server: s, tool: echo}\n"
	for name, meanwhile := range map[string]string{"moved": start + other + typedIn, "broken": "steps: [", "away": start + other} {
		t.Run(name, func(t *testing.T) {
			b, path := Open(t).Add(Stdio("s", mcptest.Options{})), WriteFlow(t, start+typedIn)
			keep(b, path, 0, `{"n":2}`)
			Check(t, os.WriteFile(path, []byte(meanwhile), 0o600))
			b = b.Restart()
			kept := Must(b.FlowEdits.Kept(t.Context(), path))(t)
			Equal(t, kept[0].Text, `{"n":2}`)

			Check(t, os.WriteFile(path, []byte(start+other+typedIn), 0o600))
			Equal(t, kept[0].Step.Key, keyAt(b, path, 1))
			Check(t, b.FlowEdits.Forget(path, kept[0].ID))
			Equal(t, len(Must(b.FlowEdits.Kept(t.Context(), path))(t)), 0)
		})
	}
}

func TestASecretInUnwrittenTextIsSealedOrMasked(t *testing.T) {
	const typed = `{"note":"mine","password":"typed-secret"}`
	b, path := Open(t).Add(Stdio("s", mcptest.Options{})), WriteFlow(t, twoEchoes)
	keep(b, path, 1, typed)
	b.NowhereStored("typed-secret")
	Equal(t, Must(b.Restart().FlowEdits.Kept(t.Context(), path))(t)[0].Text, typed)

	b = Open(t, NoPassphrase).Add(Stdio("s", mcptest.Options{}))
	keep(b, path, 1, typed)
	b.NowhereStored("typed-secret")
	Equal(t, strings.HasPrefix(Must(b.FlowEdits.Kept(t.Context(), path))(t)[0].Text, `{"note":"mine"`), true)
}
