package servers_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/roster"
	"patchbay/backend/servers"
	"patchbay/backend/vault"
)

func TestAPreviewAsksForThePassphraseToCompareSecrets(t *testing.T) {
	source := servers.ImportSource{Text: `{"db":{"command":"a","env":{"API_KEY":"first-secret"}}}`}
	b := Open(t)
	candidates, _ := b.Preview(source)
	b.Import(candidates, roster.Choice{Index: 0})
	b = b.Restart(NoPassphrase)
	_, err := b.Servers.PreviewImport(t.Context(), source)
	Equal(t, errors.Is(err, vault.ErrNeedsPassphrase), true)
	_, standings := b.Preview(servers.ImportSource{Text: `{"db":{"command":"other"}}`})
	Equal(t, standings, "conflict:db")
}

func TestOneCommandInTwoFoldersIsTwoServersUnlessItFetchesWhatItRuns(t *testing.T) {
	b := Open(t)
	in := func(folder, transport string) servers.ImportSource {
		return servers.ImportSource{Path: filepath.Join(folder, ".mcp.json"), Text: `{"own":{"command":"npm","args":["start"]},
			"fetched":{"command":"npx","args":["made-up"]},"remote":{"type":"` + transport + `","url":"https://example.invalid/mcp"}}`}
	}
	first := in(t.TempDir(), "sse")
	candidates, _ := b.Preview(first)
	b.Import(candidates, roster.Choice{Index: 0}, roster.Choice{Index: 1}, roster.Choice{Index: 2})
	_, standings := b.Preview(first)
	Equal(t, standings, "saved:own saved:fetched saved:remote")
	_, standings = b.Preview(in(t.TempDir(), "http"))
	Equal(t, standings, "conflict:own saved:fetched conflict:remote")
}

func TestWhereAnEntryComesFromSaysWhetherItIsSaved(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	project, other := filepath.Join(t.TempDir(), ".mcp.json"), filepath.Join(t.TempDir(), ".cursor", "mcp.json")
	cursor, windsurf := filepath.Join(home, ".cursor", "mcp.json"), filepath.Join(home, ".codeium", "windsurf", "mcp_config.json")
	const noFile = ""
	Check(t, os.MkdirAll(filepath.Join(filepath.Dir(project), "node_modules", ".bin", "installed"), 0o755))
	for _, c := range []struct {
		line, db, first, second string
		want                    servers.Standing
	}{
		{"/usr/bin/python3 -m srv", "", project, other, servers.Conflict},
		{"docker compose run --rm mcp", "", project, other, servers.Conflict},
		{"~/.local/bin/uv run srv", "", project, other, servers.Conflict},
		{"make", "", project, other, servers.Conflict},
		{"make", "", cursor, project, servers.Conflict},
		{"make", "", project, project, servers.Present},
		{"npx made-up --db=data/app.db", "", project, other, servers.Conflict},
		{"npx made-up", "data/app.db", project, other, servers.Conflict},
		{"npx made-up", "app.db", project, other, servers.Conflict},
		{"docker run -v .:/src made/up", "", project, other, servers.Conflict},
		{"npx -y @made/up@1.2.3 https://example.invalid/a", "/data/app.db", project, other, servers.Present},
		{"cmd /c npx.cmd made-up", "", project, other, servers.Present},
		{"docker run -i --rm made/up", "", project, other, servers.Present},
		{"made-up-server stdio", "", cursor, windsurf, servers.Present},
		{"node ./server.js", "", cursor, windsurf, servers.Conflict},
		{"made-up-server stdio", "", noFile, cursor, servers.Present},
		{"made-up-server stdio", "", noFile, other, servers.Conflict},
		{"npx --no-install made-up", "", project, other, servers.Conflict},
		{"npx installed", "", project, other, servers.Conflict},
		{"npx --package=installed@1 bin", "", project, other, servers.Conflict},
		{"made-up-server stdio", "", project, noFile, servers.Present},
	} {
		t.Run(c.line, func(t *testing.T) {
			words := strings.Fields(c.line)
			entry := map[string]any{"command": words[0], "args": words[1:], "env": map[string]string{"DB": c.db}}
			text := string(Must(json.Marshal(map[string]any{"s": entry}))(t))
			b := Open(t)
			candidates, _ := b.Preview(servers.ImportSource{Path: c.first, Text: text})
			b.Import(candidates, roster.Choice{Index: 0})
			candidates, _ = b.Preview(servers.ImportSource{Path: c.second, Text: text})
			Equal(t, candidates[0].Standing, c.want)
		})
	}
}
