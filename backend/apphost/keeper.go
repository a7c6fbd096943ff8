package apphost

import (
	"context"
	"encoding/base64"
	"errors"
	"strings"

	"patchbay/backend/datafolder"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
)

// keeper stores an app's state beside its call: as a JSON object, or sealed and in base64.
type keeper struct {
	data   *datafolder.Folder
	masks  pool.Masks
	tool   string
	callID int64
}

func (k keeper) Load() (string, error) {
	stored, err := k.data.Store.Calls.AppState(k.callID)
	if err != nil || stored == "" || strings.HasPrefix(stored, "{") {
		return stored, err
	}
	sealed, err := base64.StdEncoding.DecodeString(stored)
	if err != nil {
		return "", err
	}
	state := k.data.Vault.OpenAtHand(sealed)
	if state == nil {
		return "", errors.New("it is sealed, and the key is locked")
	}
	return string(state), nil
}

// Save seals whenever it can without asking, since a value may be marked secret later.
// Masks would not do: the app must get back what it saved.
func (k keeper) Save(state string) error {
	switch {
	case state == "":
	case k.data.Vault.Ready():
		sealed, err := k.data.Vault.Seal(context.Background(), []byte(state))
		if err != nil {
			return err
		}
		state = base64.StdEncoding.EncodeToString(sealed)
	case k.masks.ForDraft(registry.Tool, k.tool, state).Holds(state):
		return errors.New("it holds a secret, and there is no key to seal it with")
	}
	return k.data.Store.Calls.SaveAppState(k.callID, state)
}
