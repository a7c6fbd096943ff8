package pool

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"patchbay/backend/config"
	"patchbay/backend/oauth"
	"patchbay/backend/vault"
)

// forgottenGrant is one that nothing uses any more, and that its issuer has yet to hear of.
type forgottenGrant struct {
	from     SignIn
	label    string
	sealed   []byte // as it was in the store
	unsealed []byte // or else as it was in memory
}

// Revocation is how asking one issuer to revoke has ended.
type Revocation struct {
	Message string `json:"message"`
	Failed  bool   `json:"failed"`
}

// HasTokensToRevoke reports whether RevokeTokens has anything to do.
func (s *SignIns) HasTokensToRevoke() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.toRevoke) > 0
}

// RevokeTokens asks the issuers, once, to revoke what has been signed out of.
// It is a step of its own so that a face can show the sign-out before the wait.
func (s *SignIns) RevokeTokens(ctx context.Context) []Revocation {
	s.mu.Lock()
	grants := s.toRevoke
	s.toRevoke = nil
	s.mu.Unlock()
	revocations := make([]Revocation, len(grants))
	var asking sync.WaitGroup
	for i, grant := range grants {
		asking.Go(func() { revocations[i] = grant.describe(s.revoke(ctx, grant)) })
	}
	asking.Wait()
	return revocations
}

func (s *SignIns) revoke(ctx context.Context, grant forgottenGrant) (err error) {
	tokens := grant.unsealed
	if grant.sealed != nil {
		if tokens, err = s.data.Vault.Open(ctx, grant.sealed); err != nil {
			return unreadable(err)
		}
	}
	client := grant.from.client
	if client == nil {
		if client, err = grant.from.peer.newAuth(s.settingsForIssuer(grant.from)); err != nil {
			return err
		}
		defer client.Close()
	}
	return client.Revoke(ctx, tokens)
}

// unreadable leaves out the vault's advice to try again, for which it is too late.
func unreadable(err error) error {
	switch {
	case errors.Is(err, context.Canceled):
		return err
	case errors.Is(err, vault.ErrNeedsPassphrase):
		return errors.New("they could not be read without the passphrase")
	}
	return errors.New("they could not be read, as their key is locked or lost")
}

// settingsForIssuer resolves only what reaching the issuer takes, so that a
// header that is sealed or unset does not stand in the way.
func (s *SignIns) settingsForIssuer(of SignIn) config.Server {
	all := of.saved.Definition
	needed := config.Server{TLS: all.TLS, OAuth: config.OAuth{
		Issuer: all.OAuth.Issuer, AuthorizationURL: all.OAuth.AuthorizationURL,
		TokenURL: all.OAuth.TokenURL, RegistrationURL: all.OAuth.RegistrationURL,
	}}
	server, _ := s.servers.FillInPart(all, needed) // the defaults may do
	server.URL = of.url
	return server
}

func (g forgottenGrant) describe(err error) Revocation {
	switch {
	case err == nil:
		return Revocation{Message: fmt.Sprintf("The tokens of %s are revoked.", g.label)}
	case errors.Is(err, oauth.ErrEarlierRemain) && errors.Is(err, oauth.ErrAccessRemains):
		return Revocation{Message: fmt.Sprintf("The issuer revoked the last sign-in of %s, but its access token and the tokens of earlier sign-ins may work until they expire.", g.label)}
	case errors.Is(err, oauth.ErrEarlierRemain):
		return Revocation{Failed: true, Message: fmt.Sprintf("The last sign-in of %s has ended, but tokens of an earlier one were not revoked, and may stay valid until they expire.", g.label)}
	case errors.Is(err, oauth.ErrNoTokens):
		return Revocation{Message: fmt.Sprintf("The sign-in of %s had already ended, so there was nothing to revoke.", g.label)}
	case errors.Is(err, oauth.ErrAccessRemains):
		return Revocation{Message: fmt.Sprintf("The issuer revoked the sign-in of %s, but its last access token may work until it expires.", g.label)}
	case errors.Is(err, context.Canceled):
		err = errors.New("it was interrupted")
	}
	return Revocation{Failed: true, Message: fmt.Sprintf("The tokens of %s were not revoked: %s. They are deleted here, but may stay valid until they expire.",
		g.label, g.from.peer.masks.Mask(err.Error()))}
}
