// Package oauth gets and keeps the tokens for one MCP server.
//
// Authorize wraps the server's requests and does all that needs no person. When
// one is needed it fails with ErrSignIn, and only Login, which a face calls for
// something that the user asked for, ever leads to a browser.
package oauth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"patchbay/backend/config"
	"patchbay/backend/wire"
)

// The causes that callers act on.
var (
	// ErrSignIn means that the server ran nothing, and that Login may help.
	ErrSignIn = errors.New("sign-in needed")
	// ErrStepUp is ErrSignIn for a token that is good but lacks scopes.
	ErrStepUp = fmt.Errorf("%w for more scopes", ErrSignIn)
	// ErrNeedsClient means that the user must register a client and give its id.
	ErrNeedsClient = errors.New("a client id is needed")

	errNeedsClientURL = fmt.Errorf("%w, or a client metadata URL", ErrNeedsClient)
)

// Storage stores the grant for one server, sealed, for every process.
type Storage interface {
	// Load returns nil when there is none.
	Load(ctx context.Context) ([]byte, error)
	// Save replaces it; nil removes it.
	Save(ctx context.Context, grant []byte) error
	// CanSave fails as Save would for want of a key.
	CanSave(ctx context.Context) error
	// Lock keeps other processes from renewing it meanwhile.
	Lock(ctx context.Context) (unlock func(), err error)
}

// Options is what a Client needs.
type Options struct {
	Server  config.Server // resolved
	Storage Storage
	Pool    func(config.TLS) (*http.Transport, error)
	// Learn is told of each secret as it appears, and Mask hides those known.
	Learn func(label, value string)
	Mask  func(text string) string
	// Changed follows each change of Status, with the step that was added, if any.
	Changed func(added *Step)
}

// Client is safe for concurrent use.
type Client struct {
	Options
	settings  settings
	address   *url.URL
	network   *network
	nonces    sync.Map // the latest DPoP nonce of each endpoint
	trace     *trace
	grants    *grantStore
	challenge atomic.Pointer[challenge] // the server's latest refusal, until it is met

	mu       sync.Mutex
	attempt  *attempt
	declined error // why the last sign-in failed, until the user asks for another
}

// New returns a client that has yet to read its grant.
func New(options Options) (*Client, error) {
	address, err := url.Parse(options.Server.URL)
	if err != nil {
		return nil, err
	}
	c := &Client{Options: options, settings: settings(options.Server.OAuth), address: address}
	c.trace = &trace{mask: options.Mask, changed: options.Changed}
	c.grants = &grantStore{storage: options.Storage, settings: c.settings, onSecret: options.Learn, busy: make(chan struct{}, 1)}
	c.network, err = newNetwork(options.Server, address, options.Pool)
	return c, err
}

// Close cancels a sign-in, lets a renewal finish and drops idle connections.
func (c *Client) Close() {
	c.Cancel()
	_ = c.grants.exclusively(context.Background(), func() error { return nil })
	c.network.close()
}

// MarkStale says that another client or process may have signed in or out.
func (c *Client) MarkStale() { c.grants.loaded.Store(false) }

// adopt makes a grant the client's own, and notes a failure to store it. Call it exclusively.
func (c *Client) adopt(ctx context.Context, next *grant) error {
	defer c.Changed(nil)
	if err := c.grants.put(ctx, next); err != nil {
		return c.trace.failed("Store the tokens", wire.AsFailure(err, wire.StageSecrets))
	}
	return nil
}

// canonical is the server's own name as a resource (RFC 8707).
func (c *Client) canonical() string {
	return origin(c.address) + strings.TrimSuffix(c.address.EscapedPath(), "/")
}

func origin(address *url.URL) string {
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[address.Scheme]
	return address.Scheme + "://" + strings.TrimSuffix(strings.ToLower(address.Host), defaultPort)
}

func failf(format string, args ...any) *wire.Failure {
	failure := wire.Failf(wire.StageAuth, format, args...)
	failure.Status = http.StatusUnauthorized // which also tells a background stream to give up
	return failure
}

// settings is what the user has said of signing in, and decides what to ask an authority for.
type settings config.OAuth

// interactive reports whether the grant needs a person. Only such a one is
// stored: the others can be had again, so CI needs no keyring.
func (s settings) interactive() bool { return s.Grant == config.AuthorizationCode }

// fits reports whether a stored grant is what the settings ask for now.
func (s settings) fits(stored *grant) bool {
	same := func(setting, value string) bool { return setting == "" || setting == value }
	return same(s.ClientID, stored.Client.ID) && same(s.TokenURL, stored.Authority.TokenURL) &&
		same(s.Resource, stored.Authority.Resource) && (s.Issuer == "" || sameIssuer(s.Issuer, stored.Authority.Issuer))
}

// givenIdentity returns the client that the settings name, if the authority takes it.
func (s settings) givenIdentity(at authority) (client identity, ok bool) {
	client = identity{ID: s.ClientID, Secret: s.ClientSecret, KeyFile: s.PrivateKeyFile}
	if client.ID == "" && at.takesClientURL {
		client.ID = s.ClientMetadataURL
	}
	client.Method = methodFor(client, at)
	return client, client.ID != ""
}

// extras returns what every authorization and token request carries.
func (s settings) extras(at authority) url.Values {
	params := url.Values{}
	if at.Resource != config.NoResource {
		params.Set("resource", at.Resource)
	}
	for _, param := range s.Params {
		params.Add(param.Name, param.Value)
	}
	return params
}

func (s settings) namesOffline() bool {
	return slices.Contains(strings.Fields(s.Scopes), offlineAccess)
}

// scopesFor seeds the first sign-in with the user's scopes, else the server's,
// and never loses one that was asked for before.
func (s settings) scopesFor(at authority, refusal *challenge, earlier *grant) []string {
	scopes := strings.Fields(s.Scopes)
	if len(scopes) == 0 || refusal.stepUp {
		scopes = union(scopes, refusal.scopes)
	}
	// A step-up names only what is missing, and another process may have signed out since.
	earlier = cmp.Or(earlier, refusal.outgrown)
	if earlier != nil && sameIssuer(earlier.Authority.Issuer, at.Issuer) {
		scopes = union(earlier.Requested, scopes)
	}
	if len(scopes) == 0 {
		scopes = at.defaultScopes
	}
	if at.RefusesOffline && !s.namesOffline() {
		return slices.DeleteFunc(union(scopes), func(scope string) bool { return scope == offlineAccess })
	}
	if at.offersOffline && s.interactive() {
		return union(scopes, []string{offlineAccess})
	}
	return union(scopes)
}
