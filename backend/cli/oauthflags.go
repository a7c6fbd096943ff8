package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"patchbay/backend/config"
)

// oauthGroup annotates a flag with its heading in the help, and a command whose help lists those flags.
const oauthGroup = "oauth"

const (
	clientHeading    = "OAuth client"
	overridesHeading = "OAuth overrides"
	grantsHeading    = "OAuth with no browser"
)

var listsOAuthFlags = map[string]string{oauthGroup: "listed"}

// oauthFlags are a server's OAuth settings. Most servers need none.
type oauthFlags struct {
	oauth          config.OAuth
	scopes, params []string
}

func (f *oauthFlags) register(cmd *cobra.Command) {
	flags, o := cmd.Flags(), &f.oauth
	group := func(heading string, names ...string) {
		for _, name := range names {
			_ = flags.SetAnnotation(name, oauthGroup, []string{heading}) // the flag exists
		}
	}
	text := func(heading string, value *string, name, usage string) {
		flags.StringVar(value, name, "", usage)
		group(heading, name)
	}
	text(clientHeading, &o.ClientID, "client-id", "the `ID` of a client that you have registered")
	text(clientHeading, &o.ClientSecret, "client-secret", "its `SECRET`; '${VAR}' keeps it off the command line")
	text(clientHeading, &o.PrivateKeyFile, "private-key", "its key, in a PEM or JWK `FILE`, for private_key_jwt")
	text(clientHeading, &o.ClientMetadataURL, "client-metadata-url", "the `URL` of your client ID metadata document")
	text(clientHeading, &o.RedirectURI, "redirect-uri", "the loopback `URI` that the client has registered")

	flags.Var((*listFlag)(&f.scopes), "scope", "ask for this `SCOPE` in place of the server's choice; repeatable")
	flags.Var((*listFlag)(&f.params), "auth-param", "an extra parameter, such as audience, as `NAME=VALUE`; repeatable")
	flags.BoolVar(&o.DPoP, "dpop", false, "bind tokens to a key, even if the server does not ask for it")
	group(overridesHeading, "scope", "auth-param", "dpop")
	text(overridesHeading, &o.Resource, "resource", "the resource's `URI`; 'none' leaves it out, against the specification")
	text(overridesHeading, &o.Issuer, "issuer", "the authorization server's `URL`")
	text(overridesHeading, &o.AuthorizationURL, "authorization-url", "its authorization endpoint's `URL`")
	text(overridesHeading, &o.TokenURL, "token-url", "its token endpoint's `URL`")
	text(overridesHeading, &o.RegistrationURL, "registration-url", "its registration endpoint's `URL`")

	addChoice(cmd, (*string)(&o.Grant), "grant", "the `GRANT`",
		[]string{string(config.ClientCredentials), string(config.JWTBearer), string(config.Enterprise)})
	group(grantsHeading, "grant")
	text(grantsHeading, &o.Assertion, "assertion", "the `JWT` for jwt_bearer, or the ID token for enterprise")
	text(grantsHeading, &o.IdPTokenURL, "idp-token-url", "the identity provider's token `URL`, for enterprise")
	text(grantsHeading, &o.IdPClientID, "idp-client-id", "the client's `ID` there")
	text(grantsHeading, &o.IdPClientSecret, "idp-client-secret", "the client's `SECRET` there")
}

func (f *oauthFlags) settings() (settings config.OAuth, err error) {
	settings = f.oauth
	settings.Scopes = strings.Join(f.scopes, " ")
	if settings.Params, err = parsePairs(f.params, "="); err != nil {
		return settings, fmt.Errorf("--auth-param takes NAME=VALUE: %w", err)
	}
	return settings, nil
}

// withOAuthFlagsApart keeps those flags from burying a command's own in its help.
func withOAuthFlagsApart(usage func(*cobra.Command) error) func(*cobra.Command) error {
	return func(cmd *cobra.Command) error {
		var apart string
		for _, heading := range []string{clientHeading, overridesHeading, grantsHeading} {
			group := pflag.NewFlagSet(heading, pflag.ContinueOnError)
			cmd.Flags().VisitAll(func(flag *pflag.Flag) {
				if strings.Join(flag.Annotations[oauthGroup], "") == heading {
					group.AddFlag(new(*flag))
					flag.Hidden = true
				}
			})
			if group.HasFlags() {
				apart += "\n" + heading + ":\n" + group.FlagUsages()
			}
		}
		if apart != "" && cmd.Annotations[oauthGroup] == "" {
			apart = "\nThe OAuth flags in 'patchbay login --help' apply here too.\n"
		}
		err := usage(cmd)
		cmd.Print(apart)
		return err
	}
}
