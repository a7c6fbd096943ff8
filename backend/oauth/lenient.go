package oauth

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"strconv"

	"github.com/tidwall/gjson"
)

// lenient mends the slips in a token response that x/oauth2 refuses: JSON under
// another content type, and a lifetime such as 3600.0. It wraps the recorder, so
// the trace has the response as it came.
func lenient(next http.RoundTripper) http.RoundTripper {
	return roundTripper(func(request *http.Request) (*http.Response, error) {
		response, err := next.RoundTrip(request)
		if err != nil {
			return nil, err
		}
		body, _ := io.ReadAll(response.Body) // the recorder has it in memory
		var members map[string]json.RawMessage
		if json.Unmarshal(body, &members) == nil && members != nil {
			members["expires_in"] = strconv.AppendInt(nil, int64(gjson.ParseBytes(members["expires_in"]).Float()), 10)
			body, _ = json.Marshal(members) // which were just read
			response.Header.Set("Content-Type", "application/json")
		}
		response.Body = io.NopCloser(bytes.NewReader(body))
		return response, nil
	})
}
