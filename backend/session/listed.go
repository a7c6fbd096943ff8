package session

import "patchbay/backend/registry"

// Listing returns the kind that a method lists, and the member of its result
// that holds the entries.
func Listing(method string) (kind registry.Kind, member string, ok bool) {
	for kind, how := range listings {
		if how.method == method {
			return kind, how.member, true
		}
	}
	return "", "", false
}
