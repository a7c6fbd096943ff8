package vault

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"runtime"
	"time"

	"github.com/zalando/go-keyring"
	"golang.org/x/crypto/chacha20poly1305"
)

const (
	service = "Patchbay"
	// A locked keyring waits on its prompt with no limit of its own.
	keyringPatience = time.Minute
)

var (
	// ErrNoKeyring is in every error that unlocking the keyring would mend.
	ErrNoKeyring = errors.New("the OS keyring is missing or locked")
	errKeyLost   = errors.New("the OS keyring no longer holds the key that sealed this value: restore the keyring, or enter the value again")
)

// keyringKey returns the id of a key in the keyring, making one only when the
// keyring answers and has none of ours.
func (v *Vault) keyringKey(ctx context.Context) ([]byte, error) {
	keys, err := v.keys.Keys()
	if err != nil {
		return nil, err
	}
	for _, key := range keys {
		if key.Check != nil {
			continue
		}
		if err := v.loadFromKeyring(ctx, key.ID); !errors.Is(err, errKeyLost) {
			return key.ID, err
		}
	}
	id, secret := random(idBytes), random(chacha20poly1305.KeySize)
	_, err = v.askKeyring(ctx, func() (string, error) {
		return "", keyring.Set(service, hex.EncodeToString(id), hex.EncodeToString(secret))
	})
	if err != nil {
		return nil, err
	}
	return id, errors.Join(v.remember(id, secret), v.keys.AddKey(Key{ID: id}))
}

func (v *Vault) loadFromKeyring(ctx context.Context, id []byte) error {
	encoded, err := v.askKeyring(ctx, func() (string, error) { return keyring.Get(service, hex.EncodeToString(id)) })
	if err != nil {
		return err
	}
	secret, err := hex.DecodeString(encoded)
	if err != nil || v.remember(id, secret) != nil {
		return errKeyLost
	}
	return nil
}

func (v *Vault) askKeyring(ctx context.Context, ask func() (string, error)) (string, error) {
	if !hasSessionBus() {
		return "", noKeyring("there is no D-Bus session")
	}
	var value string
	done := make(chan error, 1)
	quiet := v.quiet
	go func() {
		if quiet && wouldPrompt() {
			done <- errors.New("it is locked")
			return
		}
		var err error
		value, err = ask()
		done <- err
	}()
	select {
	case <-ctx.Done():
		return "", context.Cause(ctx)
	case <-time.After(keyringPatience):
		return "", noKeyring("it was not unlocked within a minute")
	case err := <-done:
		switch {
		case errors.Is(err, keyring.ErrNotFound):
			return "", errKeyLost
		case err != nil:
			return "", noKeyring(err.Error())
		}
		return value, nil
	}
}

func noKeyring(why string) error {
	return fmt.Errorf("%w (%s): start or unlock it, and try again", ErrNoKeyring, why)
}

// hasSessionBus keeps the D-Bus library from launching daemons of its own.
func hasSessionBus() bool {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" || os.Getenv("DBUS_SESSION_BUS_ADDRESS") != "" {
		return true
	}
	_, err := os.Stat(fmt.Sprintf("/run/user/%d/bus", os.Getuid()))
	return err == nil
}
