package oauth

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"patchbay/backend/platform"
	"patchbay/backend/wire"
)

// challenge is what a server said when it refused a request.
type challenge struct {
	metadataURL string
	scopes      []string
	stepUp      bool   // the token is good, but lacks scopes
	wantsDPoP   bool   // it offers no other scheme
	wantsNonce  bool   // it only wants a fresh DPoP proof
	refused     string // the access token that it was about
	outgrown    *grant // for a step-up, the issuer and scopes of that token
}

func challengeOf(response *http.Response, sent *grant) *challenge {
	if response.StatusCode != http.StatusUnauthorized && response.StatusCode != http.StatusForbidden {
		return nil
	}
	found := &challenge{}
	if sent != nil {
		found.refused = sent.Access
	}
	var schemes []string
	for _, one := range offeredIn(response.Header) {
		schemes = append(schemes, one.Scheme)
		if one.Params["resource_metadata"] != "" {
			found.metadataURL = one.Params["resource_metadata"]
		}
		found.scopes = union(found.scopes, strings.Fields(one.Params["scope"]))
		found.stepUp = found.stepUp || one.Params["error"] == "insufficient_scope"
		found.wantsNonce = found.wantsNonce || one.Params["error"] == "use_dpop_nonce"
	}
	found.wantsDPoP = slices.Contains(schemes, "dpop") && !slices.Contains(schemes, "bearer")
	if response.StatusCode == http.StatusForbidden && !found.stepUp {
		return nil
	}
	if found.stepUp && sent != nil {
		found.outgrown = &grant{Authority: sent.Authority, Requested: sent.Requested}
	}
	return found
}

var quotedValue = wire.Pattern(`=\s*"(?:[^"\\]|\\.)*"`)

