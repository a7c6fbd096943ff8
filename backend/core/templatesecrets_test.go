package core_test

import (
	"fmt"
	"strings"
	"testing"

	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

const vaultTemplate = "vault://{owner}/{phrase}/again/{phrase}{?page,word}"

var vaultServer = mcptest.Options{
	Capabilities: `{"completions":{},"resources":{}}`,
	Replies: map[string][]string{
		"completion/complete": {`"result":{"completion":{"values":["larkspur"]}}`},
		wire.ReadResource:     {`"result":{"contents":[]}`},
	},
}

func TestASecretOfATemplateIsHiddenInItsURI(t *testing.T) {
	for _, value := range []string{`"otter"`, `"otter é/"`, `"otter-Xy81-plum"`, `918`} {
		t.Run(value, func(t *testing.T) {
			b := open(t, unlocked(t)).add(stdio("s", vaultServer))
			request := pool.Request{
				Server: "s", Method: wire.ReadResource, Name: vaultTemplate,
				Arguments: `{"owner":"heron","phrase":` + value + `,"page":2,"word":"lynx"}`,
			}
			b.request(request)
			for _, name := range []string{"owner", "phrase", "word"} {
				equal(t, must(b.Marks.Set(t.Context(), b.ref("s"), vaultTemplate, name, store.Hidden))(t), 1)
			}
			b = b.restart(unlocked(t))
			b.request(request)
			b.nowhereStored("otter", "/918", "heron", "lynx")
			command := b.History.Command(request)
			equal(t, strings.Count(command, "[masked:"), 4)
			contains(t, command, "vault://[masked:owner.", "]/again/[masked:phrase.", "]?page=2&word=[masked:word.")

			equal(t, must(b.Marks.Set(t.Context(), b.ref("s"), vaultTemplate, "phrase", store.Plain))(t), 2)
			uri := must(request.URI())(t)
			contains(t, b.log("s"), uri[len("vault://heron"):strings.Index(uri, "?")])
			b.nowhereStored("heron", "lynx")
		})
	}
}

func TestAMarkHidesWhatWasTypedForCompletions(t *testing.T) {
	for kind, name := range map[registry.Kind]string{registry.Prompt: "p", registry.Template: vaultTemplate} {
		b := open(t, unlocked(t)).add(stdio("s", vaultServer))
		complete := func(name, argument, value, draft string) {
			must(b.Pool.Complete(t.Context(), b.ref("s"), pool.Completion{Server: "s", Kind: kind, Name: name, Argument: argument, Value: value, Arguments: draft}))(t)
		}
		complete(name, "phrase", "marig", "{}")
		complete(name, "phrase", "marigold", "{}")
		must(b.Marks.Set(t.Context(), b.ref("s"), name, "phrase", store.Hidden))(t)
		b.nowhereStored("marig")
		equal(t, strings.Count(b.log("s"), `"values":["[masked:phrase]"]`), 2)

		complete(name, "owner", "ada", `{"word":"otter"}`)
		complete("other", "word", "walnut", "{}")
		must(b.Marks.Set(t.Context(), b.ref("s"), name, "word", store.Hidden))(t)
		b.nowhereStored("otter")
		contains(t, b.log("s"), `"value":"ada"`, `"value":"walnut"`, "larkspur")
	}
}

func TestSecretFieldsAreThoseThatTheHistoryHidesWhole(t *testing.T) {
	b := open(t).add(stdio("s", mcptest.Options{}))
	const draft = `{"issue_key":"PROJ-1234","password":"lynx","token":"word","script":"run --password=hunter2-Xy81 now",
		"a/b":[{"user":"ada"},{"pin":730194}],"secret":"[masked:secret.k3f7x2abmq]"}`
	equal(t, fmt.Sprint(b.Drafts.SecretFields(b.ref("s"), registry.Tool, "t", draft)), "[/password /a~1b/1/pin]")
	must(b.Marks.Set(t.Context(), b.ref("s"), "t", "password", store.Plain))(t)
	equal(t, fmt.Sprint(b.Drafts.SecretFields(b.ref("s"), registry.Tool, "t", draft)), "[/a~1b/1/pin]")
}

func TestASecretOfATemplateIsHiddenInNewsOfItsResource(t *testing.T) {
	b := open(t, unlocked(t)).add(stdio("s", vaultServer))
	must(b.Marks.Set(t.Context(), b.ref("s"), vaultTemplate, "phrase", store.Hidden))(t)
	b.do(wire.ReadResource, vaultTemplate, `{"owner":"heron","phrase":"otter"}`)
	// The escape keeps the word out of the call that has the server send it.
	news := lines(`{"jsonrpc":"2.0","method":"notifications/resources/updated","params":{"uri":"vault://heron/otter?news"}}`, okReply)
	b.call("s", "write", strings.Replace(news, "otter", `\u006ftter`, 1))
	b.nowhereStored("otter")
	contains(t, b.log("s"), "]?news")
}
