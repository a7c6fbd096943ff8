package conform

import (
	"math"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

// revision builds the shapes of one revision. A member that a later one added is
// held to its type in the earlier ones too, since the SDKs read them all alike.
type revision string

func (r revision) has(since string) bool { return string(r) >= since }
func (r revision) modern() bool          { return r.has(wire.Revision20260728) }

// added marks what came with a later revision. The SDKs send and take it under
// any, so only a host that is as old as its revision will refuse it.
func (r revision) added(since, what string, s shape) shape {
	if r.has(since) {
		return s
	}
	return s.and(func(w *walk, _ string) {
		w.report(wire.IgnoredAdvice, what+" came with "+since+", so a host of "+string(r)+" may refuse it")
	})
}

const reserved = "io.modelcontextprotocol/"

func identifier() shape { return either(text(), integer()) }
func texts() shape      { return arrayOf(text()) }
func role() shape       { return oneOf("user", "assistant") }
func uri() shape        { return textThat("a URI with a scheme", isURI) }
func base64() shape     { return textThat("padded base64", isBase64) }
func timestamp() shape  { return textThat("an ISO 8601 time", isTimestamp) }

func fraction() shape {
	return numberThat("a number from 0 to 1", func(n float64) bool { return n >= 0 && n <= 1 })
}

func count() shape {
	return numberThat("a whole number, 0 or more", func(n float64) bool { return n >= 0 && n == math.Trunc(n) })
}

// named is what every listed thing has.
func named() members {
	icon := object(members{"src": uri(), "mimeType?": text(), "sizes?": texts(), "theme?": oneOf("light", "dark")})
	return members{"name": text(), "title?": text(), "description?": text(), "icons?": arrayOf(icon)}
}

func implementation() shape {
	return object(named(), members{"version": text(), "websiteUrl?": uri()})
}

func annotated() members {
	return members{"_meta?": object(), "annotations?": object(members{
		"audience?": arrayOf(role()), "priority?": fraction(),
		"lastModified?": advised("an ISO 8601 time with a zone, or the TypeScript SDK refuses the message", isZonedTime),
	})}
}

func capabilities() shape {
	changes := members{"listChanged?": boolean()}
	return object(members{
		"tools?": object(changes), "prompts?": object(changes), "resources?": object(changes, members{"subscribe?": boolean()}),
		"logging?": object(), "completions?": object(), "experimental?": mapOf(object()), "extensions?": mapOf(object()),
		"tasks?": object(members{"list?": object(), "cancel?": object(), "requests?": object(members{"tools?": object(members{"call?": object()})})}),
	})
}

func (r revision) tool() shape {
	input := object(members{"type": oneOf("object"), "$schema?": text(), "properties?": mapOf(object()), "required?": texts()})
	output := input
	if r.modern() {
		input = object(members{"type": oneOf("object"), "$schema?": text(), "properties?": mapOf(either(object(), boolean())), "required?": texts()})
		output = object(members{"$schema?": text()})
	}
	app := object(members{"resourceUri?": text(), "visibility?": arrayOf(oneOf("model", "app"))})
	return object(named(), members{
		"inputSchema": input, "outputSchema?": output, "_meta?": object(members{"ui?": appSettings(app)}),
		"execution?": object(members{"taskSupport?": oneOf("forbidden", "optional", "required")}),
		"annotations?": object(members{
			"title?": text(), "readOnlyHint?": boolean(), "destructiveHint?": boolean(), "idempotentHint?": boolean(), "openWorldHint?": boolean(),
		}),
	})
}

func prompt() shape {
	argument := object(members{"name": text(), "title?": text(), "description?": text(), "required?": boolean()})
	return object(named(), members{"arguments?": arrayOf(argument), "_meta?": object()})
}

// appSettings takes a bare true too, which FastMCP writes and the official clients accept.
func appSettings(settings shape) shape {
	flag := shape{opens: "tf", inside: func(w *walk, _ string) { w.report(wire.IgnoredAdvice, "should be an object, not a boolean") }}
	lenient := either(settings, flag)
	lenient.expected = settings.expected
	return lenient
}

// appMeta is the _meta of a resource, which may be a tool's own interface.
func appMeta() members {
	return members{"_meta?": object(members{"ui?": appSettings(object(members{
		"csp?":         object(members{"connectDomains?": texts(), "resourceDomains?": texts(), "frameDomains?": texts(), "baseUriDomains?": texts()}),
		"permissions?": mapOf(object()), "domain?": text(), "prefersBorder?": boolean(),
	}))})}
}

func resource() shape {
	return object(named(), annotated(), appMeta(), members{"uri": uri(), "mimeType?": text(), "size?": integer()})
}

func template() shape {
	return object(named(), annotated(), members{"uriTemplate": text(), "mimeType?": text()})
}

func resourceContents() shape {
	contents := object(appMeta(), members{"uri": uri(), "mimeType?": text(), "text?": text(), "blob?": base64()})
	return contents.and(func(w *walk, raw string) {
		if !has(raw, "text") && !has(raw, "blob") {
			w.mismatch("text or blob", "neither")
		}
	})
}

// media is the kinds of content that results and sampling share.
func (r revision) media() map[string]shape {
	binary := object(annotated(), members{"data": base64(), "mimeType": text()})
	return map[string]shape{
		"text": object(annotated(), members{"text": text()}), "image": binary, "audio": r.added(wire.Revision20250326, "audio", binary),
	}
}

func (r revision) content() shape {
	kinds := r.media()
	kinds["resource"] = object(annotated(), members{"resource": resourceContents()})
	kinds["resource_link"] = r.added(wire.Revision20250618, "resource_link", resource())
	return tagged("type", kinds)
}

func (r revision) toolResult() members {
	structured := object()
	if r.modern() {
		structured = anything()
	}
	return members{"content": arrayOf(r.content()), "structuredContent?": structured, "isError?": boolean()}
}

func (r revision) task() members {
	task := members{
		"taskId": text(), "status": oneOf("working", "input_required", "completed", "failed", "cancelled"), "statusMessage?": text(),
		"createdAt": timestamp(), "lastUpdatedAt": timestamp(),
	}
	if r.modern() {
		task["ttlMs"], task["pollIntervalMs?"] = orNull(integer()), integer()
	} else {
		task["ttl"], task["pollInterval?"] = orNull(integer()), integer()
	}
	return task
}

// detailedTask is a task of the 2026 extension, with what its status calls for. Only a tool's call can become one.
func (r revision) detailedTask(base members) shape {
	byStatus := map[string]shape{
		"input_required": object(base, r.task(), members{"inputRequests": r.inputRequests()}),
		"completed":      object(base, r.task(), members{"result": object(r.toolResult(), members{"_meta?": object()})}),
		"failed":         object(base, r.task(), members{"error": object(errorMembers())}),
	}
	plain := object(base, r.task())
	return chosen(func(raw string) shape {
		if detailed, ok := byStatus[gjson.Get(raw, "status").Str]; ok {
			return detailed
		}
		return plain
	})
}

// meta is the _meta of a result, or of params.
func (r revision) meta(more ...members) shape {
	known := members{"progressToken?": identifier(), reserved + "related-task?": object(members{"taskId": text()})}
	if r.modern() {
		known[reserved+"serverInfo?"], known[reserved+"subscriptionId?"] = implementation(), identifier()
	}
	return object(append([]members{known}, more...)...)
}
