package conform_test

import (
	"strings"

	"patchbay/backend/conform"
	"patchbay/backend/wire"
)

// sample is a server's message, with the request that it answers.
type sample struct {
	revision, method string
	asTask           bool
	body             string
}

// flaws counts text that is no message as one flaw, as the session does.
func (s sample) flaws() []wire.Flaw {
	messages, err := wire.Parse(s.body)
	if err != nil {
		return []wire.Flaw{{Rule: wire.MalformedFrame, Message: err.Error()}}
	}
	known := conform.Context{Revision: s.revision, Method: s.method}
	if s.asTask {
		known.Params = `{"task":{}}`
	}
	return conform.Judge(messages[0], known)
}

// validSamples returns a message of each kind that a revision has, with every member that it may have.
func validSamples(revision string) (samples []sample) {
	const r0326, r0618, r1125, r0728 = wire.Revision20250326, wire.Revision20250618, wire.Revision20251125, wire.Revision20260728
	since := func(first, text string) string {
		if revision < first {
			return ""
		}
		return text
	}
	before := func(first, text string) string { return strings.TrimPrefix(text, since(first, text)) }
	modern := revision >= r0728
	add := func(method, members string) {
		samples = append(samples, sample{revision: revision, method: method, body: `{"jsonrpc":"2.0",` + members + `}`})
	}
	meta := since(r0618, `,"_meta":{"k":1}`)
	named := `"name":"n","description":"d"` + since(r0618, `,"title":"T"`) + since(r1125, `,"icons":[{"src":"https://example.com/i.png","mimeType":"image/png","sizes":["48x48"],"theme":"dark"}]`)
	server := `{` + named + `,"version":"1"` + since(r1125, `,"websiteUrl":"https://example.com"`) + `}`
	result := func(method, members string) {
		add(method, `"id":1,"result":{`+since(r0728, `"resultType":"complete",`)+`"_meta":{`+since(r0728, `"io.modelcontextprotocol/serverInfo":{"name":"s","version":"1"}`)+`}`+members+`}`)
	}
	notes := `,"annotations":{"audience":["user"],"priority":0.5` + since(r0618, `,"lastModified":"2025-01-12T15:00:58Z"`) + `}` + meta
	text, image := `{"type":"text","text":"t"`+notes+`}`, `{"type":"image","data":"AAAA","mimeType":"image/png"`+notes+`}`
	audio := since(r0326, `,{"type":"audio","data":"AA==","mimeType":"audio/wav"}`)
	resource := named + `,"uri":"a://b","mimeType":"text/plain","size":3` + notes
	contents, blob := `{"uri":"a://b","mimeType":"text/plain","text":"t"`+meta+`}`, `{"uri":"a://b","blob":"AAAA"}`
	content := `"content":[` + text + `,` + image + audio + `,{"type":"resource","resource":` + contents + notes + `}` + since(r0618, `,{"type":"resource_link",`+resource+`}`) + `],"isError":false` + since(r0618, `,"structuredContent":{"a":1}`)
	schema := `{"type":"object","properties":{"a":{"type":"string"}},"required":["a"]` + since(r1125, `,"$schema":"https://json-schema.org/draft/2020-12/schema"`) + `}`
	tool := `{` + named + `,"inputSchema":` + schema + since(r0618, `,"outputSchema":`+schema+`,"_meta":{"ui":{"resourceUri":"ui://a","visibility":["app"]}}`) +
		since(r0326, `,"annotations":{"title":"T","readOnlyHint":true,"destructiveHint":false,"idempotentHint":true,"openWorldHint":false}`) + since(r1125, before(r0728, `,"execution":{"taskSupport":"optional"}`)) + `}`
	cached := since(r0728, `,"ttlMs":0,"cacheScope":"private"`)
	page := cached + `,"nextCursor":"c"`
	greeting := `,"instructions":"i","capabilities":{"tools":{"listChanged":true},"prompts":{"listChanged":true},"resources":{"subscribe":true,"listChanged":true},"logging":{},"experimental":{"x":{}}` +
		since(r0326, `,"completions":{}`) + since(r0728, `,"extensions":{"a.b/c":{}}`) + since(r1125, before(r0728, `,"tasks":{"list":{},"cancel":{},"requests":{"tools":{"call":{}}}}`)) + `}`
	result("tools/list", page+`,"tools":[`+tool+`]`)
	result("prompts/list", page+`,"prompts":[{`+named+meta+`,"arguments":[{"name":"a","description":"d","required":true`+since(r0618, `,"title":"T"`)+`}]}]`)
	result("resources/list", page+`,"resources":[{`+resource+`}]`)
	result("resources/templates/list", page+`,"resourceTemplates":[{`+named+`,"uriTemplate":"a://{b}","mimeType":"text/plain"`+notes+`}]`)
	result(wire.CallTool, `,`+content)
	result(wire.GetPrompt, `,"description":"d","messages":[{"role":"user","content":`+text+`}]`)
	result(wire.ReadResource, cached+`,"contents":[`+contents+`,`+blob+`]`)
	result("completion/complete", `,"completion":{"values":["a"],"total":1,"hasMore":false}`)
	add(wire.CallTool, `"id":1,"error":{"code":-32602,"message":"m","data":{"a":1}}`)

	label, options := `"title":"T","description":"d"`, `[{"const":"a","title":"A"}]`
	visit := `{"mode":"url","message":"m","url":"https://example.com"` + before(r0728, `,"elicitationId":"e"`) + `}`
	questions := []string{
		`"method":"roots/list","params":{"_meta":{}}`,
		`"method":"sampling/createMessage","params":{"maxTokens":9,"systemPrompt":"s","temperature":0.5,"stopSequences":["s"],"metadata":{},"includeContext":"none",` +
			`"modelPreferences":{"hints":[{"name":"n"}],"costPriority":0,"speedPriority":1,"intelligencePriority":0.5},"messages":[{"role":"user","content":` + text + `}` +
			since(r1125, `,{"role":"assistant","content":[{"type":"tool_use","id":"u","name":"n","input":{}}]},{"role":"user","content":{"type":"tool_result","toolUseId":"u","content":[{"type":"text","text":"t"}],"isError":false,"structuredContent":{}}}`) +
			`]` + since(r1125, `,"tools":[{"name":"n","inputSchema":{"type":"object"}}],"toolChoice":{"mode":"auto"}`) + `}`,
		since(r0618, `"method":"elicitation/create","params":{`+since(r1125, `"mode":"form",`)+`"message":"m","requestedSchema":{"type":"object","required":["s"],"properties":{`+
			`"s":{"type":"string",`+label+`,"minLength":1,"maxLength":9,"format":"email"`+since(r1125, `,"default":"a"`)+`},"n":{"type":"number","minimum":0,"maximum":9`+since(r1125, `,"default":1`)+`},`+
			`"b":{"type":"boolean","default":true},"e":{"type":"string","enum":["a"],"enumNames":["A"]}`+
			since(r1125, `,"o":{"type":"string","oneOf":`+options+`},"m":{"type":"array","minItems":1,"maxItems":2,"default":["a"],"items":{"type":"string","enum":["a"]}},"t":{"type":"array","items":{"anyOf":`+options+`}}`)+`}}}`),
		since(r1125, `"method":"elicitation/create","params":`+visit),
	}
	for _, question := range questions {
		if question != "" && modern {
			add(wire.CallTool, `"id":1,"result":{"resultType":"input_required","requestState":"s","inputRequests":{"q":{`+question+`}}}`)
		} else if question != "" {
			add("", `"id":"q",`+question)
		}
	}

	notify := func(name, params string) { add("", `"method":"notifications/`+name+`","params":{`+params+`}`) }
	subscribed := `"_meta":{` + since(r0728, `"io.modelcontextprotocol/subscriptionId":1`) + `}`
	notify("cancelled", `"requestId":1,"reason":"r"`)
	notify("progress", `"progressToken":1,"progress":1,"total":2`+since(r0326, `,"message":"m"`))
	notify("message", `"level":"info","logger":"l","data":"d"`)
	notify("resources/updated", subscribed+`,"uri":"a://b"`)
	for _, list := range []string{"tools", "prompts", "resources"} {
		notify(list+"/list_changed", subscribed)
	}

	task := `"taskId":"t","statusMessage":"m","createdAt":"2025-11-25T10:30:00Z","lastUpdatedAt":"2025-11-25T10:30:00Z",` + before(r0728, `"ttl":9,"pollInterval":9`) + since(r0728, `"ttlMs":null,"pollIntervalMs":9`)
	working := task + `,"status":"working"`
	asTask := func() { samples[len(samples)-1].asTask = true }
	if !modern {
		result("initialize", greeting+`,"protocolVersion":"`+revision+`","serverInfo":`+server)
		result("ping", "")
		add("", `"id":1,"method":"ping"`)
	}
	if revision == r1125 {
		result(wire.CallTool, `,"task":{`+working+`}`)
		asTask()
		result("tasks/get", `,`+working)
		result("tasks/cancel", `,`+working)
		result("tasks/list", `,"tasks":[{`+working+`}]`)
		add("tasks/result", `"id":1,"result":{"_meta":{"io.modelcontextprotocol/related-task":{"taskId":"t"}},"content":[]}`)
		add("", `"id":1,"method":"tasks/get","params":{"taskId":"t"}`)
		add(wire.CallTool, `"id":1,"error":{"code":-32042,"message":"m","data":{"elicitations":[`+visit+`]}}`)
		notify("tasks/status", working)
		notify("elicitation/complete", `"elicitationId":"e"`)
	}
	if modern {
		result("server/discover", greeting+cached+`,"supportedVersions":["`+revision+`"]`)
		add("subscriptions/listen", `"id":1,"result":{"resultType":"complete",`+subscribed+`}`)
		add(wire.CallTool, `"id":1,"result":{"resultType":"task",`+working+`}`)
		asTask()
		result("tasks/get", `,`+task+`,"status":"completed","result":{"content":[]}`)
		result("tasks/get", `,`+task+`,"status":"failed","error":{"code":1,"message":"m"}`)
		result("tasks/get", `,`+task+`,"status":"input_required","inputRequests":{"q":{"method":"roots/list"}}`)
		add(wire.CallTool, `"id":1,"error":{"code":-32022,"message":"m","data":{"supported":["a"],"requested":"b"}}`)
		add(wire.CallTool, `"id":1,"error":{"code":-32021,"message":"m","data":{"requiredCapabilities":{}}}`)
		notify("tasks", working)
		notify("subscriptions/acknowledged", subscribed+`,"notifications":{"toolsListChanged":true,"promptsListChanged":true,"resourcesListChanged":true,"resourceSubscriptions":["a://b"]}`)
	}
	return samples
}
