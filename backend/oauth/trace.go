package oauth

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"patchbay/backend/platform"
	"patchbay/backend/secret"
	"patchbay/backend/wire"
)

const (
	largestDocument = 1 << 20
	requestTimeout  = 30 * time.Second
	mostSteps       = 200
)

// Step is one thing that an attempt did. All its text is masked.
type Step struct {
	At       int64  `json:"at"` // Unix milliseconds
	Title    string `json:"title"`
	OK       bool   `json:"ok"`
	Detail   string `json:"detail"`   // what was learnt, or why it was rejected
	Exchange string `json:"exchange"` // the HTTP request and response
	// Ignored marks a stray response at the listener, after which the wait goes on.
	Ignored bool `json:"-"`
}

func (c *Client) beginTrace() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.attempt == nil || c.attempt.url == "" { // a refresh must not wipe a sign-in under way
		c.steps = nil
	}
}

func (c *Client) note(step Step) {
	step.At, step.Detail, step.Exchange = time.Now().UnixMilli(), c.Mask(step.Detail), wire.Clip(c.Mask(step.Exchange), 32<<10)
	c.mu.Lock()
	if len(c.steps) < mostSteps {
		c.steps = append(c.steps, step)
	}
	c.mu.Unlock()
	c.Changed(&step)
}

// failed notes a step that ends the attempt, and returns its failure.
func (c *Client) failed(title string, failure *wire.Failure) error {
	c.note(Step{Title: title, Detail: failure.Message})
	return failure
}

// recorder is an HTTP client for one step, which writes down its exchanges.
type recorder struct {
	http.Client
	text strings.Builder
}

func (c *Client) newRecorder(inside bool, wrap func(http.RoundTripper) http.RoundTripper) *recorder {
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
	if wrap != nil {
		r.Transport = wrap(r.Transport)
	}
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
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	if err != nil {
		detail = cmp.Or(detail, "Failed") + ": " + err.Error()
	}
	return Step{Title: title, OK: err == nil, Detail: detail, Exchange: strings.TrimSpace(r.text.String())}
}