// offeredIn reads the challenges, even with no commas between their parameters. A garbled one says nothing.
func offeredIn(header http.Header) (offered []oauthex.Challenge) {
	for _, value := range header.Values("WWW-Authenticate") {
		more, _ := oauthex.ParseWWWAuthenticate([]string{quotedValue().ReplaceAllString(value, "$0,")}) // a spare comma is allowed
		offered = append(offered, more...)
	}
	return offered
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

// Authorize adds the token to each request, renewing it when it has run out or
// is refused. A request with an Authorization of its own is left alone.
func (c *Client) Authorize(next http.RoundTripper) http.RoundTripper {
	return roundTripper(func(request *http.Request) (*http.Response, error) {
		if request.Header.Get("Authorization") != "" {
			return next.RoundTrip(request)
		}
		return c.roundTrip(next, request.WithContext(c.network.observe(request)))
	})
}

func (c *Client) roundTrip(next http.RoundTripper, request *http.Request) (*http.Response, error) {
	ctx := request.Context()
	held, err := c.grants.current(ctx)
	var why error // that no token could be had without a person
	renewed, proved := false, false
	if err == nil && held != nil && held.Access != "" && !held.usable() {
		renewed = true
		if held, err = c.renew(ctx, &challenge{refused: held.Access}); errors.Is(err, ErrSignIn) {
			why, err = err, nil
		}
	}
	for err == nil {
		var response *http.Response
		if response, err = c.send(next, request, held); err != nil {
			break
		}
		refusal := challengeOf(response, held)
		if refusal == nil {
			return response, nil
		}
		evidence := evidenceOf(response)
		if refusal.wantsNonce && !proved {
			proved = true
			continue
		}
		// A grant that needs no person may step up after its first token.
		if why == nil && (!renewed || refusal.stepUp && !c.settings.interactive() && !covers(held, refusal.scopes)) {
			again := renewed
			if held, why = c.renew(ctx, refusal); why == nil && !again {
				renewed = true
				continue
			} else if why == nil {
				return c.send(next, request, held)
			}
		}
		return nil, c.refused(refusal, held, response, evidence, why)
	}
	return nil, err
}

func (c *Client) send(next http.RoundTripper, original *http.Request, held *grant) (response *http.Response, err error) {
	request := original.Clone(original.Context())
	if original.GetBody != nil {
		if request.Body, err = original.GetBody(); err != nil {
			return nil, err
		}
	}
	if held == nil || held.Access == "" {
		return next.RoundTrip(request)
	}
	if err := c.checkCleartext(); err != nil {
		return nil, err
	}
	if !held.Bound {
		request.Header.Set("Authorization", "Bearer "+held.Access)
		return next.RoundTrip(request)
	}
	request.Header.Set("Authorization", "DPoP "+held.Access)
	return c.withProof(next, held.Key, held.Access).RoundTrip(request)
}

func (c *Client) checkCleartext() error {
	if platform.Cleartext(c.address) && !c.Server.AllowCleartext {
		return failf("a token would travel unencrypted to %s", c.address.Hostname()).WithHint("Use https, or allow cleartext for this server.")
	}
	return nil
}

// refused explains a challenge that could not be met, and remembers it for Login.
func (c *Client) refused(refusal *challenge, held *grant, response *http.Response, evidence string, why error) error {
	c.challenge.Store(refusal)
	c.Changed(nil)
	if why != nil && !errors.Is(why, ErrSignIn) {
		return why
	}
	failure := failf("the server answered %s and wants you to sign in", response.Status)
	failure.Evidence, failure.Cause = evidence, ErrSignIn
	failure.Hint = "Sign in (patchbay login). If the server takes an API key and not OAuth, add its header."
	switch reason, explained := errors.AsType[*wire.Failure](why); {
	case explained:
		failure.Message, failure.Hint = reason.Message, reason.Hint
	case refusal.stepUp && c.askedInVain(held, refusal.scopes):
		failure.Message, failure.Cause = "the server answered "+response.Status+", although the scopes that it names were asked for", nil
		failure.Hint = "This account or client may not be allowed them: compare the scopes granted with those that the server wants."
		if c.settings.interactive() {
			failure.Hint += " To ask for them once more, sign in again (patchbay login)."
		}
	case refusal.stepUp:
		failure.Message = "the server answered " + response.Status + " and wants more scopes: " + strings.Join(refusal.scopes, " ")
		failure.Cause, failure.Hint = ErrStepUp, "Sign in again (repeat the command with --login); the scopes that you have are kept."
	case held != nil && !held.usable():
		failure.Message, failure.Hint = "the sign-in has expired or was revoked", "Sign in again (patchbay login)."
	case refusal.refused != "":
		failure.Message = "the server answered " + response.Status + " to the token"
		failure.Hint = "Sign in again. If a new token is refused too, check its audience against the resource that the server expects."
	}
	if !c.settings.interactive() {
		failure.Cause = nil
	}
	return failure
}

func evidenceOf(response *http.Response) string {
	defer func() { _ = response.Body.Close() }()
	body, _ := io.ReadAll(io.LimitReader(response.Body, largestDocument))
	var lines []string
	for _, value := range response.Header.Values("WWW-Authenticate") {
		lines = append(lines, "WWW-Authenticate: "+value)
	}
	return strings.TrimSpace(strings.Join(append(lines, string(body)), "\n"))
}

// renew returns a grant in place of the refused one without a person, or
// ErrSignIn with the grant as it stands.
func (c *Client) renew(ctx context.Context, refusal *challenge) (held *grant, err error) {
	err = c.grants.exclusively(ctx, func() error {
		if held, err = c.grants.reload(ctx); err != nil {
			return err
		}
		replaced := func() bool { return held.usable() && held.Access != refusal.refused }
		switch {
		case replaced():
			return nil
		case !c.settings.interactive():
			held, err = c.obtainAlone(ctx, refusal, held)
			return err
		case held == nil || held.Refresh == "" || refusal.stepUp:
			return ErrSignIn
		}
		unlock, err := c.Storage.Lock(ctx)
		if err != nil {
			return err
		}
		defer unlock()
		// Whoever held the lock may have spent the refresh token.
		if held, err = c.grants.reload(ctx); err != nil || replaced() {
			return err
		}
		if held == nil || held.Refresh == "" {
			return ErrSignIn
		}
		held, err = c.refresh(ctx, held)
		return err
	})
	return held, err
}

func covers(held *grant, scopes []string) bool {
	return held != nil && includes(held.Requested, scopes)
}

// askedInVain reports whether a step-up to these scopes would only repeat itself.
// A person who held one back at first is asked once more, now that it is needed.
func (c *Client) askedInVain(held *grant, scopes []string) bool {
	return covers(held, scopes) && (!c.settings.interactive() || includes(union(held.Granted, held.SteppedUp), scopes))
}

func includes(all, some []string) bool {
	return !slices.ContainsFunc(some, func(scope string) bool { return !slices.Contains(all, scope) })
}

func union(lists ...[]string) (all []string) {
	for _, scope := range slices.Concat(lists...) {
		if !slices.Contains(all, scope) {
			all = append(all, scope)
		}
	}
	return all
}
