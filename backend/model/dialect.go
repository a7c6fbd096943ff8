package model

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/net/http/httpguts"

	"patchbay/backend/wire"
)

// dialect is what differs between the APIs. One serves a single Ask.
type dialect interface {
	authorize(header http.Header, key string)
	ask(id string, request Request) call
	// reader returns what adds each event of one response, or its whole body, to a draft.
	reader(into *draft) func(event gjson.Result)
	// adapt changes the next request to suit a refusal, and says how. It says nothing if it cannot.
	adapt(refusal *fault) string
	listQuery(cursor string) url.Values
	listed(page gjson.Result) (ids []string, cursor string)
}

func (e Endpoint) base() (*url.URL, error) {
	return url.Parse(cmp.Or(strings.TrimSpace(e.URL), e.API.DefaultURL()))
}

// key leaves out the white space that comes with a pasted key.
func (e Endpoint) key() string { return strings.TrimSpace(e.Key) }

func (e Endpoint) dialect() (dialect, error) {
	if !slices.Contains(APIs, e.API) {
		return nil, wire.Failf(wire.StageSettings, "there is no API named %q", e.API).WithHint("Use openai, anthropic or gemini.")
	}
	base, err := e.base()
	if err != nil || base.Host == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, wire.Failf(wire.StageSettings, "the model's URL is not an http:// or https:// address").
			WithHint("Give the API's base, such as " + e.API.DefaultURL() + ".")
	}
	if !httpguts.ValidHeaderFieldValue(e.key()) {
		return nil, wire.Failf(wire.StageSettings, "the key has a line break or a control character in it").WithHint("Enter the key again.")
	}
	switch e.API {
	case Anthropic:
		return anthropic{}, nil
	case Gemini:
		return gemini{}, nil
	default:
		return newOpenAI(base.Hostname()), nil
	}
}

// check refuses a request that cannot be written in the endpoint's API.
func (e Endpoint) check(request Request) error {
	if e.ID == "" {
		return wire.Failf(wire.StageSettings, "no model is named").WithHint("Choose one of the models that the endpoint lists.")
	}
	for _, tool := range request.Tools {
		if err := wire.CheckJSON(tool.schema()); err != nil {
			return wire.Failf(wire.StageSettings, "the schema of the tool %q is %v", tool.Name, err).WithHint("Leave this tool out.")
		}
	}
	for _, message := range request.Messages {
		for _, media := range message.Media {
			if !e.API.carries(message.Role, media) {
				return wire.Failf(wire.StageSettings, "the %s API takes no %s from the %s", e.API, media.MimeType, message.Role).
					WithHint("Leave it out, or use a model of another API.")
			}
		}
	}
	return nil
}

func (a API) carries(role Role, media Media) bool {
	if a == Gemini {
		return true
	}
	return role == User && (strings.HasPrefix(media.MimeType, "image/") || a == OpenAI && audioFormat(media) != "")
}

func (t Tool) schema() string { return cmp.Or(t.Schema, `{"type":"object"}`) }

// object returns arguments that can be sent back. Servers parse those in the history,
// and would refuse the rest of the conversation over one slip.
func (c ToolCall) object() string {
	if wire.CheckJSON(c.Arguments) != nil || !gjson.Parse(c.Arguments).IsObject() {
		return "{}"
	}
	return c.Arguments
}

// signedFor returns what an API wants back, if the message is its own.
func (m Message) signedFor(api API) gjson.Result {
	if m.SignedBy != api || wire.CheckJSON(m.Signed) != nil {
		return gjson.Result{}
	}
	return gjson.Parse(m.Signed)
}

// These write a member's value, or nothing where wire.Object is to leave the member out.

func optionalText(text string) string { return when(text != "", wire.Quote(text)) }

func optionalList(values []string) string { return when(len(values) > 0, wire.Array(values)) }

func optionalObject(members ...string) string {
	object := wire.Object(members...)
	return when(object != "{}", object)
}

func optionalCount(count int) string { return when(count > 0, strconv.Itoa(count)) }

func optionalNumber(number *float64) string {
	if number == nil {
		return ""
	}
	return strconv.FormatFloat(*number, 'f', -1, 64)
}

func when(isWanted bool, value string) string {
	if !isWanted {
		return ""
	}
	return value
}
