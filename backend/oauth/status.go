package oauth

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"strings"

	"patchbay/backend/wire"
)

// Status is where signing in stands. It holds no secret.
type Status struct {
	State       State    `json:"state"`
	Challenged  bool     `json:"challenged"` // the server has refused a request since the last sign-in
	OwnHeader   bool     `json:"-"`          // the server has an Authorization header, which is sent in place of a token
	Issuer      string   `json:"issuer"`
	Resource    string   `json:"resource"`
	ClientID    string   `json:"clientId"`
	HasToken    bool     `json:"hasToken"` // false once it was refused, and its scopes, expiry and claims go with it
	Scopes      []string `json:"scopes"`
	ExpiresAt   int64    `json:"expiresAt"` // Unix milliseconds; zero when unknown
	Refreshable bool     `json:"refreshable"`
	DPoP        bool     `json:"dpop"`
	// The decoded, unverified payloads, as JSON; empty for an opaque token.
	Claims   string `json:"claims"`
	IDClaims string `json:"idClaims"`

	URL            string        `json:"url"` // the page to approve at, while signing in
	RedirectURI    string        `json:"redirectUri"`
	Failure        *wire.Failure `json:"failure,omitempty"` // of the last sign-in
	NeedsClient    bool          `json:"needsClient"`       // which a client id would mend
	TakesClientURL bool          `json:"takesClientUrl"`    // and so would a client metadata URL
	Steps          []Step        `json:"steps"`             // of the last attempt
}

// State is how far signing in has come.
type State string

// The states.
const (
	SignedOut State = "signedOut"
	SigningIn State = "signingIn"
	SignedIn  State = "signedIn"
	Expired   State = "expired"
)

// Status reads the stored grant, if there is one, and sends nothing.
func (c *Client) Status(ctx context.Context) (Status, error) {
	held, err := c.grantInUse(ctx)
	status := Status{OwnHeader: c.Server.HasHeader("Authorization"), State: SignedOut, Scopes: []string{}, RedirectURI: cmp.Or(c.settings.RedirectURI, DefaultRedirectURI)}
	if held != nil {
		status.Issuer, status.Resource, status.ClientID = held.Authority.Issuer, c.Mask(held.Authority.Resource), held.Client.ID
		status.State, status.Refreshable = Expired, held.Refresh != "" || !c.settings.interactive()
		if held.Access != "" {
			status.describeToken(held)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	status.Steps, status.Challenged = c.trace.list(), c.challenge.Load().standsFor(held)
	if c.attempt != nil {
		status.State, status.URL = SigningIn, c.attempt.url
	}
	if c.declined != nil {
		status.Failure, status.NeedsClient = wire.AsFailure(c.declined, wire.StageAuth).Masked(c.Mask), errors.Is(c.declined, ErrNeedsClient)
		status.TakesClientURL = errors.Is(c.declined, errNeedsClientURL)
	}
	return status, err
}

func (s *Status) describeToken(held *grant) {
	s.HasToken, s.Scopes, s.DPoP = true, append(s.Scopes, held.Granted...), held.Bound
	s.Claims, s.IDClaims = claimsOf(held.Access), claimsOf(held.IDToken)
	if !held.ExpiresAt.IsZero() {
		s.ExpiresAt = held.ExpiresAt.UnixMilli()
	}
	if held.usable() || s.Refreshable {
		s.State = SignedIn
	}
}

// grantInUse is nil for a server with an Authorization header of its own, though another at its URL may have a grant.
func (c *Client) grantInUse(ctx context.Context) (*grant, error) {
	if c.Server.HasHeader("Authorization") {
		return nil, nil
	}
	return c.grants.current(ctx)
}

// Challenged reports whether the server has said how to sign in.
func (c *Client) Challenged() bool { return c.challenge.Load() != nil }

// SigningIn reports whether a sign-in is under way.
func (c *Client) SigningIn() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.attempt != nil
}

// AccessToken returns the token itself, or "".
func (c *Client) AccessToken(ctx context.Context) (string, error) {
	held, err := c.grantInUse(ctx)
	if held == nil {
		return "", err
	}
	return held.Access, nil
}

func claimsOf(token string) string {
	parts := strings.Split(token, ".")
	if len(parts) != 3 {
		return ""
	}
	payload, err := base64.RawURLEncoding.DecodeString(parts[1])
	if err != nil || wire.CheckJSON(string(payload)) != nil {
		return ""
	}
	return string(payload)
}

// standsFor reports whether a refusal is of this grant, and not of one that a sign-in elsewhere has replaced.
func (c *challenge) standsFor(held *grant) bool {
	if c == nil || held == nil {
		return c != nil
	}
	lacksScopes := c.stepUp && !includes(held.Granted, c.scopes)
	return held.Access == c.refused || lacksScopes
}
