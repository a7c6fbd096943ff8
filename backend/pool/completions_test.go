package pool_test

import (
	"fmt"
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/store"
)

func TestOnlyASecretGetsNoCompletions(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{
		Capabilities: `{"completions":{}}`, Replies: map[string][]string{"completion/complete": {`"result":{"completion":{"values":["a"]}}`}},
	}))
	Must(b.Marks.Set(t.Context(), b.Ref("s"), "p", "answer", store.Hidden))(t)
	Must(b.Marks.Set(t.Context(), b.Ref("s"), "p", "cart_token", store.Plain))(t)
	for name, want := range map[string]int{"key": 1, "project_key": 1, "session_id": 1, "cart_token": 1, "password": 0, "api_key": 0, "answer": 0} {
		values := Must(b.Pool.Complete(t.Context(), b.Ref("s"), pool.Completion{Server: "s", Kind: registry.Prompt, Name: "p", Argument: name}))(t)
		Equal(t, fmt.Sprint(name, len(values)), fmt.Sprint(name, want))
	}
}
