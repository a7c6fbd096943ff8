// Package oauth gets and keeps the tokens for one MCP server.
//
// Authorize wraps the server's requests and does all that needs no person. When
// one is needed it fails with ErrSignIn, and only Login, which a face calls for
// something that the user asked for, ever leads to a browser.
package oauth

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"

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
)

// Keeper stores the grant for one server, sealed, for every process.
type Keeper interface {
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
	Server config.Server // resolved
	Keeper Keeper
	Pool   func(config.TLS) (*http.Transport, error)
	// Learn is told of each secret as it appears, and Mask hides those known.
	Learn func(label, value string)
	Mask  func(text string) string
	// Changed follows each change of Status, with the step that was added, if any.
	Changed func(added *Step)
}

// Client is safe for concurrent use.
type Client struct {
	Options
	settings config.OAuth
	address  *url.URL
	network  *network
	nonces   sync.Map // the latest DPoP nonce of each endpoint

	renewing chan struct{} // held while the grant is loaded, renewed or replaced

	mu        sync.Mutex
	grant     *grant
	loaded    bool
	unsaved   bool       // grant is newer than the Keeper's
	challenge *challenge // the server's latest refusal, until it is met
	attempt   *attempt
	declined  error // why the last sign-in failed, until the user asks for another
	steps     []Step
}

// New returns a client that has yet to read its grant.
func New(options Options) (*Client, error) {
	address, err := url.Parse(options.Server.URL)
	if err != nil {
		return nil, err
	}
	c := &Client{Options: options, settings: options.Server.OAuth, address: address, renewing: make(chan struct{}, 1)}
	c.network, err = newNetwork(options.Server, address, options.Pool)
	return c, err
}

// Close cancels a sign-in, lets a renewal finish and drops idle connections.
func (c *Client) Close() {
	c.Cancel()
	c.renewing <- struct{}{}
	<-c.renewing
	c.network.close()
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
