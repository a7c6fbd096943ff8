package servers_test

import (
	"errors"
	"path/filepath"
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
