package core

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/mask"
	"patchbay/backend/registry"
	"patchbay/backend/secret"
	"patchbay/backend/session"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

// RawMethod sends a CallRequest's Arguments as the whole frame, valid or not.
const RawMethod = session.Raw

// CallRequest is a call to make. With a Name it acts on a tool, a prompt, a
// resource or a template, whose variables are its Arguments. With none it is
// composed: any method, with Arguments as its params.
type CallRequest struct {
	Server    string `json:"server"`
	Method    string `json:"method"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`        // JSON, sent as it is written
	Meta      string `json:"meta,omitempty"`   // a JSON object for _meta
	AsTask    bool   `json:"asTask,omitempty"` // for a tool that may run as a task
	// Automatic marks a read that follows an update. It starts no server, and the history keeps only the latest.
	Automatic bool `json:"automatic,omitempty"`

	// ListFailed spares a caller that has just waited for the tools in vain a second wait.
	ListFailed bool `json:"-"`
	// WantsBlocks has the reply's Blocks read while the call is being stored.
	WantsBlocks bool `json:"-"`
	// Secrets are values in the arguments that the caller knows to be secret, by the names that they have there.
	Secrets []secret.Secret `json:"-"`
}

var namedMethods = []string{wire.CallTool, wire.GetPrompt, wire.ReadResource, wire.Subscribe, wire.Unsubscribe}

func (r *CallRequest) composed() bool { return r.Name == "" }

func (r *CallRequest) namesToolOrPrompt() bool {
	return !r.composed() && (r.Method == wire.CallTool || r.Method == wire.GetPrompt)
}

