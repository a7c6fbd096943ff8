package roster_test

import (
	"errors"
	"fmt"
	"testing"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/registry"
	"patchbay/backend/roster"
	"patchbay/backend/store"
	"patchbay/backend/vault"
	"patchbay/backend/wire"
)

func TestASecretStaysOneWhenItsNameIsEdited(t *testing.T) {
	server := WithEnv("DB_PASSWORD", "plum-tree-81", "OTHR", "blue-heron-42", "API_KEY", "made-plain-7")
	server.Secret, server.Args = []string{"OTHR"}, append(server.Args, "--password", "red-kite-19", "--token=grey-seal-5")
	b := Open(t).Add(server).Restart()
	edited := b.Server("s").Definition
	edited.Env[0].Name, edited.Env[1].Name, edited.Plain = "DB_LOGIN", "OTHER", []string{"API_KEY"}
	edited.Args[2], edited.Args[4] = "-p", "--t=[masked:token]"
	Must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: edited}))(t)
	b.NowhereStored("plum-tree-81", "blue-heron-42", "red-kite-19", "grey-seal-5")
	Equal(t, b.Server("s").Definition.Env[2].Value, "made-plain-7")
	Contains(t, b.Text("s", "env", ""), "DB_LOGIN=plum-tree-81")

	edited = b.Server("s").Definition
	edited.Args[2] = "first"
	_, err := b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: edited})
	Contains(t, fmt.Sprint(err), "would be saved as it is")
}

func TestANewServerGetsNoSecretOfARemovedNamesake(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{}))
	Check(t, b.Drafts.Save(t.Context(), b.Ref("s"), registry.Tool, "echo", `{"password":"moss"}`))
	Must(b.Marks.Set(t.Context(), b.Ref("s"), "other", "password", store.Plain))(t)
	Must(b.Roster.Remove(t.Context(), "s"))(t)
	b.Add(Stdio("s", mcptest.Options{}))
	Equal(t, Must(b.Drafts.Get(t.Context(), b.Ref("s"), registry.Tool, "echo"))(t), "")
	Equal(t, len(Must(b.Marks.All("s"))(t)), 0)
}

func TestWithNoKeyNothingIsSavedAndEachWayOutWorks(t *testing.T) {
	b := Open(t, NoPassphrase)
	_, err := b.Roster.Save(t.Context(), roster.Edit{Server: WithEnv("API_KEY", Secret)})
	Equal(t, errors.Is(err, vault.ErrNeedsPassphrase), true)
	Contains(t, err.Error(), "API_KEY", "PATCHBAY_PASSPHRASE", "${VAR}", "plain", "this run")
	Equal(t, len(Must(b.Roster.List())(t)), 0)

	Must(b.Roster.Save(t.Context(), roster.Edit{Server: WithEnv("API_KEY", Secret), KeepForRun: true}))(t)
	Contains(t, b.Text("s", "env", ""), Secret)
	b = b.Restart(NoPassphrase)
	b.NowhereStored("s3cret")
	Contains(t, FailureOf(t, b.Call("s", "env", ""), wire.StageSecrets), "enter it again")

	plain := WithEnv("API_KEY", "not-so-secret", "OTHER_KEY", "${UNSET_KEY:-}", "DEBUG", "1")
	plain.Plain = []string{"API_KEY"}
	Equal(t, Must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: plain}))(t), "")
	Contains(t, b.Text("s", "env", ""), "API_KEY=not-so-secret")
	Must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: WithEnv("NODE_ENV", "production")}))(t)
	Contains(t, b.Restart(NoPassphrase).Text("s", "env", ""), "NODE_ENV=production")
}

func TestEditingKeepsMaskedValuesAndRevealReturnsThem(t *testing.T) {
	b := Open(t).Add(WithEnv("API_KEY", Secret, "REGION", "north-of-here"))
	b.NowhereStored("s3cret")
	edited := b.Server("s").Definition
	Equal(t, edited.Env[0].Value+" "+edited.Env[1].Value, "[masked:API_KEY] north-of-here")
	broken := edited.Clone()
	broken.Env[0].Value = "[masked:API_KEY9"
	_, err := b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: broken})
	Contains(t, fmt.Sprint(err), "API_KEY holds part of a mask")
	edited.Name, edited.Env[0].Name = "renamed", "TOKEN"
	Must(b.Roster.Save(t.Context(), roster.Edit{PreviousName: "s", Server: edited}))(t)
	Equal(t, Must(b.Roster.Reveal(t.Context(), "renamed", b.Server("renamed").Revision, "[masked:TOKEN]"))(t), Secret)

	b = b.Restart(NoPassphrase)
	Equal(t, errors.Is(b.Pool.Connect(t.Context(), b.Ref("renamed")), vault.ErrNeedsPassphrase), true)
	Contains(t, b.Vault.Unlock("wrong").Error(), "wrong")
	Check(t, b.Vault.Unlock("correct horse"))
	Contains(t, b.Text("renamed", "env", ""), "TOKEN="+Secret, "REGION=north-of-here")
}

func TestASecretIsNotRevealedToTheFormOfOtherSettings(t *testing.T) {
	first := WithEnv("API_KEY", "made-up-first-1")
	b := Open(t).Add(first)
	seen := b.Server("s").Revision
	revealAfter := func(change func(*config.Server)) string {
		Must(b.Roster.Remove(t.Context(), "s"))(t)
		second := WithEnv("API_KEY", "made-up-second-2")
		change(&second)
		b.Add(second)
		return fmt.Sprint(b.Roster.Reveal(t.Context(), "s", seen, "[masked:API_KEY]"))
	}
	Contains(t, revealAfter(func(*config.Server) {}), "other settings")
	Contains(t, revealAfter(func(s *config.Server) { s.Args = append(s.Args, "--live") }), "other settings")
	Contains(t, revealAfter(func(s *config.Server) { s.Cwd = t.TempDir() }), "other settings")
}
