package coretest

import (
	"patchbay/backend/mcptest"
	"patchbay/backend/wire"
)

// OKReply is a line for the write tool that ends its call with the text "ok".
const OKReply = `{"jsonrpc":"2.0","id":$ID,"result":{"content":[{"type":"text","text":"ok"}]}}`

// Secret is a value that JSON and URLs each spell in their own way.
const Secret = `s3cret "quoted"/value`

// Arguments of the ask tool: a form with a default and a password, and a request for a model's reply.
const (
	Form = `{"method":"elicitation/create","params":{"message":"Where?","requestedSchema":{"type":"object","properties":` +
		`{"city":{"type":"string","default":"Oslo"},"n":{"type":"number"},"pin":{"type":"string","writeOnly":true}}}}}`
	Sampling = `{"method":"sampling/createMessage","params":{"maxTokens":9,"messages":[{"role":"user","content":{"type":"text","text":"Hi"}}]}}`
)

// NumericLogin has the tool "login", whose "pin" is a secret number.
var NumericLogin = mcptest.Options{Tools: []string{`{"name":"login","inputSchema":{"type":"object","properties":{"pin":{"type":"integer","writeOnly":true}}}}`}}

// Library has a resource, a template, a prompt and completions.
var Library = mcptest.Options{
	Capabilities: `{"tools":{},"resources":{"subscribe":true},"prompts":{},"completions":{}}`,
	Replies: map[string][]string{
		"resources/list":           {`"result":{"resources":[{"uri":"note://a","name":"a.txt"}]}`},
		"resources/templates/list": {`"result":{"resourceTemplates":[{"uriTemplate":"note://{shelf}{/path*}{?q}","name":"Notes"}]}`},
		"resources/read":           {`"result":{"contents":[{"uri":"note://a","text":"A"}]}`},
		"prompts/list":             {`"result":{"prompts":[{"name":"sum_up","arguments":[{"name":"shelf","required":true},{"name":"note"}]}]}`},
		"prompts/get":              {`"result":{"messages":[{"role":"user","content":{"type":"text","text":"Sum up"}}]}`},
		"completion/complete":      {`"result":{"completion":{"values":["a","ab"]}}`},
	},
}

// FinalResult is what the task of a TaskServer ends with.
const FinalResult = `{"content":[{"type":"text","text":"done"}]}`

// TaskServer has the tool "long", which becomes a task. Each poll is the members of one reply to tasks/get.
func TaskServer(revision string, polls ...string) mcptest.Options {
	const times = `"createdAt":"2025-11-25T10:30:00Z","lastUpdatedAt":"2025-11-25T10:30:00Z"`
	task, polled := `"taskId":"t","pollInterval":1,"ttl":null,`+times, ""
	options := mcptest.Options{
		Revision: revision, Capabilities: `{"tools":{},"tasks":{"requests":{"tools":{"call":{}}}}}`,
		Tools: []string{`{"name":"long","inputSchema":{"type":"object"},"execution":{"taskSupport":"required"}}`},
		Replies: map[string][]string{
			wire.CallTool:  {`"result":{"task":{` + task + `,"status":"working"}}`, `"result":` + FinalResult},
			"tasks/result": {`"result":` + FinalResult}, "tasks/update": {`"result":{}`}, "tasks/cancel": {`"result":{}`},
		},
	}
	if revision == wire.Revision20260728 {
		task, polled = `"taskId":"t","pollIntervalMs":1,"ttlMs":null,`+times, `"resultType":"complete",`
		options.Replies[wire.CallTool][0] = `"result":{"resultType":"task",` + task + `,"status":"working"}`
		options.Replies["tasks/update"] = []string{`"result":{"resultType":"complete"}`}
		options.Replies["tasks/cancel"] = options.Replies["tasks/update"]
	}
	for _, poll := range polls {
		options.Replies["tasks/get"] = append(options.Replies["tasks/get"], `"result":{`+polled+task+`,`+poll+`}`)
	}
	return options
}

// VaultTemplate is a resource template that has one variable twice.
const VaultTemplate = "vault://{owner}/{phrase}/again/{phrase}{?page,word}"

// VaultServer reads any resource as empty, and completes anything as "larkspur".
var VaultServer = mcptest.Options{
	Capabilities: `{"completions":{},"resources":{}}`,
	Replies: map[string][]string{
		"completion/complete": {`"result":{"completion":{"values":["larkspur"]}}`},
		wire.ReadResource:     {`"result":{"contents":[]}`},
	},
}
