package oauth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

// revocationLimit is for all the requests of one Revoke, since a person is waiting.
const revocationLimit = 5 * time.Second

var (
	// ErrNoTokens means that a grant held only a client's registration.
	ErrNoTokens = errors.New("there are no tokens")
	// ErrAccessRemains means that the issuer revoked the refresh token alone.
	// Many cannot revoke an access token that is a JWT.
	ErrAccessRemains = errors.New("the access token was not revoked")
	// ErrEarlierRemain means that tokens which a later sign-in replaced were not all revoked.
	ErrEarlierRemain = errors.New("the tokens of an earlier sign-in were not revoked")

	errNoEndpoint = errors.New("the issuer has no revocation endpoint")
	errNoAnswer   = fmt.Errorf("the issuer gave no answer within %s", revocationLimit)
)

// StoresGrant reports whether the client's grant is the Storage's, which all
// such clients of its URL share.
func (c *Client) StoresGrant() bool { return c.settings.interactive() }

// UsedStoredGrant reports whether the client has had the Storage's grant since it last forgot one.
func (c *Client) UsedStoredGrant() bool { return c.grants.shared.Load() }

// NoteGrantRemoved follows a sign-out elsewhere. Unlike Forget, it keeps what the server has asked for.
func (c *Client) NoteGrantRemoved() {
	c.grants.shared.Store(false)
	c.MarkStale()
}

// UnstoredGrant returns the grant that only this client has, as a Storage would, or nil.
func (c *Client) UnstoredGrant() []byte {
	held := c.grants.grant.Load()
	if held == nil || !c.grants.onlyHere() {
		return nil
	}
	encoded, _ := json.Marshal(held) // of plain fields, which cannot fail
	return encoded
}

// Forget drops all that the client holds in memory, and returns what was its
// UnstoredGrant. The Storage's grant is for the caller to remove first.
func (c *Client) Forget() (unstored []byte) {
	_ = c.grants.exclusively(context.Background(), func() error { // which fails only with its context
		unstored = c.UnstoredGrant()
		c.grants.forget()
		c.grants.shared.Store(false)
		c.mu.Lock()
		defer c.mu.Unlock()
		c.declined = nil
		c.challenge.Store(nil)
		c.trace.clear()
		return nil
	})
	c.Changed(nil)
	return unstored
}

// Revoke asks the issuer to withdraw the tokens of a forgotten grant, and of those that it replaced (RFC 7009).
func (c *Client) Revoke(ctx context.Context, encoded []byte) error {
	var held grant
	if err := json.Unmarshal(encoded, &held); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, revocationLimit, errNoAnswer)
	defer cancel()
	err := c.revokeGrant(ctx, held)
	earlierRemain := held.Dropped
	for _, earlier := range slices.Backward(held.Replaced) {
		if earlier.isSpent() {
			continue
		}
		if c.revokeGrant(ctx, earlier) != nil {
			earlierRemain = true
		}
		if errors.Is(err, ErrNoTokens) {
			err = nil
		}
	}
	if earlierRemain && (err == nil || errors.Is(err, ErrNoTokens) || errors.Is(err, ErrAccessRemains)) {
		return errors.Join(err, ErrEarlierRemain)
	}
	return err
}

func (c *Client) revokeGrant(ctx context.Context, held grant) error {
	if held.Access == "" && held.Refresh == "" {
		return ErrNoTokens
	}
	if held.Authority.RevocationURL == "" {
		c.trace.note(Step{Title: "Revoke the tokens", Detail: "The issuer has no revocation endpoint, so they stay valid there until they expire"})
		return errNoEndpoint
	}
	c.grants.learn(&held)
	if held.Refresh == "" {
		return c.revokeToken(ctx, held, "access_token", held.Access)
	}
	// The refresh token goes first, because it matters most.
	refreshErr := c.revokeToken(ctx, held, "refresh_token", held.Refresh)
	if held.Access == "" {
		return refreshErr
	}
	accessErr := c.revokeToken(ctx, held, "access_token", held.Access)
	if refreshErr == nil && accessErr != nil {
		return ErrAccessRemains
	}
	return refreshErr
}

func (c *Client) revokeToken(ctx context.Context, held grant, kind, token string) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	recorder := c.newRecorder(held.Authority.Inside)
	err := withoutURL(postRevocation(ctx, recorder, held, url.Values{"token": {token}, "token_type_hint": {kind}}))
	c.trace.note(recorder.step("Revoke the "+strings.ReplaceAll(kind, "_", " "), held.Authority.RevocationURL, err))
	return err
}

func postRevocation(ctx context.Context, client *recorder, as grant, form url.Values) error {
	if as.Client.Method != methodBasic {
		form.Set("client_id", as.Client.ID)
	}
	if as.Client.Method == methodPost {
		form.Set("client_secret", as.Client.Secret)
	}
	if err := addAssertion(form, as); err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, as.Authority.RevocationURL, strings.NewReader(form.Encode()))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	if as.Client.Method == methodBasic {
		request.SetBasicAuth(url.QueryEscape(as.Client.ID), url.QueryEscape(as.Client.Secret))
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	_ = response.Body.Close()
	if response.StatusCode/100 != 2 {
		return errors.New("the issuer answered " + response.Status)
	}
	return nil
}
