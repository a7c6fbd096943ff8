package mask_test

import (
	"maps"
	"strings"
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

func TestASecretOfATemplateIsHiddenInItsURI(t *testing.T) {
	for _, value := range []string{`"otter"`, `"otter é/"`, `"otter-Xy81-plum"`, `918`} {
		t.Run(value, func(t *testing.T) {
			b := Open(t, Unlocked(t)).Add(Stdio("s", VaultServer))
			request := pool.Request{
				Server: "s", Method: wire.ReadResource, Name: VaultTemplate,
				Arguments: `{"owner":"heron","phrase":` + value + `,"page":2,"word":"lynx"}`,
			}
			b.Request(request)
			for _, name := range []string{"owner", "phrase", "word"} {
				Equal(t, Must(b.Marks.Set(t.Context(), b.Ref("s"), VaultTemplate, name, store.Hidden))(t), 1)
			}
			b = b.Restart(Unlocked(t))
			b.Request(request)
			b.NowhereStored("otter", "/918", "heron", "lynx")
			command := b.History.Command(request)
			Equal(t, strings.Count(command, "[masked:"), 4)
			Contains(t, command, "vault://[masked:owner.", "]/again/[masked:phrase.", "]?page=2&word=[masked:word.")

			Equal(t, Must(b.Marks.Set(t.Context(), b.Ref("s"), VaultTemplate, "phrase", store.Plain))(t), 2)
			uri := Must(request.URI())(t)
			Contains(t, b.Log("s"), uri[len("vault://heron"):strings.Index(uri, "?")])
			b.NowhereStored("heron", "lynx")
		})
	}
}

func TestASecretOfATemplateIsHiddenInNewsOfItsResource(t *testing.T) {
	b := Open(t, Unlocked(t)).Add(Stdio("s", VaultServer))
	Must(b.Marks.Set(t.Context(), b.Ref("s"), VaultTemplate, "phrase", store.Hidden))(t)
	b.Do(wire.ReadResource, VaultTemplate, `{"owner":"heron","phrase":"otter"}`)
	// The escape keeps the word out of the call that has the server send it.
	news := Lines(`{"jsonrpc":"2.0","method":"notifications/resources/updated","params":{"uri":"vault://heron/otter?news"}}`, OKReply)
	b.Call("s", "write", strings.Replace(news, "otter", `\u006ftter`, 1))
	b.NowhereStored("otter")
	Contains(t, b.Log("s"), "]?news")
}

func TestATemplatesMarkHoldsForReadsByURI(t *testing.T) {
	server := VaultServer
	server.Replies = maps.Clone(server.Replies)
	server.Replies["resources/templates/list"] = []string{`"result":{"resourceTemplates":[{"name":"v","uriTemplate":"v://{password}/{memo}"}]}`}
	b := Open(t, Unlocked(t)).Add(Stdio("s", server))
	Must(b.Pool.List(t.Context(), b.Ref("s"), registry.Template))(t)
	read := b.Do(wire.ReadResource, "v://otter/heron", "").ID
	b.Do(wire.ReadResource, "", `{"uri":"v://otter/lynx"}`)
	Equal(t, Must(b.Marks.Set(t.Context(), b.Ref("s"), "v://{password}/{memo}", "memo", store.Hidden))(t), 2)
	b.NowhereStored("otter", "heron", "lynx")
	Equal(t, Must(b.Marks.Set(t.Context(), b.Ref("s"), "v://{password}/{memo}", "password", store.Plain))(t), 2)
	Contains(t, Must(b.Pool.Call(read))(t).Name, "v://otter/[masked:memo.")
}

func TestAMarkHoldsInAComposedRequest(t *testing.T) {
	b := Open(t, Unlocked(t)).Add(Stdio("s", VaultServer))
	Must(b.Marks.Set(t.Context(), b.Ref("s"), "p", "memo", store.Hidden))(t)
	b.Do(wire.GetPrompt, "", `{"name":"p","arguments":{"memo":"otter"}}`)
	b.Do(wire.Complete, "", `{"ref":{"type":"ref/prompt","name":"p"},"argument":{"name":"memo","value":"heron"}}`)
	b.NowhereStored("otter", "heron")
}
