package session

import "patchbay/backend/config"

// usesGrant is the declaration of a grant's extension, if the server's settings
// name that grant. A host that we stand in for declares only what is its own.
func (e *endpoint) usesGrant(grant config.Grant) string {
	return onlyIf(e.server.OAuth.Grant == grant && e.server.As == "", "{}")
}
