package core_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"patchbay/backend/config"
	"patchbay/backend/core"
	"patchbay/backend/mcptest"
	"patchbay/backend/wire"
)

func (b *bench) preview(source core.ImportSource) (candidates []core.Candidate, standings string) {
	candidates = must(b.PreviewImport(b.t.Context(), source))(b.t)
	for _, candidate := range candidates {
		standings += string(candidate.Standing) + ":" + candidate.SaveAs + " "
	}
	return candidates, strings.TrimSpace(standings)
}

func (b *bench) imports(candidates []core.Candidate, choices ...core.Choice) string {
	saved, _, err := b.Import(b.t.Context(), candidates, choices, false)
	check(b.t, err)
	return strings.Join(saved, " ")
}

func TestImportingTwiceAddsAndOverwritesNothing(t *testing.T) {
	const text = `{"mcpServers":{"db":{"command":"a","env":{"API_KEY":"first-secret"}},"none":{}},"projects":{"/p":{"mcpServers":{"db":{"command":"b"}}}}}`
	b := open(t)
	candidates, standings := b.preview(core.ImportSource{Text: text})
	equal(t, standings, "new:db skipped: new:db-2")
	equal(t, b.imports(candidates, core.Choice{Index: 0}, core.Choice{Index: 2}), "db db-2")
	b.nowhereStored("first-secret")
	_, standings = b.preview(core.ImportSource{Text: text})
	equal(t, standings, "saved:db skipped: saved:db-2")

	changed := core.ImportSource{Text: strings.Replace(text, "first", "second", 1)}
	candidates, standings = b.preview(changed)
	equal(t, standings, "conflict:db skipped: saved:db-2")
	equal(t, b.imports(candidates, core.Choice{Index: 0}), "db-3")
	equal(t, must(b.Reveal(t.Context(), "db", "[masked:API_KEY]"))(t), "first-secret")
	b.imports(candidates, core.Choice{Index: 0, Replace: true})
	equal(t, must(b.Reveal(t.Context(), "db", "[masked:API_KEY]"))(t), "second-secret")
}

func TestAnImportThatCannotBeSealedSavesNothing(t *testing.T) {
	b := open(t, noPassphrase)
	candidates, _ := b.preview(core.ImportSource{Text: `{"a":{"command":"a","env":{"KEY":"<YOUR_KEY>"}},"b":{"command":"b","env":{"KEY":"real"}}}`})
	_, _, err := b.Import(t.Context(), candidates, []core.Choice{{Index: 0}, {Index: 1}}, false)
	equal(t, errors.Is(err, core.ErrNeedsPassphrase), true)
	equal(t, len(must(b.Servers())(t)), 0)
	equal(t, b.imports(candidates, core.Choice{Index: 0}), "a")
}

func TestAnInstalledHostsCommandRunsOnlyOnceFilledInAndApproved(t *testing.T) {
	home, log := t.TempDir(), filepath.Join(t.TempDir(), "starts")
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	command, args := mcptest.Command(mcptest.Options{StartLog: log})
	entry := must(json.Marshal(map[string]any{"command": command, "args": args, "env": map[string]string{"TOKEN": "${input:t}", "AT": "${workspaceFolder}"}}))(t)
	for path, text := range map[string]string{".cursor/mcp.json": `{"mcpServers":{"s":` + string(entry) + `}}`, ".codex/config.toml": "[broken"} {
		check(t, os.MkdirAll(filepath.Join(home, filepath.Dir(path)), 0o700))
		check(t, os.WriteFile(filepath.Join(home, path), []byte(text), 0o600))
	}
	b := open(t)
	candidates, standings := b.preview(core.ImportSource{})
	equal(t, standings, "new:s skipped:")
	equal(t, len(must(b.InstalledOffer())(t)), 1)
	contains(t, candidates[1].Host+candidates[1].Skipped, "Codex", "line 1")
	b.imports(candidates, core.Choice{Index: 0})
	contains(t, failureOf(t, b.call("s", "env", ""), wire.StageSettings), "needs a value for t")

	seen := b.server("s").Definition
	filled := seen.Overlay(config.Server{Inputs: []config.Input{{Name: "t", Value: "entered-secret"}}})
	must(b.SaveServer(t.Context(), core.Edit{PreviousName: "s", Server: filled}))(t)
	contains(t, failureOf(t, b.call("s", "env", ""), wire.StageSettings), "not yet agreed")
	equal(t, errors.Is(b.Approve(seen), core.ErrInvalid), true)
	equal(t, starts(t, log), 0)
	check(t, b.Approve(b.server("s").Definition))
	contains(t, b.text("s", "env", ""), "TOKEN=entered-secret", "AT="+home)
	_, standings = b.preview(core.ImportSource{})
	equal(t, standings, "saved:s skipped:")
	b = b.restart(noPassphrase)
	equal(t, len(must(b.InstalledOffer())(t)), 0)
	b.nowhereStored("entered-secret")
}

func TestAPreviewAsksForThePassphraseToCompareSecrets(t *testing.T) {
	source := core.ImportSource{Text: `{"db":{"command":"a","env":{"API_KEY":"first-secret"}}}`}
	b := open(t)
	candidates, _ := b.preview(source)
	b.imports(candidates, core.Choice{Index: 0})
	b = b.restart(noPassphrase)
	_, err := b.PreviewImport(t.Context(), source)
	equal(t, errors.Is(err, core.ErrNeedsPassphrase), true)
	_, standings := b.preview(core.ImportSource{Text: `{"db":{"command":"other"}}`})
	equal(t, standings, "conflict:db")
}
