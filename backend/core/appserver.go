package core

import (
	"context"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/apps"
	"patchbay/backend/registry"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

// appServer is all of the core that an app reaches: its own server.
type appServer struct {
	core *Core
	name string
	of   int64 // the call that the app shows
}

var appLists = map[string]registry.Kind{
	"tools/list": registry.Tool, "resources/list": registry.Resource, "resources/templates/list": registry.Template, "prompts/list": registry.Prompt,
}

// Request serves the app, which may use a connection but not undo Disconnect or restart a crashed server.
func (s appServer) Request(ctx context.Context, method, params string) (result, failure string) {
	if s.core.peer(s.name).link.Stopped() != nil {
		return "", apps.Failure(wire.CodeInternal, "%s is disconnected", s.name)
	}
	return s.request(session.Unasked(ctx), method, params)
}

func (s appServer) request(ctx context.Context, method, params string) (result, failure string) {
	if kind, lists := appLists[method]; lists {
		return s.list(ctx, kind)
	}
	asked := gjson.Parse(session.WithoutOurMeta(gjson.Parse(params)))
	request := CallRequest{Server: s.name, Method: method, Name: asked.Get("uri").Str, Meta: asked.Get("_meta").Raw}
	if method == wire.CallTool {
		request.Name, request.Arguments = asked.Get("name").Str, asked.Get("arguments").Raw
		tools, err := s.core.List(ctx, s.name, registry.Tool)
		switch tool := tools.Find(request.Name); {
		case tool == nil && err != nil:
			return "", apps.Failure(wire.CodeInternal, "%v", err)
		case tool == nil:
			return "", apps.Failure(wire.CodeInvalidParams, "this app's server has no tool called %q", request.Name)
		case !tool.OpenToApps():
			return "", apps.Failure(wire.CodeInvalidParams, `the visibility of %q does not include "app"`, request.Name)
		}
	}
	if request.Name == "" || request.Kind() == registry.Template {
		return "", apps.Failure(wire.CodeInvalidParams, "the request needs a name or a whole URI")
	}
	// A call puts secrets in place of their masks, and a tool could echo them.
	if mask := wire.MaskPattern.FindString(strings.Join([]string{request.Name, request.Arguments, request.Meta}, " ")); mask != "" {
		return "", apps.Failure(wire.CodeInvalidParams, "%s stands for a secret, which an app cannot send", mask)
	}
	return s.call(ctx, request)
}

// call skips the queue, since the tool that is running may be waiting on its app.
func (s appServer) call(ctx context.Context, request CallRequest) (result, failure string) {
	running, err := s.core.admit(ctx, &request, wire.FromApp, func(ctx context.Context, running *Running) {
		running.appOf = s.of
		go s.core.run(ctx, running, request, nil)
	})
	if err != nil {
		return "", apps.Failure(wire.CodeInvalidParams, "%v", err)
	}
	switch ended, _ := running.Wait(); { // one that could not be recorded is still a result
	case ended.Reply != nil && ended.Reply.IsError:
		return "", ended.Reply.Value.Raw
	case ended.Reply != nil:
		return ended.Reply.Value.Raw, ""
	case ended.Failure != nil:
		return "", apps.Failure(wire.CodeInternal, "%s", ended.Failure.Message)
	}
	return "", apps.Failure(wire.CodeInternal, "the call was cancelled")
}

func (s appServer) list(ctx context.Context, kind registry.Kind) (result, failure string) {
	list, err := s.core.List(ctx, s.name, kind)
	if err != nil {
		return "", apps.Failure(wire.CodeInternal, "%v", err)
	}
	var entries []string
	for _, definition := range list.Definitions {
		if definition.OpenToApps() {
			entries = append(entries, definition.Raw)
		}
	}
	return wire.Object(snapshotMembers[kind], wire.Array(entries)), ""
}
