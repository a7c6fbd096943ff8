package oauth

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/platform"
	"patchbay/backend/secret"
	"patchbay/backend/wire"
)

const (
	largestDocument = 1 << 20
	requestTimeout  = 30 * time.Second
)

// recorder is an HTTP client for one step, which writes down its exchanges.
type recorder struct {
	http.Client
	text strings.Builder
}

func (c *Client) newRecorder(inside bool) *recorder {
	r := &recorder{}
	r.Timeout = requestTimeout
	r.CheckRedirect = func(_ *http.Request, via []*http.Request) error {
		if via[0].Method != http.MethodGet || len(via) > 5 { // a POST carries secrets
			return http.ErrUseLastResponse
		}
		return nil
	}
	next := c.network.transport(inside)
	r.Transport = roundTripper(func(request *http.Request) (*http.Response, error) { return r.record(next, request) })
	return r
}

func (r *recorder) record(next http.RoundTripper, request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Accept", "application/json")
	request.Header.Set("User-Agent", "patchbay/"+platform.Version())
	var sent []byte
	if request.GetBody != nil {
		body, _ := request.GetBody() // of a string, which cannot fail
		sent, _ = io.ReadAll(body)
	}
	r.write(request.Method+" "+request.URL.Redacted(), request.Header, sent)
	response, err := next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer func(body io.Closer) { _ = body.Close() }(response.Body)
	received, err := io.ReadAll(io.LimitReader(response.Body, largestDocument+1))
	if len(received) > largestDocument {
		return nil, errors.New("the response is larger than the limit of 1 MiB")
	}
	r.write(response.Proto+" "+response.Status, response.Header, received)
	response.Body = io.NopCloser(bytes.NewReader(received))
	return response, err
}

// These are masked by name, since they are seen here before they are known.
const secretFields = `(?:code|code_verifier|client_secret|client_assertion|assertion|token|(?:access|refresh|id|subject|registration_access)_token)`

var (
	secretInJSON = wire.Pattern(`("(` + secretFields + `)"\s*:\s*")(?:[^"\\]|\\.)*`)
	secretInForm = wire.Pattern(`((?:^|&)(` + secretFields + `)=)[^&]*`)
)

func (r *recorder) write(first string, header http.Header, body []byte) {
	fmt.Fprintln(&r.text, first)
	for _, name := range slices.Sorted(maps.Keys(header)) {
		value := strings.Join(header[name], ", ")
		if secret.Setting(name, value) || name == "Dpop" {
			value = wire.Mask(name)
		}
		fmt.Fprintf(&r.text, "%s: %s\n", name, value)
	}
	if len(body) > 0 {
		const masked = "${1}[masked:${2}]"
		fmt.Fprintf(&r.text, "\n%s\n", secretInForm().ReplaceAll(secretInJSON().ReplaceAll(bytes.TrimSpace(body), []byte(masked)), []byte(masked)))
	}
	fmt.Fprintln(&r.text)
}

// step is the recorded exchanges with their verdict.
func (r *recorder) step(title, detail string, err error) Step {
	if err != nil {
		detail = cmp.Or(detail, "Failed") + ": " + withoutURL(err).Error()
	}
	return Step{Title: title, OK: err == nil, Detail: detail, Exchange: strings.TrimSpace(r.text.String())}
}

// withoutURL drops the method and address that net/http puts before an error.
func withoutURL(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}

// withParams adds to the form of a token request. x/oauth2 has no option for
// that on a refresh, nor for a parameter that is repeated.
func withParams(next http.RoundTripper, params url.Values) http.RoundTripper {
	return roundTripper(func(request *http.Request) (*http.Response, error) {
		request = request.Clone(request.Context())
		_ = request.ParseForm() // x/oauth2 has just encoded the form, and the address's query is not needed
		maps.Copy(request.PostForm, params)
		form := request.PostForm.Encode()
		request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(form)), nil }
		request.Body, request.ContentLength = io.NopCloser(strings.NewReader(form)), int64(len(form))
		return next.RoundTrip(request)
	})
}

// lenient mends the slips in a token response that x/oauth2 refuses: JSON under
// another content type, a lifetime such as 3600.0, and Slack's token under
// authed_user. It wraps the recorder, so the trace has the response as it came.
func lenient(next http.RoundTripper) http.RoundTripper {
	return roundTripper(func(request *http.Request) (*http.Response, error) {
		response, err := next.RoundTrip(request)
		if err != nil {
			return nil, err
		}
		body, _ := io.ReadAll(response.Body) // the recorder has it in memory
		var members map[string]json.RawMessage
		if json.Unmarshal(body, &members) == nil && members != nil {
			if gjson.GetBytes(body, "access_token").Str == "" && gjson.GetBytes(body, "authed_user.access_token").Str != "" {
				_ = json.Unmarshal(members["authed_user"], &members) // an object, laid over the rest
			}
			members["expires_in"] = strconv.AppendInt(nil, int64(gjson.ParseBytes(members["expires_in"]).Float()), 10)
			body, _ = json.Marshal(members) // which were just read
			response.Header.Set("Content-Type", "application/json")
		}
		response.Body = io.NopCloser(bytes.NewReader(body))
		return response, nil
	})
}
