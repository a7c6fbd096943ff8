package oauth

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"patchbay/backend/wire"
)

// DefaultPatience is how long a sign-in waits for the browser.
const DefaultPatience = 5 * time.Minute

// Interaction is how a sign-in reaches a person.
type Interaction struct {
	// Browse shows the address. Its context ends with the sign-in. An error
	// ends nothing, since the address can still be copied.
	Browse   func(ctx context.Context, address string) error
	Patience time.Duration // zero for the default
	// Unasked marks a sign-in that a refused request has led to. It is not made
	// after one has failed or been cancelled, or if another has just succeeded.
	Unasked bool
}

// attempt is the one sign-in that all who need one share.
type attempt struct {
	cancel context.CancelCauseFunc
	done   chan struct{}
	err    error

	// Under Client.mu.
	waiters  int
	url      string // set while the browser is awaited
	redirect *redirect
}

var errCancelled = failf("the sign-in was cancelled")

// Login signs in, or joins the sign-in under way. The last waiter to leave
// cancels it.
func (c *Client) Login(ctx context.Context, with Interaction) error {
	c.mu.Lock()
	declined, refusal := c.declined, c.challenge.Load()
	if with.Unasked && c.attempt == nil && (declined != nil || refusal == nil) {
		c.mu.Unlock()
		return declined
	}
	current := c.attempt
	if current == nil {
		life, cancel := context.WithCancelCause(context.Background())
		current = &attempt{cancel: cancel, done: make(chan struct{})}
		c.attempt, c.declined = current, nil
		go c.run(life, current, *cmp.Or(refusal, &challenge{}), with)
	}
	current.waiters++
	c.mu.Unlock()
	select {
	case <-current.done:
		return current.err
	case <-ctx.Done():
	}
	c.mu.Lock()
	current.waiters--
	last := current.waiters == 0
	c.mu.Unlock()
	if last {
		current.cancel(errCancelled)
		<-current.done
	}
	return context.Cause(ctx)
}

// Cancel ends the sign-in under way, if any, and waits for its listener to close.
func (c *Client) Cancel() {
	c.mu.Lock()
	current := c.attempt
	c.mu.Unlock()
	if current != nil {
		current.cancel(errCancelled)
		<-current.done
	}
}

func (c *Client) beginTrace() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.attempt == nil || c.attempt.url == "" { // a refresh must not wipe a sign-in under way
		c.trace.clear()
	}
}

func (c *Client) run(ctx context.Context, current *attempt, refusal challenge, with Interaction) {
	defer current.cancel(nil)
	c.Changed(nil)
	if c.settings.interactive() {
		current.err = c.authorizeInBrowser(ctx, current, &refusal, with)
	} else {
		current.err = c.grants.exclusively(ctx, func() error {
			_, err := c.obtainAlone(ctx, &refusal, nil)
			return err
		})
	}
	if current.err != nil && ctx.Err() != nil {
		current.err = c.trace.failed("Sign in", errCancelled)
	}
	c.mu.Lock()
	c.attempt, c.declined = nil, current.err
	if current.err == nil {
		c.challenge.Store(nil)
	}
	c.mu.Unlock()
	close(current.done)
	c.Changed(nil)
}

func (c *Client) authorizeInBrowser(ctx context.Context, current *attempt, refusal *challenge, with Interaction) error {
	c.beginTrace()
	if err := c.checkCleartext(); err != nil {
		return err
	}
	// Before the person is troubled, since tokens are never kept in the clear.
	if err := c.Storage.CanSave(ctx); err != nil {
		return c.trace.failed("Store the tokens", wire.AsFailure(err, wire.StageSecrets).
			WithHint("Tokens are sealed with a key from the OS keyring. Unlock it, or give a passphrase (PATCHBAY_PASSPHRASE)."))
	}
	earlier, _ := c.grants.current(ctx) // one that cannot be opened is replaced
	if earlier != nil {
		refusal.metadataURL = cmp.Or(refusal.metadataURL, earlier.Authority.MetadataURL)
	}
	at, err := c.discover(ctx, refusal.metadataURL)
	if err != nil {
		return err
	}
	at.RefusesOffline = earlier != nil && earlier.Authority.RefusesOffline && sameIssuer(earlier.Authority.Issuer, at.Issuer)
	asksOffline := slices.Contains(c.settings.scopesFor(at, refusal, earlier), offlineAccess)
	err = c.obtainInBrowser(ctx, current, at, refusal, earlier, with)
	if asksOffline && !c.settings.namesOffline() && blamesOffline(err) {
		c.trace.note(Step{Title: "Scopes", OK: true, Detail: "Trying again without " + offlineAccess})
		at.RefusesOffline = true
		return c.obtainInBrowser(ctx, current, at, refusal, earlier, with)
	}
	return err
}

// blamesOffline reports whether the issuer's words put a refusal down to offline access, as Keycloak's do.
func blamesOffline(err error) bool {
	blames := errors.Is(err, errInvalidScope) || errorCode(err) == "not_allowed"
	return blames && strings.Contains(strings.ToLower(err.Error()), "offline")
}

