package oauth

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"sync/atomic"
	"time"

	"patchbay/backend/config"
	"patchbay/backend/secret"
	"patchbay/backend/wire"
)

// grant is all that a sign-in yields. It is stored, so its fields are a format.
// A value is never changed once shared.
type grant struct {
	Kind      config.Grant `json:"kind"`
	Authority authority    `json:"authority"`
	Client    identity     `json:"client"`
	Requested []string     `json:"requested"` // every scope asked for so far
	SteppedUp []string     `json:"steppedUp"` // those that a step-up has asked for
	Key       string       `json:"key"`       // the DPoP key, as a JWK

	Access    string    `json:"access"` // empty once the tokens are no good
	Refresh   string    `json:"refresh"`
	IDToken   string    `json:"idToken"`
	Bound     bool      `json:"bound"` // Access needs a DPoP proof
	Granted   []string  `json:"granted"`
	IssuedAt  time.Time `json:"issuedAt"`
	ExpiresAt time.Time `json:"expiresAt"` // zero when the server did not say

	// Replaced are the earlier grants, oldest first, whose tokens may still work. They wait
	// for the sign-out, since some issuers end every token of a user and client with one.
	Replaced []grant `json:"replaced,omitempty"`
	Dropped  bool    `json:"dropped,omitempty"` // there were more of those than are kept
}

const mostReplaced = 16

// succeeding returns the grant as the successor of another, which may be nil.
func (g *grant) succeeding(earlier *grant) *grant {
	if earlier == nil {
		return g
	}
	next, last := *g, *earlier
	last.Replaced, last.IDToken, last.Key = nil, "", ""
	replaced := slices.DeleteFunc(append(slices.Clone(earlier.Replaced), last), grant.isSpent)
	excess := max(0, len(replaced)-mostReplaced)
	next.Replaced, next.Dropped = replaced[excess:], earlier.Dropped || excess > 0
	return &next
}

func (g grant) isSpent() bool {
	expired := !g.ExpiresAt.IsZero() && time.Now().After(g.ExpiresAt)
	return g.Refresh == "" && (g.Access == "" || expired)
}

// identity is how we are known to one issuer.
type identity struct {
	ID          string `json:"id"`
	Secret      string `json:"secret"`
	KeyFile     string `json:"keyFile"`
	Method      string `json:"method"`
	Dynamic     bool   `json:"dynamic"`
	RedirectURI string `json:"redirectUri"` // the one that a dynamic client registered

	SecretExpiresAt int64 `json:"secretExpiresAt"` // Unix seconds; zero for never
}

// serves reports whether a client is good for another sign-in, which may take all our patience.
func (i identity) serves(redirectURI string) bool {
	expired := i.Secret != "" && i.SecretExpiresAt > 0 && i.SecretExpiresAt < time.Now().Add(DefaultPatience).Unix()
	return !i.Dynamic || i.RedirectURI == redirectURI && !expired
}

// usable reports whether the access token is worth sending.
func (g *grant) usable() bool {
	if g == nil || g.Access == "" {
		return false
	}
	// Renew a little early, so that it does not run out on the way.
	margin := min(30*time.Second, g.ExpiresAt.Sub(g.IssuedAt)/10)
	return g.ExpiresAt.IsZero() || time.Until(g.ExpiresAt) > margin
}

func (g *grant) secrets() map[string]string {
	return map[string]string{"access_token": g.Access, "refresh_token": g.Refresh, "id_token": g.IDToken, "client_secret": g.Client.Secret}
}

// SecretsOf returns the credentials in a grant as a Storage has it.
func SecretsOf(stored []byte) (secrets []config.Secret) {
	var held grant
	_ = json.Unmarshal(stored, &held) // what cannot be read has none
	for label, value := range held.secrets() {
		secrets = append(secrets, config.Secret{Secret: secret.Secret{Label: label, Value: value}, Withheld: true})
	}
	return secrets
}

func (g *grant) withoutTokens() *grant {
	return &grant{Kind: g.Kind, Authority: g.Authority, Client: g.Client, Requested: g.Requested, Replaced: g.Replaced, Dropped: g.Dropped}
}

// grantStore holds the grant, and keeps it in step with the Storage's.
type grantStore struct {
	storage  Storage
	settings settings
	onSecret func(label, value string)
	busy     chan struct{} // held while the grant is loaded, renewed or replaced

	// Only the holder of busy writes these, but anyone may clear loaded.
	grant   atomic.Pointer[grant]
	loaded  atomic.Bool
	unsaved atomic.Bool // grant is newer than the Storage's
	shared  atomic.Bool // a grant has been read from the Storage or put there, and not forgotten
}

// exclusively runs work while nothing else in this process touches the grant.
func (g *grantStore) exclusively(ctx context.Context, work func() error) error {
	select {
	case g.busy <- struct{}{}:
		defer func() { <-g.busy }()
		return work()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// current returns the grant, reading it if need be. It may be nil.
func (g *grantStore) current(ctx context.Context) (held *grant, err error) {
	if g.loaded.Load() {
		return g.grant.Load(), nil
	}
	err = g.exclusively(ctx, func() error {
		held, err = g.reload(ctx)
		return err
	})
	return held, err
}

// onlyHere reports whether the Storage lacks the grant that is held.
func (g *grantStore) onlyHere() bool { return g.unsaved.Load() || !g.settings.interactive() }

// reload reads what another process may have stored. Call it exclusively.
func (g *grantStore) reload(ctx context.Context) (*grant, error) {
	held := g.grant.Load()
	if !g.onlyHere() {
		var err error
		if held, err = g.read(ctx); err != nil {
			failure := wire.AsFailure(err, wire.StageSecrets)
			return nil, failure.WithHint(cmp.Or(failure.Hint, "Unlock the keyring or give the passphrase. If the key is lost, sign in again."))
		}
		if held != nil && !g.settings.fits(held) {
			held = nil
		}
		if held != nil {
			g.shared.Store(true)
		}
	}
	g.hold(held)
	return held, nil
}

// read returns the Storage's grant, or nil, whether or not it fits the settings.
func (g *grantStore) read(ctx context.Context) (held *grant, err error) {
	stored, err := g.storage.Load(ctx)
	if err == nil && stored != nil {
		err = json.Unmarshal(stored, &held)
	}
	return held, err
}

// learn has a grant's secrets masked from now on.
func (g *grantStore) learn(held *grant) {
	for label, secret := range held.secrets() {
		g.onSecret(label, secret)
	}
}

func (g *grantStore) hold(held *grant) {
	if held != nil {
		g.learn(held)
	}
	g.grant.Store(held)
	g.loaded.Store(true)
}

// put holds a grant and stores it. One that cannot be stored still serves
// this process. Call it exclusively.
func (g *grantStore) put(ctx context.Context, next *grant) error {
	g.hold(next)
	if !g.settings.interactive() {
		return nil
	}
	err := g.save(ctx, next)
	g.unsaved.Store(err != nil)
	g.shared.Store(err == nil && next != nil)
	return err
}

func (g *grantStore) save(ctx context.Context, held *grant) (err error) {
	var encoded []byte
	if held != nil {
		if encoded, err = json.Marshal(held); err != nil {
			return err
		}
	}
	return g.storage.Save(context.WithoutCancel(ctx), encoded)
}

// forget drops the grant from memory. Call it exclusively.
func (g *grantStore) forget() {
	g.loaded.Store(false)
	g.grant.Store(nil)
	g.unsaved.Store(false)
}
