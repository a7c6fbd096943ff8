package config

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"patchbay/backend/platform"
)

// Grant is how a token is obtained.
type Grant string

// The grants. All but the first need no person.
const (
	AuthorizationCode Grant = ""
	ClientCredentials Grant = "client_credentials"
	JWTBearer         Grant = "jwt_bearer"
	Enterprise        Grant = "enterprise" // an ID token, exchanged at an identity provider
)

// NoResource is the Resource that leaves the parameter out, against the specification.
const NoResource = "none"

// OAuth overrides what signing in would discover. The zero value suits most servers.
type OAuth struct {
	Grant             Grant  `json:"grant"`
	ClientID          string `json:"clientId"`
	ClientSecret      string `json:"clientSecret"`
	ClientMetadataURL string `json:"clientMetadataUrl"`
	PrivateKeyFile    string `json:"privateKeyFile"` // PEM or JWK, for private_key_jwt
	Assertion         string `json:"assertion"`      // the JWT of JWTBearer, or the ID token of Enterprise
	IdPTokenURL       string `json:"idpTokenUrl"`
	IdPClientID       string `json:"idpClientId"`
	IdPClientSecret   string `json:"idpClientSecret"`
	Scopes            string `json:"scopes"` // for the first sign-in, separated by spaces
	Resource          string `json:"resource"`
	Params            []Pair `json:"params"` // added to authorization and token requests
	RedirectURI       string `json:"redirectUri"`
	Issuer            string `json:"issuer"`
	AuthorizationURL  string `json:"authorizationUrl"`
	TokenURL          string `json:"tokenUrl"`
	RegistrationURL   string `json:"registrationUrl"`
	DPoP              bool   `json:"dpop"` // bind tokens to a key even where the server does not ask for it
}

// Endpoints returns the addresses that the user has given.
func (o *OAuth) Endpoints() []string {
	return slices.DeleteFunc([]string{o.Issuer, o.AuthorizationURL, o.TokenURL, o.RegistrationURL, o.IdPTokenURL},
		func(address string) bool { return address == "" })
}

func (o *OAuth) fields() []field {
	fields := []field{
		{text: &o.ClientSecret, name: "client_secret", whole: true},
		{text: &o.Assertion, name: "assertion_jwt", whole: true},
		{text: &o.IdPClientSecret, name: "idp_client_secret", whole: true},
	}
	for _, text := range []*string{
		&o.ClientID, &o.ClientMetadataURL, &o.IdPTokenURL, &o.IdPClientID, &o.Scopes, &o.Resource, &o.RedirectURI,
		&o.Issuer, &o.AuthorizationURL, &o.TokenURL, &o.RegistrationURL,
	} {
		fields = append(fields, field{text: text})
	}
	for i := range o.Params {
		fields = append(fields, field{text: &o.Params[i].Value, name: o.Params[i].Name})
	}
	for i := range fields {
		fields[i].withheld = true
	}
	return fields
}

// NamesParties reports whether the settings say who the client is, how it proves that, or whom it talks to.
func (o *OAuth) NamesParties() bool {
	return o.Grant != "" || o.ClientID != "" || o.ClientMetadataURL != "" || len(o.Endpoints()) > 0
}

func (o *OAuth) overlay(extra OAuth) {
	o.Params = overlayPairs(o.Params, extra.Params, func(a, b string) bool { return a == b })
	extra.Params = nil
	ours := o.fields()
	for i, theirs := range extra.fields() {
		*ours[i].text = cmp.Or(*theirs.text, *ours[i].text)
	}
	o.Grant = cmp.Or(extra.Grant, o.Grant)
	o.PrivateKeyFile = cmp.Or(extra.PrivateKeyFile, o.PrivateKeyFile)
	o.DPoP = cmp.Or(extra.DPoP, o.DPoP)
}

// reservedParams are those that would break the flow's own checks.
var reservedParams = []string{
	"client_id", "code", "code_challenge", "code_challenge_method", "code_verifier", "grant_type", "redirect_uri",
	"resource", "response_type", "scope", "state", "",
}

func (o *OAuth) check(reference *regexp.Regexp) error {
	for _, address := range o.Endpoints() {
		parsed, err := platform.WebURL(address)
		if !reference.MatchString(address) && (err != nil || platform.Cleartext(parsed)) {
			return fmt.Errorf("the OAuth endpoint %q must be an https address, or http on this machine", address)
		}
	}
	if parsed, err := platform.WebURL(o.RedirectURI); o.RedirectURI != "" && !reference.MatchString(o.RedirectURI) &&
		(err != nil || parsed.Scheme != "http" || !platform.Loopback(parsed.Hostname()) || parsed.Port() == "") {
		return fmt.Errorf("the redirect URI %q must be http on this machine with a port, such as http://127.0.0.1:8123/callback", o.RedirectURI)
	}
	if parsed, err := platform.WebURL(o.ClientMetadataURL); o.ClientMetadataURL != "" && !reference.MatchString(o.ClientMetadataURL) &&
		(err != nil || parsed.Scheme != "https" || len(parsed.Path) < 2) {
		return errors.New("a client metadata URL must be https and have a path")
	}
	for _, param := range o.Params {
		if slices.Contains(reservedParams, param.Name) {
			return fmt.Errorf("%q cannot be an extra OAuth parameter: it has a setting of its own, or is the flow's", param.Name)
		}
	}
	return o.checkGrant()
}

func (o *OAuth) checkGrant() error {
	switch {
	case !slices.Contains([]Grant{AuthorizationCode, ClientCredentials, JWTBearer, Enterprise}, o.Grant):
		return fmt.Errorf("%q is not a grant; these are: %s, %s, %s", o.Grant, ClientCredentials, JWTBearer, Enterprise)
	case cmp.Or(o.ClientSecret, o.PrivateKeyFile) != "" && cmp.Or(o.ClientID, o.ClientMetadataURL) == "":
		return errors.New("a client secret or key needs its client id")
	case o.Grant == ClientCredentials && cmp.Or(o.ClientSecret, o.PrivateKeyFile) == "":
		return errors.New("client credentials need a client id, and its secret or private key")
	case o.Grant == JWTBearer && o.Assertion == "":
		return errors.New("the JWT bearer grant needs an assertion")
	case o.Grant == Enterprise && (o.Assertion == "" || o.IdPTokenURL == "" || o.ClientID == ""):
		return errors.New("enterprise-managed authorization needs a client id, an ID token as the assertion, and the identity provider's token URL")
	}
	return nil
}
