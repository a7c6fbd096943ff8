package servers_test

import (
	"errors"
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
