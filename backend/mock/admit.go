package mock

import (
	"net/http"
	"slices"

	"github.com/tidwall/gjson"

	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

const versionHeader = "Mcp-Protocol-Version"

func metaOf(request wire.Message, key string) gjson.Result {
	return request.Params.Get("_meta." + gjson.Escape(key))
}

func isModern(revision string) bool { return revision >= wire.Revision20260728 }

// turnAway returns the error for a request that is not well made for its revision, which HTTP gives the status 400.
// header is nil on stdio.
func (m *Mock) turnAway(request wire.Message, header http.Header) (_ reply, refused bool) {
	inBody, inHeader := metaOf(request, versionKey).Str, header.Get(versionHeader)
	mismatch := func(name string) (reply, bool) {
		return refusal(wire.CodeHeaderMismatch, "The header "+name+" is missing, or does not match the body.", ""), true
	}
	modern := isModern(inBody) || isModern(inHeader)
	if modern && header != nil && inBody != "" && inBody != inHeader {
		return mismatch(versionHeader)
	}
	for _, revision := range []string{inBody, inHeader} {
		if revision != "" && !slices.Contains(wire.Revisions, revision) {
			return refusal(wire.CodeUnsupportedVersion, "Unsupported protocol version", wire.Object("supported", revisions(), "requested", wire.Quote(revision))), true
		}
	}
	if !modern {
		return reply{}, false
	}
	if inBody == "" || !metaOf(request, capabilitiesKey).IsObject() {
		return refusal(wire.CodeInvalidParams, "The _meta of a request needs "+versionKey+" and "+capabilitiesKey+".", ""), true
	}
	for _, mirrored := range registry.Mirror(request.Method, request.Params.Raw, m.tools.Find(request.Params.Get("name").Str)) {
		if header != nil && !mirrored.Matches(header.Values(mirrored.Header)) {
			return mismatch(mirrored.Header)
		}
	}
	return reply{}, false
}

// isGone reports whether 2026-07-28 has dropped a method.
func isGone(method string) bool {
	return slices.ContainsFunc(wire.StandardMethods, func(standard wire.StandardMethod) bool {
		return standard.Method == method && !standard.IsIn(wire.Revision20260728)
	})
}

// statusOf returns the HTTP status for the reply to a request that was well made.
func statusOf(r reply, revision string) int {
	if r.member != "error" || !isModern(revision) {
		return http.StatusOK
	}
	switch gjson.Get(r.value, "code").Int() {
	case wire.CodeUnsupportedVersion, wire.CodeHeaderMismatch, wire.CodeMissingCapability:
		return http.StatusBadRequest
	case wire.CodeMethodNotFound:
		return http.StatusNotFound
	}
	return http.StatusOK
}
