package apps

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/platform"
	"patchbay/backend/wire"
)

const (
	revision    = "2026-01-26"
	tallest     = 20_000
	codeRefused = -32000
)

var (
	forwarded = []string{wire.CallTool, wire.ReadResource, "tools/list", "resources/list", "resources/templates/list", "prompts/list"}
	parse     = gjson.Parse
)

// Failure returns a JSON-RPC error object.
func Failure(code int, format string, args ...any) string {
	return wire.Object("code", strconv.Itoa(code), "message", wire.Quote(fmt.Sprintf(format, args...)))
}

// Receive takes what the app has posted. It never waits for the server or the user.
func (v *View) Receive(text string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.life.Err() != nil {
		return
	}
	if err := wire.CheckJSON(text); err != nil {
		v.log(Entry{Kind: FromApp, Problem: true, Summary: "A message that is " + err.Error(), Body: text})
		return
	}
	message := parse(text)
	id, method, params := message.Get("id"), message.Get("method").Str, message.Get("params")
	switch level := message.Get("patchbayLog").Str; {
	case level == "escape":
		v.escape()
	case level != "":
		v.report(level, message.Get("text").Str, message.Get("address").Str)
	case message.Get("jsonrpc").Str != "2.0":
		v.log(Entry{Kind: FromApp, Problem: true, Summary: "A message that is not JSON-RPC 2.0", Body: text})
	case method == "":
		v.takeAnswer(message)
	default:
		v.log(Entry{Kind: FromApp, Summary: summaryOf(method, params), Body: text})
		if id.Exists() {
			v.request(id.Raw, method, params)
		} else {
			v.notified(method, params)
		}
	}
}

func summaryOf(method string, params gjson.Result) string {
	subject := cmp.Or(params.Get("name").Str, params.Get("uri").Str, params.Get("url").Str, params.Get("mode").Str, params.Get("data").String(), params.Get("content.0.text").Str)
	return strings.TrimSpace(method + " " + subject)
}

func (v *View) report(level, text, address string) {
	entry := Entry{Kind: Console, Problem: level == "error", Summary: text, Body: text}
	switch level {
	case "csp":
		entry.Kind, entry.Problem = CSP, true
		v.noteBlocked(address)
	case "unloaded":
		entry.Problem = true
		v.noteUnloaded(address)
	case "webgl":
		entry.Kind, entry.Problem = Host, true
		v.lack("The app asked for WebGL, which this window does not have.")
	case "host":
		entry.Kind, entry.Problem = Host, true
	}
	v.log(entry)
}

func (v *View) notified(method string, params gjson.Result) {
	switch method {
	case "ui/notifications/initialized":
		if !v.ready {
			v.ready = true
			v.deliverCall()
			if loaded := v.loaded; loaded.offersTools {
				v.workers.Go(func() { v.followTools(loaded) })
			}
		}
	case "ui/notifications/size-changed":
		v.state.Height = int(min(max(params.Get("height").Float(), 0), tallest))
	case "ui/notifications/request-teardown":
		v.state.Done = true
	case "notifications/tools/list_changed":
		select {
		case v.loaded.toolsChanged <- struct{}{}:
		default:
		}
	case "notifications/cancelled":
		v.withdraw(params.Get("requestId").Raw)
	}
}

// withdraw ends a request that the app no longer waits for.
func (v *View) withdraw(id string) {
	if cancel := v.loaded.underWay[id]; cancel != nil {
		cancel()
	}
	if v.linkID == id {
		v.state.Link = nil
	}
	if v.state.Download != nil && v.state.Download.request == id {
		v.dropDownload()
	}
}

func (v *View) deliverCall() {
	v.notify("ui/notifications/tool-input", wire.Object("arguments", v.subject.Arguments))
	ctx := v.loaded.life
	v.workers.Go(func() {
		result, reason := v.subject.Wait(ctx)
		v.mu.Lock()
		defer v.mu.Unlock()
		switch {
		case ctx.Err() != nil:
		case result != "":
			v.notify("ui/notifications/tool-result", result)
		default:
			v.notify("ui/notifications/tool-cancelled", wire.Object("reason", wire.Quote(reason)))
		}
	})
}

