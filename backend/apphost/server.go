package apphost

import (
	"context"
	"reflect"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/apps"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/servers"
	"patchbay/backend/session"
	"patchbay/backend/wire"
)

// appServer is all that an app reaches: its own server.
type appServer struct {
	pool Pool
	ref  servers.Ref
	of   int64 // the call that the app shows
	// changed reports whether the server has other settings than when the app was opened.
	changed func() bool
}

func (h *Host) serverOf(ref servers.Ref, callID int64) appServer {
	opened := h.servers.Masked(ref)
	changed := func() bool {
		return ref.Origin == servers.InProject && h.servers.IsStale(ref) || !reflect.DeepEqual(h.servers.Masked(ref), opened)
	}
	return appServer{pool: h.pool, ref: ref, of: callID, changed: changed}
}

// Request serves the app, which may use a connection but not undo Disconnect or restart a crashed server.
func (s appServer) Request(ctx context.Context, method, params string) (result, failure string) {
	if s.pool.State(s.ref).Stopped {
		return "", apps.Failure(wire.CodeInternal, "%s is disconnected", s.ref)
	}
	if s.changed() {
		return "", apps.Failure(wire.CodeInternal, "%s has changed since this app was opened: run the tool again", s.ref)
	}
	return s.request(session.Unasked(ctx), method, params)
}

func (s appServer) request(ctx context.Context, method, params string) (result, failure string) {
	if kind, _, lists := session.Listing(method); lists {
		return s.list(ctx, kind)
	}
	asked := gjson.Parse(session.WithoutOurMeta(gjson.Parse(params)))
	request := pool.Request{Method: method, Name: asked.Get("uri").Str, Meta: asked.Get("_meta").Raw}
	if method == wire.CallTool {
		request.Name, request.Arguments = asked.Get("name").Str, asked.Get("arguments").Raw
		tools, err := s.pool.List(ctx, s.ref, registry.Tool)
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

func (s appServer) call(ctx context.Context, request pool.Request) (result, failure string) {
	running, err := s.pool.Start(ctx, s.ref, request, pool.CallOptions{
		Source:     wire.FromApp,
		SkipsQueue: true, // the tool that is running may be waiting on its app
		AsksAt:     s.of, // this call has no tab, and opening one would close the app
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
	list, err := s.pool.List(ctx, s.ref, kind)
	if err != nil {
		return "", apps.Failure(wire.CodeInternal, "%v", err)
	}
	return wire.Object(kind.Member(), openToApps(list)), ""
}

// openToApps returns what an app may see of a list, as a JSON array.
func openToApps(list *registry.List) string {
	var entries []string
	for _, definition := range list.Definitions {
		if definition.OpenToApps() {
			entries = append(entries, definition.Raw)
		}
	}
	return wire.Array(entries)
}
