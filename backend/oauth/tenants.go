package oauth

import (
	"strings"

	"patchbay/backend/wire"
)

// tenantPlaceholder is in the issuer of Entra ID's metadata for many tenants.
const tenantPlaceholder = "/{tenantid}/"

var tenantID = wire.Pattern(`/[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/`)

// standsForTenants reports whether an issuer is the template with one of Entra
// ID's names for many tenants. Its origin and the rest of its path must match.
func standsForTenants(issuer, template string) bool {
	before, after, found := strings.Cut(template, tenantPlaceholder)
	return found && !strings.HasSuffix(before, "/") &&
		(sameIssuer(issuer, before+"/common/"+after) || sameIssuer(issuer, before+"/organizations/"+after))
}

// answersAs reports whether the iss of a response is the authority, or one of the tenants that it stands for.
func (a authority) answersAs(iss string) bool {
	return iss == a.Issuer || a.tenantIssuer != "" && tenantID().ReplaceAllLiteralString(iss, tenantPlaceholder) == a.tenantIssuer
}
