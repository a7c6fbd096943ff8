package session

import (
	"cmp"

	"github.com/tidwall/gjson"

	"patchbay/backend/platform"
	"patchbay/backend/wire"
)

// The keys that the specification reserves in _meta.
const (
	versionKey      = "io.modelcontextprotocol/protocolVersion"
	clientInfoKey   = "io.modelcontextprotocol/clientInfo"
	capabilitiesKey = "io.modelcontextprotocol/clientCapabilities"
	logLevelKey     = "io.modelcontextprotocol/logLevel"
	serverInfoKey   = "io.modelcontextprotocol/serverInfo"
	subscriptionKey = "io.modelcontextprotocol/subscriptionId"
)

func metaPath(key string) string { return "_meta." + gjson.Escape(key) }

// withMeta adds our keys to the _meta of params. Those already there stay.
func (s *Session) withMeta(owner *call, method, params string) string {
	var ours []string
	if owner != nil && method == owner.method {
		ours = append(ours, "progressToken", owner.progressToken)
	}
	if s.modern() {
		revision := s.Info().Protocol
		ours = append(ours, versionKey, wire.Quote(revision), clientInfoKey, clientInfo(), capabilitiesKey, s.capabilities(revision))
		if owner != nil {
			ours = append(ours, logLevelKey, wire.Quote("debug"))
		}
	}
	params, original := cmp.Or(params, "{}"), params
	meta := gjson.Get(params, "_meta")
	if len(ours) == 0 || !gjson.Parse(params).IsObject() || meta.Exists() && !meta.IsObject() {
		return original
	}
	merged := cmp.Or(meta.Raw, "{}")
	for i := 0; i < len(ours); i += 2 {
		merged = wire.SetIfAbsent(merged, ours[i], ours[i+1])
	}
	return wire.Set(params, "_meta", merged)
}

func clientInfo() string {
	return wire.Object("name", `"patchbay"`, "version", wire.Quote(platform.Version()))
}

// capabilities declares what we can answer, as far as the revision has it.
func (s *Session) capabilities(revision string) string {
	elicitation := ""
	switch {
	case revision >= wire.Revision20251125:
		elicitation = `{"form":{}}`
	case revision >= wire.Revision20250618:
		elicitation = `{}`
	}
	return wire.Object("sampling", `{}`, "elicitation", elicitation)
}