func (v *View) request(id, method string, params gjson.Result) {
	var result, failure string
	switch {
	case slices.Contains(forwarded, method):
		if failure = v.forward(id, method, params.Raw); failure == "" {
			return
		}
	case method == "ui/open-link":
		if failure = v.askForLink(id, params.Get("url").Str); failure == "" {
			return
		}
	case method == downloadFile:
		if failure = v.askForDownload(id, params.Get("contents")); failure == "" {
			return
		}
	case method == setViewState:
		result, failure = "{}", v.saveState(params.Get("state"))
	case method == "ui/initialize":
		result = v.initialize(params)
	case method == "ui/request-display-mode":
		if mode := Mode(params.Get("mode").Str); mode == inline || !v.state.UserLeftFullscreen {
			v.setMode(mode)
		}
		result = wire.Object("mode", wire.Quote(string(v.state.Mode)))
	case method == "ping", method == "ui/message", method == "ui/update-model-context": // there is no model, so the log is their reader
		result = "{}"
	default:
		failure = Failure(wire.CodeMethodNotFound, "this host does not offer %s to apps", wire.Clip(method, 80))
	}
	v.reply(id, method, result, failure)
}

// initialize also starts over, for an app that has reloaded itself.
func (v *View) initialize(params gjson.Result) string {
	v.loaded.leave()
	v.loaded, v.ready = newDocument(v.life), false
	v.state.Link, v.state.Tools = nil, nil
	v.dropDownload()
	v.loaded.offersTools = params.Get("appCapabilities.tools").IsObject()
	if !v.page.modes.IsArray() { // the resource's word comes first
		v.declareModes(params.Get("appCapabilities.availableDisplayModes"))
	}
	keeping, saved := v.savedState()
	const announces = `{"listChanged":true}`
	const content = `{"text":{},"image":{},"audio":{},"resource":{},"resourceLink":{},"structuredContent":{}}`
	surroundings := v.context
	for _, member := range [][2]string{
		{"toolInfo", wire.Object("tool", v.subject.Tool)}, {"platform", `"desktop"`}, {"userAgent", wire.Quote("patchbay/" + platform.Version())},
		{"displayMode", wire.Quote(string(v.state.Mode))}, {"availableDisplayModes", `["inline","fullscreen"]`},
	} {
		surroundings = wire.Set(surroundings, member[0], member[1])
	}
	if saved != "" {
		surroundings = wire.Set(surroundings, "viewState", saved)
	}
	return wire.Object(
		"protocolVersion", wire.Quote(revision), "hostInfo", wire.Object("name", `"patchbay"`, "version", wire.Quote(platform.Version())),
		"hostCapabilities", wire.Object("openLinks", "{}", "downloadFile", "{}", "serverTools", announces, "serverResources", announces,
			"logging", "{}", "viewState", keeping,
			"message", content, "updateModelContext", content, "sandbox", wire.Object("csp", v.page.policy.granted())),
		"hostContext", surroundings,
	)
}

func (v *View) declareModes(declared gjson.Result) {
	modes := wire.Strings(declared)
	v.state.InlineOnly = len(modes) > 0 && !slices.Contains(modes, string(fullscreen))
	if v.state.InlineOnly {
		v.setMode(inline)
	}
}

func (v *View) forward(id, method, params string) (failure string) {
	if !v.pace.Allow() {
		return Failure(codeRefused, "an app may send its server %d requests a second", mostPerSecond)
	}
	select {
	case v.slots <- struct{}{}:
	default:
		return Failure(codeRefused, "an app may have %d requests under way", mostUnderWay)
	}
	asker := v.loaded
	ctx, cancel := context.WithCancel(asker.life)
	asker.underWay[id] = cancel
	v.workers.Go(func() {
		defer cancel()
		result, failure := v.server.Request(ctx, method, params)
		<-v.slots
		v.mu.Lock()
		defer v.mu.Unlock()
		if delete(asker.underWay, id); ctx.Err() == nil {
			v.reply(id, method, result, failure)
		}
	})
	return ""
}

func (v *View) askForLink(id, address string) (failure string) {
	if _, err := platform.WebURL(address); err != nil {
		return Failure(codeRefused, "only http and https links open")
	}
	if v.state.Link != nil {
		return Failure(codeRefused, "another link is waiting for the user")
	}
	link := platform.InspectLink(address)
	v.state.Link, v.linkID = &link, id
	return ""
}

// differing returns the members of after that before lacks or has otherwise.
func differing(before, after string) string {
	var members []string
	for key, value := range parse(after).ForEach {
		if gjson.Get(before, gjson.Escape(key.Str)).Raw != value.Raw {
			members = append(members, key.Str, value.Raw)
		}
	}
	return wire.Object(members...)
}
