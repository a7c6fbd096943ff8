package flowedit

import (
	"cmp"
	"errors"

	"github.com/tidwall/gjson"

	"patchbay/backend/flow"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/wire"
)

// add appends a step that makes the same call as a request.
func (e editor) add(request pool.Request) (id string, err error) {
	if err := request.Check(); err != nil {
		return "", err
	}
	if request.Method == pool.RawMethod {
		return "", errors.New("raw text cannot be a step of a flow")
	}
	server, err := e.serverFor(request.Server)
	if err != nil {
		return "", err
	}
	action, name, arguments := string(request.Kind()), request.Name, request.Arguments
	switch {
	case request.Composed() || request.Meta != "" || request.Method == wire.Subscribe || request.Method == wire.Unsubscribe:
		action, name = "method", request.Method
		arguments, err = request.Params()
	case request.Kind() == registry.Template || request.Kind() == registry.Resource:
		action, arguments = "resource", ""
		name, err = request.URI()
	}
	return e.addStep(request, server, action, name, arguments), err
}

// addStep appends a step with no secret in its id, its name or its arguments.
func (e editor) addStep(request pool.Request, server, action, name, arguments string) (id string) {
	id = e.Add(server, action, e.desk.pool.Masks(e.desk.servers.Named(request.Server)).Loose().With(e.recalled()).Mask(name))
	e.setHidden(id, action, flow.Literal(wire.Quote(name)))
	if gjson.Get(arguments, "@ugly").Raw != "{}" {
		e.setHidden(id, "args", flow.Literal(arguments))
	}
	return id
}

// addTemplate appends a step that reads a resource by its template.
func (e editor) addTemplate(request pool.Request) (id string, err error) {
	if err := request.Check(); err != nil {
		return "", err
	}
	server, err := e.serverFor(request.Server)
	if err != nil {
		return "", err
	}
	return e.addStep(request, server, "resource", request.Name, request.Arguments), nil
}

// addCall appends a step that repeats a call in history, answers and outcome too.
func (e editor) addCall(callID int64) (id string, err error) {
	call, err := e.desk.pool.Call(callID)
	if err == nil {
		err = pool.CheckArguments(call.Call)
	}
	if err != nil {
		return "", err
	}
	if id, err = e.add(pool.RequestOf(call.Call)); err != nil {
		return "", err
	}
	return id, e.script(id, call.Call)
}

// addRequest appends a request, scripted after a call if that made it as it stands.
func (e editor) addRequest(request pool.Request, callID int64) (id string, err error) {
	if id, err = e.add(request); err != nil || callID == 0 {
		return id, err
	}
	call, err := e.desk.pool.Call(callID)
	if errors.Is(err, reject.ErrNotFound) {
		return id, nil // the history has let it go
	}
	// History holds masks where the request may hold the secrets themselves.
	same := func(typed, recorded string) bool {
		_, masker := e.maskerFor(id, typed)
		return wire.SameJSON(cmp.Or(masker.Tagged(typed), "{}"), cmp.Or(recorded, "{}")) || wire.SameJSON(typed, recorded)
	}
	if err != nil || call.Server != request.Server || call.Method != request.Method || call.Name != request.Name ||
		!same(request.Arguments, call.Arguments) || !same(request.Meta, call.Meta) {
		return id, err
	}
	return id, e.script(id, call.Call)
}

// script gives a step the answers and the outcome of a call.
func (e editor) script(id string, call wire.Call) error {
	frames, err := e.desk.data.Store.Frames.OfCall(call.ID)
	if answers := answersIn(frames); answers != nil {
		e.setHidden(id, "answers", wire.Array(answers))
	}
	if call.Outcome == wire.ToolError || call.Outcome == wire.RPCError {
		e.Set(id, "outcome", wire.Quote(string(call.Outcome)))
	}
	return err
}
