package bridge

import (
	"bytes"
	"encoding/json"

	"patchbay/backend/wire"
)

// Suggestion is a standard method, as the composer offers it.
type Suggestion struct {
	Method string `json:"method"`
	About  string `json:"about"`
	Params string `json:"params"`
	Absent bool   `json:"absent"` // from the revision in use
}

// StandardMethods returns MCP's methods, those of a revision first; "" has all.
func (a *API) StandardMethods(revision string) []Suggestion {
	var present, absent []Suggestion
	for _, method := range wire.StandardMethods {
		var params bytes.Buffer
		_ = json.Indent(&params, []byte(method.Params), "", "  ") // none stay none
		if method.IsIn(revision) {
			present = append(present, Suggestion{method.Method, method.About, params.String(), false})
		} else {
			absent = append(absent, Suggestion{method.Method, "Not in " + revision, params.String(), true})
		}
	}
	return append(present, absent...)
}
