package oauth

import (
	"context"
	"encoding/json"
	"time"

	"patchbay/backend/config"
	"patchbay/backend/wire"
)

// grant is all that a sign-in yields. It is stored, so its fields are a format.
// A value is never changed once shared.
type grant struct {
	Kind      config.Grant `json:"kind"`
	Authority authority    `json:"authority"`
	Client    identity     `json:"client"`
	Requested []string     `json:"requested"` // every scope asked for so far
	Key       string       `json:"key"`       // the DPoP key, as a JWK

	Access    string    `json:"access"` // empty once the tokens are no good
	Refresh   string    `json:"refresh"`
	IDToken   string    `json:"idToken"`
	Bound     bool      `json:"bound"` // Access needs a DPoP proof
	Granted   []string  `json:"granted"`
	IssuedAt  time.Time `json:"issuedAt"`
	ExpiresAt time.Time `json:"expiresAt"` // zero when the server did not say
}

// identity is how we are known to one issuer.
type identity struct {
	ID          string `json:"id"`
	Secret      string `json:"secret"`
	KeyFile     string `json:"keyFile"`
	Method      string `json:"method"`
	Dynamic     bool   `json:"dynamic"`
	RedirectURI string `json:"redirectUri"` // the one that a dynamic client registered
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

// SecretsOf returns the credentials in a grant as a Keeper has it, by their names.
func SecretsOf(stored []byte) map[string]string {
	var held grant
	_ = json.Unmarshal(stored, &held) // what cannot be read has none
	return held.secrets()
}

func (g *grant) withoutTokens() *grant {
	return &grant{Kind: g.Kind, Authority: g.Authority, Client: g.Client, Requested: g.Requested}
}

// fits reports whether a stored grant is what the settings ask for now.
func (c *Client) fits(stored *grant) bool {
	same := func(setting, value string) bool { return setting == "" || setting == value }
	return same(c.settings.ClientID, stored.Client.ID) && same(c.settings.TokenURL, stored.Authority.TokenURL) &&
		same(c.settings.Resource, stored.Authority.Resource) && (c.settings.Issuer == "" || sameIssuer(c.settings.Issuer, stored.Authority.Issuer))
}

// interactive reports whether the grant needs a person. Only such a one is
// stored: the others can be had again, so CI needs no keyring.
func (c *Client) interactive() bool { return c.settings.Grant == config.AuthorizationCode }

// exclusively runs work while nothing else in this process touches the grant.
func (c *Client) exclusively(ctx context.Context, work func() error) error {
	select {
	case c.renewing <- struct{}{}:
		defer func() { <-c.renewing }()
		return work()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// current returns the grant, reading it if need be. It may be nil.
func (c *Client) current(ctx context.Context) (held *grant, err error) {
	c.mu.Lock()
	held, loaded := c.grant, c.loaded
	c.mu.Unlock()
	if loaded {
		return held, nil
	}
	err = c.exclusively(ctx, func() error {
		held, err = c.reload(ctx)
		return err
	})
	return held, err
}

// reload reads what another process may have stored. Call it exclusively.
func (c *Client) reload(ctx context.Context) (*grant, error) {
	c.mu.Lock()
	held, ours := c.grant, c.unsaved || !c.interactive()
	c.mu.Unlock()
	if !ours {
		stored, err := c.Keeper.Load(ctx)
		if held = nil; err == nil && stored != nil {
			err = json.Unmarshal(stored, &held)
		}
		if err != nil {
			return nil, wire.AsFailure(err, wire.StageSecrets).WithHint("Unlock the keyring or give the passphrase. If the key is lost, sign in again.")
		}
		if held != nil && !c.fits(held) {
			held = nil
		}
	}
	c.hold(held)
	return held, nil
}

// learn has a grant's secrets masked from now on.
func (c *Client) learn(held *grant) {
	for label, secret := range held.secrets() {
		c.Learn(label, secret)
	}
}

func (c *Client) hold(held *grant) {
	if held != nil {
		c.learn(held)
	}
	c.mu.Lock()
	c.grant, c.loaded = held, true
	c.mu.Unlock()
}

// keep holds a grant and stores it. One that cannot be stored still serves
// this process. Call it exclusively.
func (c *Client) keep(ctx context.Context, next *grant) error {
	defer c.Changed(nil)
	if c.hold(next); !c.interactive() {
		return nil
	}
	err := c.save(ctx, next)
	c.mu.Lock()
	c.unsaved = err != nil
	c.mu.Unlock()
	if err != nil {
		return c.failed("Store the tokens", wire.AsFailure(err, wire.StageSecrets))
	}
	return nil
}

func (c *Client) save(ctx context.Context, held *grant) (err error) {
	var encoded []byte
	if held != nil {
		if encoded, err = json.Marshal(held); err != nil {
			return err
		}
	}
	return c.Keeper.Save(context.WithoutCancel(ctx), encoded)
}

// Stale says that another client or process may have signed in or out.
func (c *Client) Stale() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.loaded = false
}
