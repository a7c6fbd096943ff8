package apps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/platform"
	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/wire"
)

const (
	listPatience = 10 * time.Second
	mostPages    = 100
	// relistPause keeps an app that announces a change on every listing from being listed in a tight loop.
	relistPause = 200 * time.Millisecond
)

// Offer says what is known of the tools that an app registers.
type Offer struct {
	Count    int    `json:"count"`
	Revision int    `json:"revision"` // changes with the list
	Failure  string `json:"failure"`  // of the latest listing
}

// Tools returns the tools that the app has registered.
func (v *View) Tools() *registry.List {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.loaded.tools
}

// CallTool calls one of the app's own tools, and waits for its result.
func (v *View) CallTool(ctx context.Context, name, arguments string) (gjson.Result, error) {
	arguments = cmp.Or(arguments, "{}")
	if wire.CheckJSON(arguments) != nil || !parse(arguments).IsObject() {
		return gjson.Result{}, reject.Invalid("the arguments must be a JSON object")
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	v.mu.Lock()
	loaded := v.loaded
	if loaded.tools.Find(name) == nil {
		v.mu.Unlock()
		return gjson.Result{}, reject.NotFound("the app has no tool called %q", name)
	}
	v.serial++
	key := v.serial
	loaded.calls[key] = cancel
	v.mu.Unlock()
	defer func() {
		v.mu.Lock()
		defer v.mu.Unlock()
		delete(loaded.calls, key)
	}()
	return v.ask(ctx, loaded, wire.CallTool, wire.Object("name", wire.Quote(name), "arguments", wire.Compact(arguments)))
}

// CancelCalls ends the calls to the app's tools that are under way.
func (v *View) CancelCalls() {
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, cancel := range v.loaded.calls {
		cancel(errors.New("the call was cancelled"))
	}
}

// followTools lists the app's tools now, and again after each change that it announces.
func (v *View) followTools(loaded *document) {
	for {
		tools, err := v.listTools(loaded)
		v.showTools(loaded, tools, err)
		platform.Pause(loaded.life, relistPause)
		select {
		case <-loaded.toolsChanged:
		case <-loaded.life.Done():
			return
		}
	}
}

func (v *View) listTools(loaded *document) (tools []gjson.Result, err error) {
	ctx, cancel := context.WithTimeoutCause(loaded.life, listPatience, fmt.Errorf("the app did not answer within %v", listPatience))
	defer cancel()
	cursor := ""
	for range mostPages {
		page, err := v.ask(ctx, loaded, "tools/list", wire.Object("cursor", cursor))
		if err != nil {
			return tools, err
		}
		if !page.Get("tools").IsArray() {
			return tools, errors.New(`the app's answer has no "tools" array`)
		}
		tools = append(tools, page.Get("tools").Array()...)
		next := page.Get("nextCursor")
		if next.Type == gjson.Null {
			return tools, nil
		}
		if next.Raw == cursor {
			return tools, errors.New("the app repeated its cursor")
		}
		cursor = next.Raw
	}
	return tools, fmt.Errorf("the list has more than %d pages", mostPages)
}

func (v *View) showTools(loaded *document, tools []gjson.Result, err error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if loaded.life.Err() != nil {
		return
	}
	loaded.tools = registry.Parse(registry.Tool, tools)
	v.serial++
	offer := &Offer{Count: len(tools), Revision: v.serial}
	if err != nil {
		offer.Failure = wire.Clip("tools/list failed: "+err.Error(), 300)
		v.log(Entry{Kind: Host, Problem: true, Summary: offer.Failure})
	}
	v.state.Tools = offer
	v.wake()
}