// Kind is that of the definition which the request acts on.
func (r *CallRequest) Kind() registry.Kind {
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

// toolCall returns the tool that the request calls, composed or not, and its arguments.
func (r *CallRequest) toolCall() (name, arguments string) {
	var params gjson.Result
	switch {
	case r.Method == wire.CallTool && !r.composed():
		return r.Name, r.Arguments
	case r.Method == wire.CallTool:
		params = gjson.Parse(r.Arguments)
	case r.Method == RawMethod && gjson.Get(r.Arguments, "method").Str == wire.CallTool:
		params = gjson.Get(r.Arguments, "params")
	}
	return params.Get("name").Str, params.Get("arguments").Raw
}

// subject returns the tool, prompt or template whose arguments the request has; no name for any other.
func (r *CallRequest) subject() (registry.Kind, string) {
	if tool, _ := r.toolCall(); tool != "" {
		return registry.Tool, tool
	}
	if r.Kind() == registry.Resource {
		return registry.Resource, ""
	}
	return r.Kind(), r.Name
}

// check refuses what cannot be sent, and fills in what is left blank.
func (r *CallRequest) check() error {
	if r.Method == RawMethod && r.composed() {
		if r.Arguments == "" {
			return invalid("there is no text to send")
		}
		return nil
	}
	if r.Method == "" || !r.composed() && !slices.Contains(namedMethods, r.Method) {
		return invalid("a call needs a method, and only these take a name: %s", strings.Join(namedMethods, ", "))
	}
	if r.Meta = strings.TrimSpace(r.Meta); r.Meta != "" && (wire.CheckJSON(r.Meta) != nil || r.Meta[0] != '{') {
		return invalid("_meta must be a JSON object")
	}
	if strings.TrimSpace(r.Arguments) == "" {
		if r.Arguments = ""; !r.composed() {
			r.Arguments = "{}"
		}
	} else if err := wire.CheckJSON(r.Arguments); err != nil {
		return invalid("the arguments are %w", err)
	} else if params := gjson.Parse(r.Arguments); r.composed() && r.Meta != "" && (!params.IsObject() || params.Get("_meta").Exists()) {
		return invalid("_meta can be added only to params that are an object with no _meta of its own")
	}
	_, err := r.URI()
	return err
}

// URI returns the resource that the request names, with a template filled in.
func (r *CallRequest) URI() (string, error) {
	if r.Kind() != registry.Template {
		return r.Name, nil
	}
	uri, err := registry.Expand(r.Name, r.Arguments)
	if err != nil {
		return "", invalid("%w", err)
	}
	return uri, nil
}

func (r *CallRequest) params() (params string, err error) {
	switch {
	case r.Method == RawMethod:
		return r.Arguments, nil
	case r.composed():
		params = r.Arguments
	case r.namesToolOrPrompt():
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

// prepareCall builds the request and records its arguments, which needs the
// session: its secrets and the tool's schema say what to mask.
func (c *Core) prepareCall(ctx context.Context, s *session.Session, running *Running, request CallRequest) (session.Request, error) {
	prepared := session.Request{CallID: running.ID, Method: request.Method, Composed: request.composed(), AsTask: request.AsTask}
	if running.script != nil {
		prepared.Timeout = running.script.timeout
	}
	schemaText := ""
	if name, _ := request.toolCall(); name != "" {
		// A list that cannot be had is no reason not to call.
		var list *registry.List
		var listFailure error
		if request.ListFailed {
			list, _ = running.peer.catalog(registry.Tool)
		} else {
			list, listFailure = s.List(ctx, registry.Tool)
		}
		prepared.Tool = list.Find(name)
		running.noteListed(prepared.Tool, listFailure)
	} else if running.script != nil && request.namesToolOrPrompt() {
		list, listFailure := s.List(ctx, request.Kind())
		running.noteListed(list.Find(request.Name), listFailure)
	}
	if prepared.Tool != nil {
		schemaText = prepared.Tool.InputSchema
	}
	if tool := prepared.Tool; tool != nil && !request.composed() {
		if tool.Rejected {
			return prepared, wire.Failf(wire.StageDiscovery, "the tool is rejected: %s", tool.BadHeader).
				WithHint("Correct the tool's schema. To call it regardless, use the composer or `patchbay send`.")
		}
		prepared.AsTask = request.AsTask || tool.TaskSupport == "required"
	}
	unmasked := request
	if request.Kind() == registry.Resource && wire.MaskPattern.MatchString(request.Name) {
		unmasked.Name = running.peer.listedURI(ctx, s, request.Name)
	}
	var err error
	for _, text := range []*string{&unmasked.Name, &unmasked.Arguments, &unmasked.Meta} {
		*text, err = running.peer.masks.Unmask(ctx, *text)
		if errors.Is(err, mask.ErrNotKept) {
			return prepared, wire.AsFailure(err, wire.StageSettings)
		}
		if err != nil {
			return prepared, wire.AsFailure(err, wire.StageSecrets)
		}
	}
	if prepared.Params, err = unmasked.params(); err != nil {
		return prepared, err
	}
	return prepared, c.recordArguments(running, unmasked, schemaText)
}

// listedURI returns the URI behind one that the cached list or a saved tab has masked, if the server still lists just one such.
func (p *peer) listedURI(ctx context.Context, s *session.Session, masked string) string {
	list, err := s.List(ctx, registry.Resource)
	if err != nil {
		return masked
	}
	alike := slices.DeleteFunc(slices.Clone(list.Definitions), func(resource *registry.Definition) bool { return p.masks.Mask(resource.Name) != masked })
	if len(alike) != 1 {
		return masked
	}
	return alike[0].Name
}

func (c *Core) recordArguments(running *Running, request CallRequest, schemaText string) error {
	c.catchUp()
	masker := running.masker
	declare(masker, request, schemaText)
	arguments, meta, name := masker.Record(request.Arguments), masker.Record(request.Meta), masker.Record(request.Name)
	return running.record(func() error {
		maskedArguments, inArguments := arguments()
		maskedMeta, inMeta := meta()
		maskedName, inName := name()
		return c.store.SetArguments(running.ID, maskedName, maskedArguments, maskedMeta, slices.Concat(inArguments, inMeta, inName)...)
	})
}

// Recompose returns a logged frame as a composed request, without the parts
// that Patchbay adds to each one. Its Server is left empty.
func (c *Core) Recompose(frameID int64) (CallRequest, error) {
	frame, err := c.frame(frameID)
	messages, _ := wire.Parse(frame.Body)
	if len(messages) != 1 || messages[0].Method == "" {
		return CallRequest{Method: RawMethod, Arguments: frame.Body}, err
	}
	return CallRequest{Method: messages[0].Method, Arguments: session.WithoutOurMeta(messages[0].Params)}, nil
}

func (c *Core) frame(id int64) (wire.Frame, error) {
	frame, err := c.store.Frame(id)
	if errors.Is(err, store.ErrNotFound) {
		err = notFound("that frame is no longer kept")
	}
	return frame, err
}
