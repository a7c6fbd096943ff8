package conform

import (
	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

// The keys of results that are not named by a method alone.
const (
	anyMethod   = ""
	taskCreated = "a task" // of 2025-11-25
)

// results returns the shape of each method's result.
func (r revision) results() map[string]shape {
	base, cached := members{"_meta?": r.meta()}, members{}
	if r.modern() {
		base["resultType"] = oneOf("complete")
		cached = members{"ttlMs": count(), "cacheScope": oneOf("public", "private")}
	}
	page := func(name string, entry shape) shape {
		return object(base, cached, members{name: arrayOf(entry), "nextCursor?": text()})
	}
	message := object(members{"role": role(), "content": r.content()})
	completion := object(members{"values": texts().and(atMost100), "total?": integer(), "hasMore?": boolean()})
	results := map[string]shape{
		anyMethod:                  object(base),
		"tools/list":               page("tools", r.tool()),
		"prompts/list":             page("prompts", prompt()),
		"resources/list":           page("resources", resource()),
		"resources/templates/list": page("resourceTemplates", template()),
		wire.CallTool:              object(base, r.toolResult()),
		wire.GetPrompt:             object(base, members{"description?": text(), "messages": arrayOf(message)}),
		wire.ReadResource:          object(base, cached, members{"contents": arrayOf(resourceContents())}),
		wire.Complete:              object(base, members{"completion": completion}),
	}
	greeting := members{"capabilities": capabilities(), "instructions?": text()}
	if !r.modern() {
		results["initialize"] = object(base, greeting, members{"protocolVersion": text(), "serverInfo": implementation()})
		for _, method := range []string{"ping", "logging/setLevel", wire.Subscribe, wire.Unsubscribe} {
			results[method] = object(base).and(nothingButMeta)
		}
	}
	if r == wire.Revision20251125 {
		results[taskCreated] = object(base, members{"task": object(r.task())})
		results["tasks/get"], results["tasks/cancel"] = object(base, r.task()), object(base, r.task())
		results["tasks/list"] = page("tasks", object(r.task()))
		results["tasks/result"] = results[wire.CallTool]
	}
	if r.modern() {
		results["server/discover"] = object(base, cached, greeting, members{"supportedVersions": texts()}).and(namesItself)
		results["subscriptions/listen"] = object(base, members{"_meta": r.meta(members{reserved + "subscriptionId": identifier()})})
		results["tasks/get"] = r.detailedTask(base)
		// Package check judges the entries of skills.
		results[wire.ListSkills], results[wire.GetSkill] = page("skills", object()), object(base, cached, members{"skill": object()})
		for _, method := range []string{wire.CallTool, wire.GetPrompt, wire.ReadResource} {
			results[method] = r.orInterim(method, results[method])
		}
	}
	return results
}

// orInterim adds the results of 2026 that are not a request's last.
func (r revision) orInterim(method string, complete shape) shape {
	base := members{"_meta?": r.meta()}
	variants := map[string]shape{
		"complete":       complete,
		"input_required": object(base, members{"inputRequests?": r.inputRequests(), "requestState?": text()}).and(asksSomething),
	}
	if method == wire.CallTool {
		variants["task"] = object(base, r.task())
	}
	byType := tagged("resultType", variants)
	return chosen(func(raw string) shape {
		if !has(raw, "resultType") {
			return complete // so that its other flaws are named too
		}
		return byType
	})
}

func asksSomething(w *walk, raw string) {
	if len(gjson.Get(raw, "inputRequests").Map()) == 0 && !has(raw, "requestState") {
		w.mismatch("inputRequests or requestState", "neither")
	}
}

func atMost100(w *walk, raw string) {
	if n := gjson.Get(raw, "#"); n.Int() > 100 {
		w.mismatch("at most 100 values", n.Raw)
	}
}

func nothingButMeta(w *walk, raw string) {
	for at := range children(raw) {
		if at.name != "_meta" && at.name != "resultType" {
			w.reportAt(at.name, wire.IgnoredAdvice, "should be left out, since the TypeScript SDK refuses an empty result with a member")
		}
	}
}

func namesItself(w *walk, raw string) {
	if !gjson.Get(raw, "_meta."+gjson.Escape(reserved+"serverInfo")).Exists() {
		w.reportAt("_meta", wire.IgnoredAdvice, "should name the server in "+reserved+"serverInfo")
	}
}

func errorMembers() members { return members{"code": integer(), "message": text()} }

// failure is an error, with the data that its code calls for.
func (r revision) failure() shape {
	plain := object(errorMembers())
	withData := func(data members) shape { return object(errorMembers(), members{"data": object(data)}) }
	byCode := map[int64]shape{}
	if r == wire.Revision20251125 {
		byCode[wire.CodeURLRequired] = withData(members{"elicitations": arrayOf(object(r.visit()))})
	}
	if r.modern() {
		byCode[wire.CodeHeaderMismatch] = plain
		byCode[wire.CodeMissingCapability] = withData(members{"requiredCapabilities": object()})
		byCode[wire.CodeUnsupportedVersion] = withData(members{"supported": texts(), "requested": text()})
	}
	unassigned := plain.and(func(w *walk, raw string) {
		w.reportAt("code", wire.InvalidMessage, gjson.Get(raw, "code").Raw+" is reserved, and "+string(r)+" forbids a server to send it")
	})
	const oldNotFound, firstReserved, lastReserved = -32002, -32099, -32020
	return chosen(func(raw string) shape {
		code := gjson.Get(raw, "code").Int()
		if special, ok := byCode[code]; ok {
			return special
		}
		if r.modern() && (code == oldNotFound || code >= firstReserved && code <= lastReserved) {
			return unassigned
		}
		return plain
	})
}
