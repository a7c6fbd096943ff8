package session

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"patchbay/backend/config"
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
	relatedTaskKey  = "io.modelcontextprotocol/related-task"
)

func metaPath(key string) string { return "_meta." + gjson.Escape(key) }

// withMeta adds our keys to the _meta of params. Those already there stay.
func (e *endpoint) withMeta(owner *call, method, params string) string {
	var ours []string
	if owner != nil && method == owner.method {
		ours = append(ours, "progressToken", owner.progressToken)
	}
	if e.modern() {
		revision := e.info().Protocol
		ours = append(ours, versionKey, wire.Quote(revision), clientInfoKey, clientInfo(), capabilitiesKey, e.capabilities(revision))
		if owner != nil {
			ours = append(ours, logLevelKey, e.logLevel())
		}
	}
	if len(ours) == 0 {
		return params
	}
	return mergeMeta(cmp.Or(params, "{}"), ours...)
}

// mergeMeta adds alternating keys and values to the _meta of an object, but
// for the keys that it has.
func mergeMeta(object string, members ...string) string {
	meta := cmp.Or(gjson.Get(object, "_meta").Raw, "{}")
	for i := 0; i < len(members); i += 2 {
		meta = wire.SetIfAbsent(meta, members[i], members[i+1])
	}
	return wire.Set(object, "_meta", meta)
}

// logLevel is the level to ask for, as JSON; "" for none.
func (e *endpoint) logLevel() string {
	if e.server.LogLevel == config.LogOff {
		return ""
	}
	return wire.Quote(cmp.Or(e.server.LogLevel, "debug"))
}

func clientInfo() string {
	return wire.Object("name", `"patchbay"`, "version", wire.Quote(platform.Version()))
}

// WithoutOurMeta undoes withMeta for params that were sent.
func WithoutOurMeta(params gjson.Result) string {
	if !params.Get("_meta").IsObject() {
		return params.Raw
	}
	var members, meta []string
	for key, value := range params.Get("_meta").ForEach {
		if !slices.Contains([]string{"progressToken", versionKey, clientInfoKey, capabilitiesKey, logLevelKey}, key.Str) {
			meta = append(meta, key.Str, value.Raw)
		}
	}
	for key, value := range params.ForEach {
		if key.Str != "_meta" {
			members = append(members, key.Str, value.Raw)
		} else if meta != nil {
			members = append(members, key.Str, wire.Object(meta...))
		}
	}
	return wire.Object(members...)
}
