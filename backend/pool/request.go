package pool

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/secret"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

// RawMethod sends a Request's Arguments as the whole frame, valid or not.
const RawMethod = session.Raw

// Request is a call to make. With a Name it acts on a tool, a prompt, a
// resource or a template, whose variables are its Arguments. With none it is
// composed: any method, with Arguments as its params.
type Request struct {
	Server    string `json:"server"` // its label
	Method    string `json:"method"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`        // JSON, sent as it is written
	Meta      string `json:"meta,omitempty"`   // a JSON object for _meta
	AsTask    bool   `json:"asTask,omitempty"` // for a tool that may run as a task
	// Automatic marks a read that follows an update. It starts no server, and the history keeps only the latest.
	Automatic bool `json:"automatic,omitempty"`
	// Unconfirmed marks a replay that nobody was asked about, since the tool was not known as destructive.
	// It is sent only if that still holds.
	Unconfirmed bool `json:"unconfirmed,omitempty"`

	// ListFailed spares a caller that has just waited for the tools in vain a second wait.
	ListFailed bool `json:"-"`
	// SkillsListed spares the reads of a caller that has just listed the skills a listing each, where the ttlMs is short.
	SkillsListed bool `json:"-"`
	// WantsBlocks has the reply's Blocks read while the call is being stored.
	WantsBlocks bool `json:"-"`
	// Secrets are values in the arguments that the caller knows to be secret, by the names that they have there.
	Secrets []secret.Secret `json:"-"`
}

var namedMethods = []string{wire.CallTool, wire.GetPrompt, wire.ReadResource, wire.Subscribe, wire.Unsubscribe}

// Composed reports whether the request is any method with its params, and not one of a definition.
func (r *Request) Composed() bool { return r.Name == "" }

// NamesToolOrPrompt reports whether the request is for a tool or a prompt, and not composed.
func (r *Request) NamesToolOrPrompt() bool {
	return !r.Composed() && (r.Method == wire.CallTool || r.Method == wire.GetPrompt)
}

// Kind is that of the definition which the request acts on.
func (r *Request) Kind() registry.Kind {
	switch {
	case r.Method == wire.CallTool:
		return registry.Tool
	case r.Method == wire.GetPrompt:
		return registry.Prompt
	case strings.Contains(r.Name, "{"):
		return registry.Template
	}
	return registry.Resource
}

// written returns the method and params of a composed request, also one that is sent as raw text.
func (r *Request) written() (method string, params gjson.Result) {
	switch {
	case !r.Composed():
		return "", params
	case r.Method == RawMethod:
		return gjson.Get(r.Arguments, "method").Str, gjson.Get(r.Arguments, "params")
	}
	return r.Method, gjson.Parse(r.Arguments)
}

// ToolCall returns the tool that the request calls, composed or not, and its arguments.
func (r *Request) ToolCall() (name, arguments string) {
	if r.Method == wire.CallTool && !r.Composed() {
		return r.Name, r.Arguments
	}
	if method, params := r.written(); method == wire.CallTool {
		return params.Get("name").Str, params.Get("arguments").Raw
	}
	return "", ""
}

// Subject returns the tool, prompt or template whose arguments the request has; no name for any other.
func (r *Request) Subject() (registry.Kind, string) {
	switch method, params := r.written(); {
	case method == wire.CallTool:
		return registry.Tool, params.Get("name").Str
	case method == wire.GetPrompt:
		return registry.Prompt, params.Get("name").Str
	case method == wire.Complete && params.Get("ref.name").Exists():
		return registry.Prompt, params.Get("ref.name").Str
	case method == wire.Complete:
		return registry.Template, params.Get("ref.uri").Str
	case r.Kind() == registry.Resource:
		return registry.Resource, ""
	}
	return r.Kind(), r.Name
}

// filledURI returns the URI of a request for a resource that names no template, composed or not.
func (r *Request) filledURI() string {
	if kind, _ := r.Subject(); kind != registry.Resource {
		return ""
	}
	_, params := r.written()
	return cmp.Or(r.Name, params.Get("uri").Str)
}

// Check refuses what cannot be sent, and fills in what is left blank.
func (r *Request) Check() error {
	if r.Method == RawMethod && r.Composed() {
		if r.Arguments == "" {
			return reject.Invalid("there is no text to send")
		}
		return nil
	}
	if r.Method == "" || !r.Composed() && !slices.Contains(namedMethods, r.Method) {
		return reject.Invalid("a call needs a method, and only these take a name: %s", strings.Join(namedMethods, ", "))
	}
	r.Meta = strings.TrimSpace(r.Meta)
	if r.Meta != "" && (wire.CheckJSON(r.Meta) != nil || r.Meta[0] != '{') {
		return reject.Invalid("_meta must be a JSON object")
	}
	if strings.TrimSpace(r.Arguments) == "" {
		r.Arguments = ""
		if !r.Composed() {
			r.Arguments = "{}"
		}
	} else if err := wire.CheckJSON(r.Arguments); err != nil {
		return reject.Invalid("the arguments are %w", err)
	} else if params := gjson.Parse(r.Arguments); r.Composed() && r.Meta != "" && (!params.IsObject() || params.Get("_meta").Exists()) {
		return reject.Invalid("_meta can be added only to params that are an object with no _meta of its own")
	}
	_, err := r.URI()
	return err
}

// URI returns the resource that the request names, with a template filled in.
func (r *Request) URI() (string, error) {
	if r.Kind() != registry.Template {
		return r.Name, nil
	}
	uri, err := registry.Expand(r.Name, r.Arguments)
	if err != nil {
		return "", reject.Invalid("%w", err)
	}
	return uri, nil
}

// Params returns the JSON that is sent as the params.
func (r *Request) Params() (params string, err error) {
	switch {
	case r.Method == RawMethod:
		return r.Arguments, nil
	case r.Composed():
		params = r.Arguments
	case r.NamesToolOrPrompt():
		params = wire.Object("name", wire.Quote(r.Name), "arguments", r.Arguments)
	default:
		var uri string
		uri, err = r.URI()
		params = wire.Object("uri", wire.Quote(uri))
	}
	if r.Meta != "" {
		params = wire.Set(cmp.Or(params, "{}"), "_meta", r.Meta)
	}
	return wire.OneLine(params), err
}

// CheckArguments refuses a call that would pass for one with no arguments.
func CheckArguments(call wire.Call) error {
	if call.ArgumentsUnknown {
		return reject.Invalid("call %d has no request in the history, so its arguments are not known", call.ID)
	}
	return nil
}

// RequestOf returns the request of a past call, masks and all.
func RequestOf(call wire.Call) Request {
	return Request{Server: call.Server, Method: call.Method, Name: call.Name, Arguments: call.Arguments, Meta: call.Meta, AsTask: call.AsTask}
}
