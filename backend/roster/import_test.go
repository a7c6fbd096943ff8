package roster_test

import (
	"encoding/json"
	"errors"
	"fmt"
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
	Equal(t, Must(b.Roster.Reveal(t.Context(), "db", b.Server("db").Revision, "[masked:API_KEY]"))(t), "first-secret")
	b.Import(candidates, roster.Choice{Index: 0, Replace: true})
	Equal(t, Must(b.Roster.Reveal(t.Context(), "db", b.Server("db").Revision, "[masked:API_KEY]"))(t), "second-secret")
}

func TestAnEntryIsNotTakenForSavedInAServerThatAnotherReplaces(t *testing.T) {
	b := Open(t).Add(config.Server{Name: "db", Transport: config.Stdio, Command: "old", NoHistory: true})
	candidates, standings := b.Preview(servers.ImportSource{Text: `{"db-old":{"command":"old"},"db":{"command":"new"}}`})
	Equal(t, standings, "new:db-old conflict:db")
	Equal(t, b.Import(candidates, roster.Choice{Index: 0}, roster.Choice{Index: 1, Replace: true}), "db-old db")
	Equal(t, b.Server("db").Definition.NoHistory, true)
}

func TestAReplacementKeepsTheSecretMarksOfBoth(t *testing.T) {
	b := Open(t).Add(config.Server{Name: "s", Transport: config.Stdio, Command: "old", Secret: []string{"SHOP"}})
	candidates, _ := b.Preview(servers.ImportSource{Text: `{"s":{"command":"new","env":{"SHOP":"north-street","TILL":"by-the-door"}}}`})
	candidates[0].Server.Secret = []string{"TILL"} // as a registry's isSecret does
	b.Import(candidates, roster.Choice{Index: 0, Replace: true})
	b.NowhereStored("north-street")
	b.NowhereStored("by-the-door")
}

func TestAnImportReplacesOnlyTheServerThatItsPreviewSaw(t *testing.T) {
	b := Open(t).Add(config.Server{Name: "s", Transport: config.Stdio, Command: "old"})
	candidates, _ := b.Preview(servers.ImportSource{Text: `{"s":{"command":"imported"}}`})
	replace := []roster.Choice{{Index: 0, Replace: true}}
	Must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: config.Server{Name: "s", Transport: config.Stdio, Command: "edited"}}))(t)
	_, _, err := b.Roster.Import(t.Context(), candidates, replace, false)
	Equal(t, errors.Is(err, reject.ErrInvalid), true)
	Equal(t, b.Server("s").Definition.Command, "edited")

	Must(b.Roster.Remove(t.Context(), "s"))(t)
	_, _, err = b.Roster.Import(t.Context(), candidates, replace, false)
	Equal(t, errors.Is(err, reject.ErrNotFound), true)
}

func TestAnEntryWithOtherSettingsIsNotTakenForSaved(t *testing.T) {
	b := Open(t).Add(config.Server{Name: "s", Transport: config.HTTP, URL: "https://example.invalid/mcp", CallTimeoutMs: 5000, OAuth: config.OAuth{ClientID: "one"}})
	for settings, want := range map[string]string{
		`"type":"http"`: "saved:s", `"timeout":5000,"oauth":{"clientId":"one"}`: "saved:s",
		`"timeout":90000`: "conflict:s", `"oauth":{"clientId":"two"}`: "conflict:s",
	} {
		_, standings := b.Preview(servers.ImportSource{Text: `{"s":{"url":"https://example.invalid/mcp",` + settings + `}}`})
		Equal(t, standings, want)
	}
}

func TestAnswersDoNotUndoAChangeMadeWhileTheyWereAskedFor(t *testing.T) {
	b := Open(t)
	candidates, _ := b.Preview(servers.ImportSource{Text: `{"s":{"command":"old","env":{"REGION":"${input:region}"}}}`})
	b.Import(candidates, roster.Choice{Index: 0})
	asked := Must(b.Roster.Prerequisites(t.Context(), "s"))(t)
	_, _, err := b.Roster.FillInputs(t.Context(), b.Ref("s"), func(roster.Gap) (string, error) {
		_, err := b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: config.Server{Name: "s", Transport: config.Stdio, Command: "new"}})
		return "north", err
	})
	Equal(t, errors.Is(err, reject.ErrInvalid), true)
	_, err = b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: asked.Definition, Revision: asked.Revision})
	Equal(t, errors.Is(err, reject.ErrInvalid), true)
	Equal(t, b.Server("s").Definition.Command, "new")
}

func TestAnExportNamesTheSettingsThatItLeavesOut(t *testing.T) {
	b := Open(t).Add(config.Server{Name: "s", Transport: config.Stdio, Command: "a", CallTimeoutMs: 5000, Roots: []string{t.TempDir()}})
	Contains(t, strings.Join(Must(b.Roster.Export(t.Context(), "codex", nil))(t).Notes, " "), "its timeouts are not", "its roots are not")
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

func TestAReplacementKeepsTheUsersChoices(t *testing.T) {
	const same, other = `"url":"https://shop.invalid/mcp"`, `"url":"https://other.invalid/mcp"`
	for entry, want := range map[string]string{
		same:                                    "moss-and-fern-42 true",
		other:                                   " false",
		same + `,"oauth":{"scopes":["b"]}`:      "moss-and-fern-42 true",
		same + `,"oauth":{"clientId":"theirs"}`: " true",
	} {
		b := Open(t).Add(config.Server{
			Name: "s", Transport: config.HTTP, URL: "https://shop.invalid/mcp",
			Protocol: "2025-06-18", LogLevel: "error", Roots: []string{"/srv/shop"},
			OAuth: config.OAuth{ClientID: "mine", ClientSecret: "moss-and-fern-42"}, TLS: config.TLS{SkipVerify: true},
		})
		candidates, _ := b.Preview(servers.ImportSource{Text: `{"s":{"headers":{"X-Region":"eu"},` + entry + `}}`})
		b.Import(candidates, roster.Choice{Index: 0, Replace: true})
		server, _, err := b.Servers.Unsealed(t.Context(), b.Ref("s"))
		Check(t, err)
		Equal(t, fmt.Sprintln(server.Protocol, server.LogLevel, server.Roots), "2025-06-18 error [/srv/shop]\n")
		Equal(t, fmt.Sprintf("%s %t", server.OAuth.ClientSecret, server.TLS.SkipVerify), want)
		b.NowhereStored("moss-and-fern-42")
	}
}

func TestAReplacementAsksForItsInputsAgain(t *testing.T) {
	b := Open(t)
	candidates, _ := b.Preview(servers.ImportSource{Text: `{"s":{"command":"shop","env":{"API_KEY":"${input:key}"}}}`})
	candidates[0].Server.Inputs[0].Value = "moss-and-fern-42"
	b.Import(candidates, roster.Choice{Index: 0})
	candidates, _ = b.Preview(servers.ImportSource{Text: `{"s":{"command":"shop","env":{"API_KEY":"${input:key}","HOST":"other.invalid"}}}`})
	b.Import(candidates, roster.Choice{Index: 0, Replace: true})
	Equal(t, len(b.Server("s").Definition.Missing()), 1)
}