// obtainInBrowser makes one trip to the browser, and stores the grant that comes of it.
func (c *Client) obtainInBrowser(ctx context.Context, current *attempt, at authority, refusal *challenge, earlier *grant, with Interaction) (err error) {
	ctx, cancel := context.WithCancel(ctx) // so that Browse does not outlast the trip
	defer cancel()
	next := grant{Authority: at}
	back, err := c.listen(next.Authority, earlier)
	if err != nil {
		return err
	}
	defer func() { back.close(err) }()
	next.Requested = c.settings.scopesFor(next.Authority, refusal, earlier)
	if refusal.stepUp {
		next.SteppedUp = union(cmp.Or(earlier, &grant{}).SteppedUp, refusal.scopes)
	}
	if next.Client, err = c.identify(ctx, next.Authority, earlier, back.uri, next.Requested); err != nil {
		return err
	}
	if next.Key, err = c.settings.keyFor(next.Authority, refusal, earlier); err != nil {
		return err
	}
	verifier := oauth2.GenerateVerifier()
	code, err := c.awaitCode(ctx, current, back, c.authorizationURL(next, back, verifier), with)
	var held *grant
	if err == nil {
		c.Learn("code", code) // a refusal may repeat what it was sent
		c.Learn("code_verifier", verifier)
		held, err = c.redeem(ctx, "Exchange the code", next, nil, func(ctx context.Context, client oauth2.Config) (*oauth2.Token, error) {
			client.RedirectURL = back.uri
			return client.Exchange(ctx, code, oauth2.VerifierOption(verifier))
		})
	}
	if err != nil {
		c.distrust(ctx, earlier, next.Client)
		return err
	}
	return c.replace(ctx, func(stored *grant) *grant {
		if stored == nil {
			stored, _ = c.grants.read(ctx) // one for other settings is replaced too
		}
		return held.succeeding(stored)
	})
}

// distrust has a reused registration made afresh next time. An issuer that has
// forgotten it tells only the browser, so a failure is all that we can see.
func (c *Client) distrust(ctx context.Context, earlier *grant, used identity) {
	if earlier == nil || !used.Dynamic || earlier.Client.ID != used.ID {
		return
	}
	_ = c.replace(context.WithoutCancel(ctx), func(stored *grant) *grant { // in the trace
		if stored == nil || stored.Client.ID != used.ID {
			return stored
		}
		doubted := *stored
		doubted.Client.RedirectURI = ""
		return &doubted
	})
}

// replace changes the stored grant while no process is renewing it.
func (c *Client) replace(ctx context.Context, change func(stored *grant) *grant) error {
	return c.grants.exclusively(ctx, func() error {
		unlock, err := c.Storage.Lock(ctx)
		if err != nil {
			return err
		}
		defer unlock()
		stored, _ := c.grants.reload(ctx) // one that cannot be opened counts as none
		return c.adopt(ctx, change(stored))
	})
}

func (c *Client) authorizationURL(next grant, back *redirect, verifier string) string {
	options := []oauth2.AuthCodeOption{oauth2.S256ChallengeOption(verifier)}
	// OpenID drops the scope without consent. Entra ID does not, and would stop a user for whom an administrator has consented.
	if slices.Contains(next.Requested, offlineAccess) && !next.Authority.isEntra {
		options = append(options, oauth2.SetAuthURLParam("prompt", "consent"))
	}
	for name, values := range c.settings.extras(next.Authority) {
		options = append(options, oauth2.SetAuthURLParam(name, values[0]))
	}
	flow := oauth2.Config{ClientID: next.Client.ID, RedirectURL: back.uri, Scopes: next.Requested, Endpoint: oauth2.Endpoint{AuthURL: next.Authority.AuthorizationURL}}
	return flow.AuthCodeURL(back.state, options...)
}

func (c *Client) awaitCode(ctx context.Context, current *attempt, back *redirect, address string, with Interaction) (string, error) {
	const title = "Approve in the browser"
	patience := cmp.Or(with.Patience, DefaultPatience)
	c.mu.Lock()
	current.url, current.redirect = address, back
	c.mu.Unlock()
	c.trace.note(Step{Title: title, OK: true, Detail: "Waiting at " + back.uri, Exchange: "GET " + address})
	go func() {
		if err := with.Browse(ctx, address); err != nil && ctx.Err() == nil {
			c.trace.note(Step{Title: title, Detail: err.Error() + ". Open the address yourself"})
		}
	}()
	select {
	case <-ctx.Done():
		return "", context.Cause(ctx)
	case <-time.After(patience):
		return "", c.trace.failed(title, failf("the browser did not come back within %s", patience).
			WithHint("If you closed the tab, sign in again. If it showed an error, check that the client may use the redirect URI "+back.uri+"."))
	case response := <-back.responses:
		code, failure := back.codeIn(response)
		if failure != nil {
			return "", c.trace.failed(title, failure)
		}
		c.trace.note(Step{Title: title, OK: true, Detail: "Approved"})
		return code, nil
	}
}

// Paste takes the address that the browser ended at, where it could not reach
// the listener, as over SSH.
func (c *Client) Paste(address string) error {
	c.mu.Lock()
	var back *redirect
	if c.attempt != nil {
		back = c.attempt.redirect
	}
	c.mu.Unlock()
	parsed, err := url.Parse(strings.TrimSpace(address))
	switch {
	case back == nil:
		return errors.New("no sign-in is waiting for the browser")
	case err != nil || !parsed.Query().Has("state"):
		return errors.New("paste the whole address that the browser ended at; it starts with " + back.uri + "?")
	}
	return back.take(parsed.Query())
}
