package core_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"patchbay/backend/config"
	"patchbay/backend/mcptest"
	"patchbay/backend/reject"
	"patchbay/backend/roster"
	"patchbay/backend/servers"
	"patchbay/backend/vault"
	"patchbay/backend/wire"
)

func (b *bench) preview(source servers.ImportSource) (candidates []servers.Candidate, standings string) {
	candidates = must(b.Servers.PreviewImport(b.t.Context(), source))(b.t)
	for _, candidate := range candidates {
		standings += string(candidate.Standing) + ":" + candidate.SaveAs + " "
	}
	return candidates, strings.TrimSpace(standings)
}

func (b *bench) imports(candidates []servers.Candidate, choices ...roster.Choice) string {
	saved, _, err := b.Roster.Import(b.t.Context(), candidates, choices, false)
	check(b.t, err)
	return strings.Join(saved, " ")
}

func TestImportingTwiceAddsAndOverwritesNothing(t *testing.T) {
	const text = `{"mcpServers":{"db":{"command":"a","env":{"API_KEY":"first-secret"}},"none":{}},"projects":{"/p":{"mcpServers":{"db":{"command":"b"}}}}}`
	b := open(t)
	candidates, standings := b.preview(servers.ImportSource{Text: text})
	equal(t, standings, "new:db skipped: new:db-2")
	equal(t, b.imports(candidates, roster.Choice{Index: 0}, roster.Choice{Index: 2}), "db db-2")
	b.nowhereStored("first-secret")
	_, standings = b.preview(servers.ImportSource{Text: text})
	equal(t, standings, "saved:db skipped: saved:db-2")

	changed := servers.ImportSource{Text: strings.Replace(text, "first", "second", 1)}
	candidates, standings = b.preview(changed)
	equal(t, standings, "conflict:db skipped: saved:db-2")
	equal(t, b.imports(candidates, roster.Choice{Index: 0}), "db-3")
	equal(t, must(b.Roster.Reveal(t.Context(), "db", "[masked:API_KEY]"))(t), "first-secret")
	b.imports(candidates, roster.Choice{Index: 0, Replace: true})
	equal(t, must(b.Roster.Reveal(t.Context(), "db", "[masked:API_KEY]"))(t), "second-secret")
}

func TestAnImportThatCannotBeSealedSavesNothing(t *testing.T) {
	b := open(t, noPassphrase)
	candidates, _ := b.preview(servers.ImportSource{Text: `{"a":{"command":"a","env":{"KEY":"<YOUR_KEY>"}},"b":{"command":"b","env":{"KEY":"real"}}}`})
	_, _, err := b.Roster.Import(t.Context(), candidates, []roster.Choice{{Index: 0}, {Index: 1}}, false)
	equal(t, errors.Is(err, vault.ErrNeedsPassphrase), true)
	equal(t, len(must(b.Roster.List())(t)), 0)
	equal(t, b.imports(candidates, roster.Choice{Index: 0}), "a")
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
	candidates, standings := b.preview(servers.ImportSource{})
	equal(t, standings, "new:s skipped:")
	equal(t, len(must(b.Servers.InstalledOffer())(t)), 1)
	contains(t, candidates[1].Host+candidates[1].Skipped, "Codex", "line 1")
	b.imports(candidates, roster.Choice{Index: 0})
	contains(t, failureOf(t, b.call("s", "env", ""), wire.StageSettings), "needs a value for t")

	seen := b.server("s").Definition
	filled := seen.Overlay(config.Server{Inputs: []config.Input{{Name: "t", Value: "entered-secret"}}})
	must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: filled}))(t)
	contains(t, failureOf(t, b.call("s", "env", ""), wire.StageSettings), "not yet agreed")
	equal(t, errors.Is(b.Roster.Approve(seen), reject.ErrInvalid), true)
	equal(t, starts(t, log), 0)
	check(t, b.Roster.Approve(b.server("s").Definition))
	contains(t, b.text("s", "env", ""), "TOKEN=entered-secret", "AT="+home)
	_, standings = b.preview(servers.ImportSource{})
	equal(t, standings, "saved:s skipped:")
	b = b.restart(noPassphrase)
	equal(t, len(must(b.Servers.InstalledOffer())(t)), 0)
	b.nowhereStored("entered-secret")
}

func TestAPreviewAsksForThePassphraseToCompareSecrets(t *testing.T) {
	source := servers.ImportSource{Text: `{"db":{"command":"a","env":{"API_KEY":"first-secret"}}}`}
	b := open(t)
	candidates, _ := b.preview(source)
	b.imports(candidates, roster.Choice{Index: 0})
	b = b.restart(noPassphrase)
	_, err := b.Servers.PreviewImport(t.Context(), source)
	equal(t, errors.Is(err, vault.ErrNeedsPassphrase), true)
	_, standings := b.preview(servers.ImportSource{Text: `{"db":{"command":"other"}}`})
	equal(t, standings, "conflict:db")
}
