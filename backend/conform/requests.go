package conform

import (
	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

// requests returns, by method, the params of what a server may ask.
func (r revision) requests() map[string]members {
	base := members{"_meta?": r.meta(), "task?": object(members{"ttl?": integer()})}
	optional := members{"params?": object(base)}
	requests := map[string]members{"roots/list": optional, "sampling/createMessage": {"params": object(base, r.sampling())}}
	if r.has(wire.Revision20250618) {
		requests["elicitation/create"] = members{"params": r.elicitation(base)}
	}
	if !r.modern() {
		requests["ping"] = optional
	}
	if r == wire.Revision20251125 {
		requests["tasks/list"] = members{"params?": object(base, members{"cursor?": text()})}
		for _, method := range []string{"tasks/get", "tasks/result", "tasks/cancel"} {
			requests[method] = members{"params": object(base, members{"taskId": text()})}
		}
	}
	return requests
}

// inputRequests is where a server of 2026 puts its requests.
func (r revision) inputRequests() shape { return mapOf(tagged("method", objects(r.requests()))) }

func objects(byMethod map[string]members, shared ...members) map[string]shape {
	shapes := map[string]shape{}
	for method, own := range byMethod {
		shapes[method] = object(append([]members{own}, shared...)...)
	}
	return shapes
}

func (r revision) sampling() members {
	meta := members{"_meta?": object()}
	kinds := r.media()
	kinds["tool_use"] = r.added(wire.Revision20251125, "tool_use", object(meta, members{"id": text(), "name": text(), "input": object()}))
	kinds["tool_result"] = r.added(wire.Revision20251125, "tool_result", object(meta, r.toolResult(), members{"toolUseId": text()}))
	block := tagged("type", kinds)
	content := either(block, r.added(wire.Revision20251125, "an array of content", arrayOf(block)))
	return members{
		"messages": arrayOf(object(meta, members{"role": role(), "content": content})), "maxTokens": integer(),
		"systemPrompt?": text(), "temperature?": number(), "stopSequences?": texts(), "metadata?": object(),
		"includeContext?": oneOf("none", "thisServer", "allServers"),
		"modelPreferences?": object(members{
			"hints?": arrayOf(object(members{"name?": text()})), "costPriority?": fraction(), "speedPriority?": fraction(), "intelligencePriority?": fraction(),
		}),
		"tools?": arrayOf(r.tool()), "toolChoice?": object(members{"mode?": oneOf("auto", "required", "none")}),
	}
}

func (r revision) elicitation(base members) shape {
	schema := object(members{"type": oneOf("object"), "$schema?": text(), "properties": mapOf(r.field()), "required?": texts()})
	form := object(base, members{"mode?": oneOf("form", "url"), "message": text(), "requestedSchema": schema})
	visit := r.added(wire.Revision20251125, "URL mode", object(base, r.visit()))
	return chosen(func(raw string) shape {
		if gjson.Get(raw, "mode").Str == "url" {
			return visit
		}
		return form
	})
}

// visit is an elicitation that sends the user to a page.
func (r revision) visit() members {
	visit := members{"mode": oneOf("url"), "message": text(), "url": uri()}
	if !r.modern() {
		visit["elicitationId"] = text()
	}
	return visit
}

// field is one property of a form.
func (r revision) field() shape {
	labels := members{"title?": text(), "description?": text()}
	options := arrayOf(object(members{"const": text(), "title": text()}))
	numeric := object(labels, members{"minimum?": number(), "maximum?": number(), "default?": number()})
	titled, untitled := object(members{"anyOf": options}), object(members{"type": oneOf("string"), "enum": texts()})
	items := chosen(func(raw string) shape {
		if has(raw, "anyOf") {
			return titled
		}
		return untitled
	})
	choices := object(labels, members{"items": items, "minItems?": integer(), "maxItems?": integer(), "default?": texts()})
	return tagged("type", map[string]shape{
		"string": object(labels, members{
			"minLength?": integer(), "maxLength?": integer(), "format?": oneOf("email", "uri", "date", "date-time"),
			"enum?": texts(), "enumNames?": texts(), "oneOf?": options, "default?": text(),
		}),
		"number": numeric, "integer": numeric, "boolean": object(labels, members{"default?": boolean()}),
		"array": r.added(wire.Revision20251125, "a choice of several", choices),
	})
}

// notifications returns, by method, the params of what a server may announce.
func (r revision) notifications() map[string]members {
	base := members{"_meta?": r.meta()}
	params := func(own members) members { return members{"params": object(base, own)} }
	changed, subscribed := members{"params?": object(base)}, members{}
	if r.modern() { // these come only on a subscription, and must name it
		subscribed = members{"_meta": r.meta(members{reserved + "subscriptionId": identifier()})}
		changed = params(subscribed)
	}
	level := oneOf("debug", "info", "notice", "warning", "error", "critical", "alert", "emergency")
	notifications := map[string]members{
		anyMethod:                              {"params?": object(base)},
		"notifications/cancelled":              params(members{"requestId": identifier(), "reason?": text()}),
		"notifications/progress":               params(members{"progressToken": identifier(), "progress": number(), "total?": number(), "message?": text()}),
		"notifications/message":                params(members{"level": level, "logger?": text(), "data": anything()}),
		"notifications/resources/updated":      {"params": object(base, subscribed, members{"uri": uri()})},
		"notifications/tools/list_changed":     changed,
		"notifications/prompts/list_changed":   changed,
		"notifications/resources/list_changed": changed,
	}
	if r == wire.Revision20251125 {
		notifications["notifications/tasks/status"] = params(r.task())
		notifications["notifications/elicitation/complete"] = params(members{"elicitationId": text()})
	}
	if r.modern() {
		filter := object(members{
			"toolsListChanged?": boolean(), "promptsListChanged?": boolean(), "resourcesListChanged?": boolean(), "resourceSubscriptions?": texts(), "taskIds?": texts(),
		})
		notifications["notifications/subscriptions/acknowledged"] = members{"params": object(subscribed, members{"notifications": filter})}
		notifications["notifications/tasks"] = params(r.task())
	}
	return notifications
}
