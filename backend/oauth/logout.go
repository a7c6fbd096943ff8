package oauth

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
)

// Logout forgets the tokens and the client, and reports whether the issuer has
// revoked them too.
func (c *Client) Logout(ctx context.Context) (revoked bool, err error) {
	c.Cancel()
	c.beginTrace()
	err = c.replace(ctx, func(stored *grant) *grant {
		if stored == nil || stored.Access == "" {
			return nil
		}
		if stored.Authority.RevocationURL == "" {
			c.note(Step{Title: "Revoke the tokens", Detail: "The issuer has no revocation endpoint, so they stay valid there until they expire"})
			return nil
		}
		// The refresh token matters most; many issuers cannot revoke a JWT access token.
		revoked = stored.Refresh != "" && c.revoke(ctx, *stored, "refresh_token", stored.Refresh)
		revoked = c.revoke(ctx, *stored, "access_token", stored.Access) && stored.Refresh == "" || revoked
		return nil
	})
	c.mu.Lock()
	c.challenge, c.declined = nil, nil
	c.mu.Unlock()
	return revoked, err
}

// revoke follows RFC 7009.
func (c *Client) revoke(ctx context.Context, held grant, kind, token string) bool {
	recorder := c.newRecorder(held.Authority.Inside, nil)
	err := postRevocation(ctx, recorder, held, url.Values{"token": {token}, "token_type_hint": {kind}})
	c.note(recorder.step("Revoke the "+strings.ReplaceAll(kind, "_", " "), held.Authority.RevocationURL, err))
	return err == nil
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
	if _ = response.Body.Close(); response.StatusCode/100 != 2 {
		return errors.New(response.Status)
	}
	return nil
}
