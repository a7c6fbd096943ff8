// Package modeltest is a scripted provider of models, for tests. It speaks the three APIs,
// and refuses what their vendors would.
package modeltest

import (
	"cmp"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"patchbay/backend/model"
	"patchbay/backend/wire"
)

// What a provider takes and has.
const (
	Key     = "scripted-4f9a1c7e20b8d356"
	ID      = "scripted-small"
	OtherID = "scripted-large"
)

// Provider is an http.Handler that tells the APIs apart by their paths, below any base.
type Provider struct {
	Endpoint model.Endpoint // set by Start and StartLocal

	script Script
	key    string

	mutex    sync.Mutex
	requests []model.Request
	calls    int
	thoughts map[string]string // by their signatures
	thought  map[string]bool   // the ids of the calls that came after a thought
}

// New returns a provider that is yet to be served. With an empty key it lets anyone in.
func New(key string, script Script) *Provider {
	return &Provider{script: script, key: key, thoughts: map[string]string{}, thought: map[string]bool{}}
}

// Start serves a provider that wants Key on loopback, until the test ends.
func Start(t testing.TB, api model.API, script Script) *Provider {
	return New(Key, script).start(t, api)
}

// StartLocal serves Chat Completions with no key, as a local server does.
func StartLocal(t testing.TB, script Script) *Provider { return New("", script).start(t, model.OpenAI) }

func (p *Provider) start(t testing.TB, api model.API) *Provider {
	server := httptest.NewServer(p)
	t.Cleanup(func() {
		server.CloseClientConnections() // ends a Hold
		server.Close()
	})
	p.Endpoint = model.Endpoint{API: api, URL: server.URL + vendors[api].base(), ID: ID, Key: p.key}
	return p
}

// Requests returns those that have reached the script.
func (p *Provider) Requests() []model.Request {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return slices.Clone(p.requests)
}

// vendor is one API's side of the talk.
type vendor interface {
	base() string
	key(header http.Header) string
	list(query map[string][]string) string
	// parse also returns the words of a refusal, if the vendor would have any.
	parse(p *Provider, request *http.Request, body gjson.Result) (parsed model.Request, refusal string)
	errorBody(status int, words string) string
	stream(out *events, id string, turn Turn)
}

var vendors = map[model.API]vendor{model.OpenAI: openAI{}, model.Anthropic: anthropic{}, model.Gemini: gemini{}}

func apiOf(request *http.Request) model.API {
	switch path := request.URL.Path; {
	case strings.HasSuffix(path, "/messages"), request.Header.Get("Anthropic-Version") != "":
		return model.Anthropic
	case strings.HasSuffix(path, ":streamGenerateContent"), request.URL.Query().Has("pageSize"):
		return model.Gemini
	default:
		return model.OpenAI
	}
}

var askPath = wire.Pattern(`/(?:chat/completions|messages|models/([^/]+):streamGenerateContent)$`)

func (p *Provider) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	api := apiOf(request)
	speaker := vendors[api]
	text, _ := io.ReadAll(request.Body)
	body := gjson.ParseBytes(text)
	asked := askPath().FindStringSubmatch(request.URL.Path)
	switch {
	case p.key != "" && speaker.key(request.Header) != p.key:
		refuse(w, api, Turn{Status: http.StatusUnauthorized})
	case request.Method == http.MethodGet && strings.HasSuffix(request.URL.Path, "/models"):
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, speaker.list(request.URL.Query()))
	case request.Method != http.MethodPost || asked == nil:
		http.NotFound(w, request)
	case !gjson.ValidBytes(text):
		refuse(w, api, Turn{Status: http.StatusBadRequest, Error: "The request body is not valid JSON."})
	default:
		p.answer(w, request, cmp.Or(asked[1], body.Get("model").Str), body)
	}
}

func (p *Provider) answer(w http.ResponseWriter, request *http.Request, id string, body gjson.Result) {
	api := apiOf(request)
	if id != ID && id != OtherID {
		refuse(w, api, Turn{Status: http.StatusNotFound, Error: "The model `" + id + "` does not exist or you do not have access to it."})
		return
	}
	parsed, refusal := vendors[api].parse(p, request, body)
	if refusal != "" {
		refuse(w, api, Turn{Status: http.StatusBadRequest, Error: refusal})
		return
	}
	p.mutex.Lock()
	p.requests = append(p.requests, parsed)
	p.mutex.Unlock()

	turn := p.script(parsed)
	if turn.Status != 0 {
		refuse(w, api, turn)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Retry-After", cmp.Or(turn.RetryAfter, "0"))
	turn = p.complete(turn, len(body.Raw))
	vendors[api].stream(&events{to: w, gone: request.Context().Done(), turn: turn}, id, turn)
}

func refuse(w http.ResponseWriter, api model.API, turn Turn) {
	words := cmp.Or(turn.Error, usualWords(api, turn.Status))
	body := cmp.Or(turn.Body, vendors[api].errorBody(turn.Status, words))
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Retry-After", cmp.Or(turn.RetryAfter, "0"))
	w.WriteHeader(turn.Status)
	_, _ = io.WriteString(w, body)
}

func usualWords(api model.API, status int) string {
	switch status {
	case http.StatusUnauthorized:
		return map[model.API]string{
			model.OpenAI: "Incorrect API key provided.", model.Anthropic: "invalid x-api-key", model.Gemini: "API key not valid. Please pass a valid API key.",
		}[api]
	case http.StatusTooManyRequests:
		return map[model.API]string{
			model.OpenAI:    "Rate limit reached for requests",
			model.Anthropic: "This request would exceed the rate limit for your organization.",
			model.Gemini:    "Resource has been exhausted (e.g. check quota).",
		}[api]
	default:
		return cmp.Or(http.StatusText(status), "Overloaded")
	}
}
