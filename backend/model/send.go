package model

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"patchbay/backend/config"
	"patchbay/backend/platform"
	"patchbay/backend/transport"
	"patchbay/backend/wire"
)

const (
	// A local model may load, and read a long prompt, before it sends a byte.
	replySilence = 5 * time.Minute
	listSilence  = 30 * time.Second
	maxBodyBytes = 64 << 20
)

var sharedClient = sync.OnceValue(func() *http.Client {
	pool, _ := transport.NewPool(config.TLS{}) // only a file of the settings can fail
	return &http.Client{Transport: pool, CheckRedirect: transport.CheckRedirect}
})

var errSilent = errors.New("silent")

// call is one HTTP request, below the endpoint's base.
type call struct {
	path    string
	query   url.Values
	body    string // none for a GET
	silence time.Duration
	// watch, if set, is given a good response's header. What it returns is fed the body until it wants no more.
	watch func(http.Header) (feed func([]byte) (wantsMore bool))
}

// send makes one request and reads its response.
func (e Endpoint) send(ctx context.Context, speech dialect, made call) (Exchange, *fault) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(made.silence, func() { cancel(errSilent) })
	defer watchdog.Stop()

	address := e.address(made)
	shown := url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path, RawQuery: made.query.Encode()}
	exchange := Exchange{URL: e.mask(shown.String()), Request: made.body}
	response, err := e.open(ctx, speech, address, made.body)
	if err != nil {
		return exchange, silenceOr(ctx, made, unreached(err))
	}
	defer response.Body.Close()

	isGood := response.StatusCode/100 == 2
	feed := func([]byte) bool { return true }
	if isGood && made.watch != nil {
		feed = made.watch(response.Header)
	}
	body, failed := readBody(response.Body, func(chunk []byte) bool {
		watchdog.Reset(made.silence)
		return feed(chunk)
	})
	exchange.Status, exchange.Response = response.StatusCode, e.mask(body)
	if !isGood {
		return exchange, refused(response, exchange.Response)
	}
	return exchange, silenceOr(ctx, made, failed)
}

// address keeps the base's own query, such as an API version.
func (e Endpoint) address(made call) *url.URL {
	address, _ := e.base() // the dialect has checked it
	address.Path, address.RawPath = strings.TrimRight(address.Path, "/")+"/"+made.path, ""
	query := address.Query()
	maps.Copy(query, made.query)
	address.RawQuery = query.Encode()
	return address
}

func (e Endpoint) open(ctx context.Context, speech dialect, address *url.URL, body string) (*http.Response, error) {
	method := http.MethodPost
	if body == "" {
		method = http.MethodGet
	}
	request, err := http.NewRequestWithContext(ctx, method, address.String(), strings.NewReader(body))
	if err != nil {
		return nil, wire.AsFailure(err, wire.StageSettings)
	}
	request.Header.Set("User-Agent", "patchbay/"+platform.Version())
	if body != "" {
		request.Header.Set("Content-Type", "application/json")
	}
	speech.authorize(request.Header, e.key())
	return sharedClient().Do(request)
}

func readBody(from io.Reader, feed func([]byte) bool) (string, *fault) {
	var body strings.Builder
	chunk := make([]byte, 32<<10)
	for {
		n, err := from.Read(chunk)
		if body.Len()+n > maxBodyBytes {
			return body.String(), &fault{
				stage: wire.StageHTTP, what: fmt.Sprintf("the answer is larger than %d MB", maxBodyBytes>>20),
				hint: "The model may be repeating itself: set a limit of tokens.",
			}
		}
		body.Write(chunk[:n])
		if !feed(chunk[:n]) || errors.Is(err, io.EOF) {
			return body.String(), nil
		}
		if err != nil {
			return body.String(), brokenOff(err.Error())
		}
	}
}

// silenceOr names the watchdog where it is behind a fault.
func silenceOr(ctx context.Context, made call, failed *fault) *fault {
	if failed == nil || !errors.Is(context.Cause(ctx), errSilent) {
		return failed
	}
	return &fault{
		stage: wire.StageHTTP, what: fmt.Sprintf("the provider sent nothing for %s", made.silence),
		hint: "A local server may be busy or short of memory: see its log, or try a smaller model or fewer tools.",
	}
}
