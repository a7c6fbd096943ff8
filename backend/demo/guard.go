package demo

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const largestRequest = 16 << 20

// guard lets through requests whose token has the scopes that they need.
func (a *authority) guard(shop http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, largestRequest))
		if err != nil {
			http.Error(w, err.Error(), http.StatusRequestEntityTooLarge)
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		needed := scopesFor(body)
		challenge := func(status int, reason, text string) {
			w.Header().Set("WWW-Authenticate",
				fmt.Sprintf("Bearer %sscope=%q, resource_metadata=%q", reason, strings.Join(needed, " "), issuerOf(r)+resourceMetadataPath))
			http.Error(w, text, status)
		}
		switch granted, good := a.scopesOf(r); {
		case r.Header.Get("Authorization") == "":
			challenge(http.StatusUnauthorized, "", "Sign in to use the shop.")
		case !good:
			challenge(http.StatusUnauthorized, `error="invalid_token", `, "The token is unknown, expired or revoked.")
		case slices.ContainsFunc(needed, func(scope string) bool { return !slices.Contains(granted, scope) }):
			challenge(http.StatusForbidden, `error="insufficient_scope", `, "This needs more scopes than the token has.")
		default:
			shop.ServeHTTP(w, r)
		}
	})
}

// scopesFor reads one message or a batch.
func scopesFor(body []byte) []string {
	for _, message := range gjson.ParseBytes(body).Array() {
		if message.Get("method").Str == "tools/call" && message.Get("params.name").Str == "cancel_order" {
			return []string{shopScope, cancelScope}
		}
	}
	return []string{shopScope}
}
