package drafts_test

import (
	"fmt"
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/registry"
	"patchbay/backend/store"
)

func TestSecretFieldsAreThoseThatTheHistoryHidesWhole(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{}))
	const draft = `{"issue_key":"PROJ-1234","password":"lynx","token":"word","script":"run --password=hunter2-Xy81 now",
		"a/b":[{"user":"ada"},{"pin":730194}],"secret":"[masked:secret.k3f7x2abmq]"}`
	Equal(t, fmt.Sprint(b.Drafts.SecretFields(b.Ref("s"), registry.Tool, "t", draft)), "[/password /a~1b/1/pin]")
	Must(b.Marks.Set(t.Context(), b.Ref("s"), "t", "password", store.Plain))(t)
	Equal(t, fmt.Sprint(b.Drafts.SecretFields(b.Ref("s"), registry.Tool, "t", draft)), "[/a~1b/1/pin]")
}
