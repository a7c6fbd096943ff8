package model

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/secret"
	"patchbay/backend/transport"
	"patchbay/backend/wire"
)

// fault is why one attempt gave no reply.
type fault struct {
	stage   wire.Stage
	what    string       // in our words
	words   string       // in the provider's
	report  gjson.Result // the provider's error object
	status  int          // of the response, or the one that an error in a stream stands for
	header  http.Header
	hint    string
	mayPass bool // whatever its status
}

func unreached(err error) *fault {
	found := transport.Diagnose(err)
	failed := &fault{stage: found.Stage, what: "the provider could not be reached", words: found.Message, hint: found.Hint}
	failed.mayPass = errors.Is(found, transport.ErrRefused)
	// Those hints name settings that only an MCP server has.
	if found.Stage == wire.StageTLS && strings.Contains(found.Hint, "(--") {
		failed.hint = "A model's endpoint needs a certificate for its host name, from an authority that this machine trusts, and must ask for none in return."
	}
	return failed
}

func brokenOff(how string) *fault {
	return &fault{
		stage: wire.StageHTTP, what: "the reply broke off", words: how, mayPass: true,
		hint: "Ask again. If it keeps happening, see the log of the model's server, or of a proxy before it.",
	}
}

const checkBase = "Check that the URL is the API's base, which mostly ends in /v1, and that the right API is chosen."

func notThisAPI(what string) *fault {
	return &fault{stage: wire.StageHTTP, what: what, hint: checkBase}
}

// refused describes a response with a bad status.
func refused(response *http.Response, body string) *fault {
	failed := &fault{stage: wire.StageHTTP, status: response.StatusCode, header: response.Header}
	failed.what = strings.TrimSpace(fmt.Sprintf("the provider answered %d %s", failed.status, http.StatusText(failed.status)))
	if wire.CheckJSON(body) == nil {
		failed.report, failed.words = errorIn(gjson.Parse(body))
	} else if !strings.Contains(body, "</") {
		failed.words = strings.TrimSpace(body)
	}
	if target, err := response.Location(); err == nil && failed.status/100 == 3 {
		target.User, target.RawQuery = nil, ""
		failed.words = "a redirect to " + target.String()
	}
	return failed
}

// reported describes an error that came under a good status.
func reported(event gjson.Result) *fault {
	failed := &fault{stage: wire.StageHTTP, what: "the provider reported an error"}
	failed.report, failed.words = errorIn(event)
	failed.status = cmp.Or(int(failed.report.Get("code").Int()), map[string]int{
		"rate_limit_error": 429, "api_error": 500, "server_error": 500, "timeout_error": 504, "overloaded_error": 529,
	}[failed.report.Get("type").Str])
	return failed
}

// errorIn finds the error and its words, wherever a vendor or a local server puts them.
func errorIn(body gjson.Result) (report gjson.Result, words string) {
	report = body
	if report.IsArray() {
		report = report.Get("0")
	}
	if inner := report.Get("error"); inner.IsObject() {
		report = inner
	}
	words = cmp.Or(report.Str, report.Get("message").String(), report.Get("error").Str, report.Get("detail").String())
	// OpenRouter has the words of the provider behind it here.
	if behind := report.Get("metadata.raw").Str; behind != "" {
		words += ": " + cmp.Or(gjson.Get(behind, "error.message").Str, behind)
	}
	return report, strings.TrimSpace(words)
}

var (
	spentQuota    = wire.Pattern(`(?i)insufficient_quota|billing_(error|hard_limit)|credit balance|spend_limit|usage limits|"quotaId":\s*"[^"]*PerDay|limit: 0\b`)
	tooLong       = wire.Pattern(`(?i)context[ _](length|size|window)|prompt is too long|input token count|request.too.large`)
	wrongKey      = wire.Pattern(`API_KEY_INVALID|API key (not valid|expired)`)
	noTemperature = wire.Pattern("Unsupported (value|parameter): 'temperature'|`temperature` is deprecated")
	noTools       = wire.Pattern(`(?i)not support tools|support tool use|--jinja|--enable-auto-tool-choice`)
)

func (f *fault) isQuotaSpent() bool {
	return f.status == http.StatusPaymentRequired || spentQuota().MatchString(f.report.Raw)
}

// refusesTemperature is so for models that reason.
func (f *fault) refusesTemperature() bool {
	return f.status == http.StatusBadRequest && noTemperature().MatchString(f.words)
}

func (f *fault) likelyFix(hasKey bool) string {
	switch {
	case f.hint != "":
		return f.hint
	case f.status/100 == 3:
		return "A redirect is followed only within the same origin, so that the key stays there. If you trust that address, use its base as the URL."
	case f.isQuotaSpent():
		return "The account's quota or credit is used up: see its plan and billing."
	case !hasKey && (f.status == http.StatusUnauthorized || f.status == http.StatusForbidden):
		return "This endpoint wants a key: give the model one."
	case f.status == http.StatusUnauthorized, wrongKey().MatchString(f.report.Raw):
		return "Check the key, and that it is for this provider."
	case f.status == http.StatusForbidden:
		return "Check that the key may use this model, and from this place."
	case noTools().MatchString(f.words):
		return "Choose a model that can call tools. llama.cpp needs --jinja, and vLLM --enable-auto-tool-choice with a --tool-call-parser."
	case f.status == http.StatusRequestEntityTooLarge, tooLong().MatchString(f.words):
		return "The request is more than the model takes: offer fewer tools, start a new conversation, or give a local model a larger context."
	case f.status == http.StatusNotFound, f.status == http.StatusMethodNotAllowed:
		return "Check the model's id. " + checkBase
	case f.status == http.StatusTooManyRequests:
		if pause, isAsked := f.askedPause(); isAsked && pause > maxPause {
			return fmt.Sprintf("The provider limits how often it is asked: ask again in %s.", pause)
		}
		return "The provider limits how often it is asked: wait, then ask again."
	case f.status >= http.StatusInternalServerError:
		return "The fault is the provider's: ask again later, or see the log of a local server."
	default:
		return "See the provider's words, and the request that was sent."
	}
}

// explain turns the last attempt's fault into what the user is told.
func (e Endpoint) explain(failed *fault, exchange Exchange, tools []Tool) *wire.Failure {
	const maxWords, maxEvidence = 1000, 4000
	failure := &wire.Failure{Stage: failed.stage, Message: failed.what, Target: exchange.URL, Hint: failed.likelyFix(e.key() != "")}
	if exchange.Status/100 != 2 {
		failure.Status = exchange.Status
	}
	if blamed := blame(failed, tools); blamed != nil {
		failure.Message, failure.Cause = blamed.Error(), blamed
		failure.Hint = "Change the tool's definition, or leave this tool out."
	}
	if failed.words != "" {
		failure.Message += ": " + wire.Clip(e.mask(failed.words), maxWords)
	}
	// A stream goes wrong at its end.
	evidence := exchange.Response
	if failure.Status == 0 {
		evidence = evidence[max(0, len(evidence)-maxEvidence):]
	}
	failure.Evidence = wire.Clip(strings.TrimSpace(evidence), maxEvidence)
	return failure
}

// mask hides the key where a provider repeats it. A stand-in that is an ordinary word, such as "ollama", is left alone.
func (e Endpoint) mask(text string) string {
	if secret.ReachOf(e.key()) == secret.InPlace {
		return text
	}
	for _, spelling := range secret.Spellings(e.key()) {
		text = strings.ReplaceAll(text, spelling, wire.Mask("key"))
	}
	return text
}
