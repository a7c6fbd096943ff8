package bridge

import (
	"patchbay/backend/oauth"
	"patchbay/backend/pool"
)

// AuthStatus returns where signing in to a server stands. It holds no token.
func (a *API) AuthStatus(server string) (oauth.Status, error) {
	return a.core.Pool.SignIns.Status(a.ctx, a.server(server))
}

// SignIn opens the browser, and reports whether the server is then connected.
// Why it is not is in AuthStatus or Servers, unless a passphrase would mend it.
func (a *API) SignIn(server string) (connected bool, err error) {
	err = a.core.Pool.SignIns.Login(a.ctx, a.server(server))
	return err == nil, unlessShownElsewhere(err)
}

// CancelSignIn ends the sign-in under way.
func (a *API) CancelSignIn(server string) { a.core.Pool.SignIns.Cancel(a.server(server)) }

// PasteRedirect takes the address that a browser elsewhere ended at.
func (a *API) PasteRedirect(server, address string) error {
	return a.core.Pool.SignIns.PasteRedirect(a.server(server), address)
}

// SignOut forgets the tokens here, and returns what to tell the user.
func (a *API) SignOut(server string) (notice string, err error) {
	return a.core.Pool.SignIns.Logout(a.ctx, a.server(server))
}

// HasTokensToRevoke reports whether signing out, removing, saving or importing
// has left RevokeTokens anything to do.
func (a *API) HasTokensToRevoke() (bool, error) {
	return a.core.Pool.SignIns.HasTokensToRevoke(), nil
}

// RevokeTokens returns when the issuers have answered, or a few seconds have passed.
func (a *API) RevokeTokens() ([]pool.Revocation, error) {
	return a.core.Pool.SignIns.RevokeTokens(a.ctx), nil
}

// RevealToken returns the access token.
func (a *API) RevealToken(server string) (string, error) {
	return a.core.Pool.SignIns.AccessToken(a.ctx, a.server(server))
}
