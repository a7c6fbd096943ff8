package roster_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/reject"
	"patchbay/backend/roster"
	"patchbay/backend/servers"
	"patchbay/backend/vault"
	"patchbay/backend/wire"
)

func TestImportingTwiceAddsAndOverwritesNothing(t *testing.T) {
	const text = `{"mcpServers":{"db":{"command":"a","env":{"API_KEY":"first-secret"}},"none":{}},"projects":{"/p":{"mcpServers":{"db":{"command":"b"}}}}}`
	b := Open(t)
	candidates, standings := b.Preview(servers.ImportSource{Text: text})
	Equal(t, standings, "new:db skipped: new:db-2")
	Equal(t, b.Import(candidates, roster.Choice{Index: 0}, roster.Choice{Index: 2}), "db db-2")
	b.NowhereStored("first-secret")
	_, standings = b.Preview(servers.ImportSource{Text: text})
	Equal(t, standings, "saved:db skipped: saved:db-2")

	changed := servers.ImportSource{Text: strings.Replace(text, "first", "second", 1)}
	candidates, standings = b.Preview(changed)
	Equal(t, standings, "conflict:db skipped: saved:db-2")
	Equal(t, b.Import(candidates, roster.Choice{Index: 0}), "db-3")
	Equal(t, Must(b.Roster.Reveal(t.Context(), "db", "[masked:API_KEY]"))(t), "first-secret")
	b.Import(candidates, roster.Choice{Index: 0, Replace: true})
	Equal(t, Must(b.Roster.Reveal(t.Context(), "db", "[masked:API_KEY]"))(t), "second-secret")
}

func TestAnImportThatCannotBeSealedSavesNothing(t *testing.T) {
	b := Open(t, NoPassphrase)
	candidates, _ := b.Preview(servers.ImportSource{Text: `{"a":{"command":"a","env":{"KEY":"<YOUR_KEY>"}},"b":{"command":"b","env":{"KEY":"real"}}}`})
	_, _, err := b.Roster.Import(t.Context(), candidates, []roster.Choice{{Index: 0}, {Index: 1}}, false)
	Equal(t, errors.Is(err, vault.ErrNeedsPassphrase), true)
	Equal(t, len(Must(b.Roster.List())(t)), 0)
	Equal(t, b.Import(candidates, roster.Choice{Index: 0}), "a")
}

func TestAnInstalledHostsCommandRunsOnlyOnceFilledInAndApproved(t *testing.T) {
	home, log := t.TempDir(), filepath.Join(t.TempDir(), "starts")
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	command, args := mcptest.Command(mcptest.Options{StartLog: log})
	entry := Must(json.Marshal(map[string]any{"command": command, "args": args, "env": map[string]string{"TOKEN": "${input:t}", "AT": "${workspaceFolder}"}}))(t)
	for path, text := range map[string]string{".cursor/mcp.json": `{"mcpServers":{"s":` + string(entry) + `}}`, ".codex/config.toml": "[broken"} {
		Check(t, os.MkdirAll(filepath.Join(home, filepath.Dir(path)), 0o700))
		Check(t, os.WriteFile(filepath.Join(home, path), []byte(text), 0o600))
	}
	b := Open(t)
	candidates, standings := b.Preview(servers.ImportSource{})
	Equal(t, standings, "new:s skipped:")
	Equal(t, len(Must(b.Servers.InstalledOffer())(t)), 1)
	Contains(t, candidates[1].Host+candidates[1].Skipped, "Codex", "line 1")
	b.Import(candidates, roster.Choice{Index: 0})
	Contains(t, FailureOf(t, b.Call("s", "env", ""), wire.StageSettings), "needs a value for t")

	seen := b.Server("s").Definition
	filled := seen.Overlay(config.Server{Inputs: []config.Input{{Name: "t", Value: "entered-secret"}}})
	Must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: filled}))(t)
	Contains(t, FailureOf(t, b.Call("s", "env", ""), wire.StageSettings), "not yet agreed")
	Equal(t, errors.Is(b.Roster.Approve(seen), reject.ErrInvalid), true)
	Equal(t, Starts(t, log), 0)
	Check(t, b.Roster.Approve(b.Server("s").Definition))
	Contains(t, b.Text("s", "env", ""), "TOKEN=entered-secret", "AT="+home)
	_, standings = b.Preview(servers.ImportSource{})
	Equal(t, standings, "saved:s skipped:")
	b = b.Restart(NoPassphrase)
	Equal(t, len(Must(b.Servers.InstalledOffer())(t)), 0)
	b.NowhereStored("entered-secret")
}
