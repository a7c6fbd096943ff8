package session

import (
	"net/http"

	"patchbay/backend/config"
	"patchbay/backend/registry"
)

// mirrors reports whether the session mirrors messages into HTTP headers.
func (e *endpoint) mirrors() bool { return e.modern() && e.server.Transport != config.Stdio }

// headers mirrors a message into HTTP headers, as 2026-07-28 requires.
func (e *endpoint) headers(owner *call, method, params string) http.Header {
	if !e.mirrors() {
		return nil
	}
	var tool *registry.Definition
	if owner != nil {
		tool = owner.tool
	}
	header := http.Header{"Mcp-Protocol-Version": {e.info().Protocol}}
	for _, mirrored := range registry.Mirror(method, params, tool) {
		if mirrored.Value.Exists() {
			header[mirrored.Header] = []string{mirrored.Encoded()}
		}
	}
	return header
}
