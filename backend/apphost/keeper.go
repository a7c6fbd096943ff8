package apphost

import (
	"context"
	"encoding/base64"
	"errors"

	"patchbay/backend/reject"
)

// keeper keeps the state of a call's app: sealed and in base64 beside the call, or else in memory.
// It is never stored in clear, since any value in it may turn out to be a secret.
// Masks would not do: the app must get back what it saved.
type keeper struct {
	*Host
	callID int64
}

func (k keeper) Load() (string, error) {
	k.forgetStatesOfLostCalls()
	if state, held := k.heldStates.Load(k.callID); held {
		return state.(string), nil
	}
	stored, err := k.data.Store.Calls.AppState(k.callID)
	if err != nil || stored == "" {
		return "", err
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

// Save never asks for the passphrase.
func (k keeper) Save(state string) error {
	unrecorded := k.callID < 0
	if unrecorded || state != "" && !k.data.Vault.Ready() {
		return k.hold(state)
	}
	if state != "" {
		sealed, err := k.data.Vault.Seal(context.Background(), []byte(state))
		if err != nil {
			return err
		}
		state = base64.StdEncoding.EncodeToString(sealed)
	}
	if err := k.data.Store.Calls.SaveAppState(k.callID, state); err != nil {
		return err
	}
	k.heldStates.Delete(k.callID)
	return nil
}

func (k keeper) hold(state string) error {
	if err := k.findCall(k.callID); err != nil {
		return err
	}
	k.heldStates.Store(k.callID, state)
	return nil
}

func (h *Host) forgetStatesOfLostCalls() {
	for id := range h.heldStates.Range {
		if errors.Is(h.findCall(id.(int64)), reject.ErrNotFound) {
			h.heldStates.Delete(id)
		}
	}
}

// findCall fails for a call that is neither in memory nor stored. It does not read the reply.
func (h *Host) findCall(id int64) error {
	if h.pool.Running(id) != nil {
		return nil
	}
	_, err := h.data.Store.Calls.Get(id)
	return err
}
