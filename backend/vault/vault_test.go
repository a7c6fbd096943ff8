package vault_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/zalando/go-keyring"

	"patchbay/backend/vault"
)

const secret = "hunter2-hunter2"

type keyList []vault.Key

func (k *keyList) Keys() ([]vault.Key, error) { return *k, nil }

func (k *keyList) AddKey(key vault.Key) error {
	*k = append(*k, key)
	return nil
}

// useKeyring puts an empty keyring in memory, or one that fails, in place of the user's.
func useKeyring(t *testing.T, failure error) {
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+t.TempDir()+"/none")
	keyring.MockInitWithError(failure)
}

func seal(t *testing.T, v *vault.Vault) []byte {
	t.Helper()
	sealed, err := v.Seal(t.Context(), []byte(secret))
	if err != nil || bytes.Contains(sealed, []byte(secret)) {
		t.Fatalf("sealed %q, %v", sealed, err)
	}
	return sealed
}

func expectOpens(t *testing.T, v *vault.Vault, sealed []byte) {
	t.Helper()
	if value, err := v.Open(t.Context(), sealed); string(value) != secret || err != nil {
		t.Fatalf("opened %q, %v", value, err)
	}
}

func TestAKeyringKeyOpensInAnotherVaultUntilItIsLost(t *testing.T) {
	useKeyring(t, nil)
	keys := &keyList{}
	first := vault.New(keys, "", nil)
	sealed := seal(t, first)
	if bytes.Equal(sealed, seal(t, first)) {
		t.Error("a value is sealed the same way twice")
	}
	expectOpens(t, vault.New(keys, "", nil), sealed)

	useKeyring(t, nil)
	if _, err := vault.New(keys, "", nil).Open(t.Context(), sealed); err == nil || !strings.Contains(err.Error(), "no longer holds the key") {
		t.Errorf("with the key lost: %v", err)
	}
}

func TestOnlyTheRightPassphraseOpens(t *testing.T) {
	useKeyring(t, errors.New("locked"))
	keys := &keyList{}
	if _, err := vault.New(keys, "", nil).Seal(t.Context(), nil); !errors.Is(err, vault.ErrNoKey) {
		t.Errorf("with nothing to seal with: %v", err)
	}
	sealed := seal(t, vault.New(keys, "right", nil))
	for passphrase, want := range map[string]string{"": "set PATCHBAY_PASSPHRASE", "wrong": "the passphrase is wrong"} {
		later := vault.New(keys, passphrase, nil)
		if _, err := later.Open(t.Context(), sealed); !vault.Locked(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("with %q: %v", passphrase, err)
		}
		if err := later.Unlock("right"); err != nil {
			t.Fatal(err)
		}
		expectOpens(t, later, sealed)
	}
}

func TestWhatIsAtHandNeverAsks(t *testing.T) {
	useKeyring(t, errors.New("locked"))
	keys := &keyList{}
	first := vault.New(keys, "right", nil)
	sealed := seal(t, first)
	asked := 0
	later := vault.New(keys, "", func(bool) (string, error) {
		asked++
		return "right", nil
	})
	if later.Ready() || later.OpenAtHand(sealed) != nil || later.TagKey() != nil || asked != 0 {
		t.Fatalf("a key was at hand, after asking %d times", asked)
	}
	expectOpens(t, later, sealed)
	if string(later.OpenAtHand(sealed)) != secret || !later.Ready() || !bytes.Equal(later.TagKey(), first.TagKey()) || asked != 1 {
		t.Errorf("the key is not at hand, after asking %d times", asked)
	}
}

func TestADamagedValueNeverOpens(t *testing.T) {
	useKeyring(t, nil)
	v := vault.New(&keyList{}, "", nil)
	sealed := seal(t, v)
	for at := range sealed {
		flipped := bytes.Clone(sealed)
		flipped[at] ^= 1
		for _, damaged := range [][]byte{flipped, sealed[:at]} {
			if _, err := v.Open(t.Context(), damaged); err == nil || vault.Locked(err) {
				t.Fatalf("damaged at byte %d: %v", at, err)
			}
		}
	}
}
