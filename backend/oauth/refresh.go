package oauth

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/oauth2"

	"patchbay/backend/wire"
)

// refresh spends the refresh token. Call it exclusively, under the Storage's lock.
func (c *Client) refresh(ctx context.Context, held *grant) (*grant, error) {
	c.beginTrace()
	// Once sent, the old token may be spent, so the answer must be heard out.
	ctx = context.WithoutCancel(ctx)
	// Nor is it spent while its successor could not be stored, as on a full disk.
	if err := c.grants.save(ctx, held); err != nil {
		return held, c.trace.failed("Refresh the token", wire.AsFailure(err, wire.StageSecrets).WithHint("The token was not refreshed, so the sign-in is kept."))
	}
	before := *held
	if before.Client.ID == c.settings.ClientID {
		before.Client, _ = c.settings.givenIdentity(before.Authority) // its secret may have been rotated
	}
	var refusal error
	for _, params := range refreshParams(held) {
		next, err := c.redeem(ctx, "Refresh the token", before, params, func(ctx context.Context, client oauth2.Config) (*oauth2.Token, error) {
			return client.TokenSource(ctx, &oauth2.Token{RefreshToken: held.Refresh}).Token()
		})
		switch {
		case err == nil:
			_ = c.adopt(ctx, next) // in the trace; the token serves this process regardless
			return next, nil
		case !isRefusal(err):
			return held, err // it may work later
		case refusal == nil || isRevoked(err):
			refusal = err
		}
	}
	return c.giveUp(ctx, held, refusal)
}

// refreshParams returns the ways to ask, in order. Entra ID needs the scopes
// again, and other issuers refuse them. They go first where they were granted
// just as they were asked for, since naming them then changes nothing.
func refreshParams(held *grant) []url.Values {
	if len(held.Requested) == 0 {
		return []url.Values{nil}
	}
	scoped, offline := url.Values{"scope": {strings.Join(held.Requested, " ")}}, []string{offlineAccess}
	if includes(union(held.Granted, offline), held.Requested) && includes(held.Requested, held.Granted) {
		return []url.Values{scoped, nil}
	}
	return []url.Values{nil, scoped}
}

func isRefusal(err error) bool {
	_, answered := errors.AsType[*oauth2.RetrieveError](err)
	return answered && wire.AsFailure(err, "").Stage == wire.StageAuth
}

// isRevoked knows Slack's codes too.
func isRevoked(err error) bool {
	return slices.Contains([]string{"invalid_grant", "invalid_refresh_token", "token_revoked"}, errorCode(err))
}

// giveUp asks for a sign-in after a refused refresh. The refresh token is kept
// unless it is known to be dead, since corrected settings may yet make it work.
func (c *Client) giveUp(ctx context.Context, held *grant, refusal error) (*grant, error) {
	next, failure := held.withoutTokens(), wire.AsFailure(refusal, wire.StageAuth)
	summary, advice := "the sign-in has expired or was revoked", ""
	switch code := errorCode(refusal); {
	case held.Client.Dynamic && (code == "invalid_client" || code == "unauthorized_client"):
		next.Client.RedirectURI = "" // so that it registers again
	case !isRevoked(refusal):
		kept := *held
		kept.Access = ""
		next, summary, advice = &kept, "the sign-in could not be renewed", tokenHints[code]
	}
	_ = c.adopt(ctx, next)
	failure.Message, failure.Cause = summary+"; "+failure.Message, ErrSignIn
	failure.Hint = strings.TrimSpace(advice + " Sign in again (patchbay login).")
	return next, failure
}
