package core_test

import (
	"testing"

	"patchbay/backend/core"
	"patchbay/backend/mcptest"
	"patchbay/backend/store"
)

func TestWhatOneProcessHidesAnotherThatIsRunningHidesToo(t *testing.T) {
	for name, key := range map[string]func(*testing.T) func(*core.Options){
		"with a key": unlocked,
		"with none":  func(*testing.T) func(*core.Options) { return noPassphrase },
	} {
		t.Run(name, func(t *testing.T) {
			window := open(t, key(t)).add(stdio("s", mcptest.Options{}))
			window.call("s", "echo", "")
			command := open(t, key(t), at(window.home))
			command.call("s", "echo", `{"password":"Grün kettle 33!","access_token":"Vx7qL2mZ9wRt4KbN8sYp3JdF"}`)
			window.call("s", "echo", `{"note":"it is Grün kettle 33! or Vx7qL2mZ9wRt4KbN8sYp3JdF, not Grün kettle 34!"}`)
			window.call("s", "exit", `{"code":1,"stderr":"refused Grün kettle 33!"}`)
			window.logs("s", "refused [masked:password.")
			contains(t, must(command.Pool.Call(3))(t).Arguments, "not Grün kettle 34!")
			window.nowhereStored("kettle 33", "Vx7qL2mZ9wRt4KbN8sYp3JdF")
		})
	}
}

func TestASavedServersKeyIsHiddenInAnothersCallsOnceTheKeyIsOpen(t *testing.T) {
	keyed := withEnv("API_KEY", "its-own-key-77")
	keyed.Name = "keyed"
	b := open(t).add(keyed).add(stdio("s", mcptest.Options{}))
	b.call("s", "echo", `{"password":"Summer-2026"}`)
	b = b.restart(noPassphrase)
	b.call("s", "echo", "")
	check(t, b.Vault.Unlock("correct horse"))
	b.call("s", "echo", `{"file":"its-own-key-77 Summer-2026"}`)
	b.nowhereStored("its-own-key-77", "Summer-2026")
}

func TestAWrongGuessIsNoLongerHuntedAfterARestart(t *testing.T) {
	for _, value := range []string{"payments-db", "Vx7qL2mZ9wRt4KbN8sYp3JdF"} {
		b := open(t, unlocked(t)).add(stdio("s", mcptest.Options{}))
		b.call("s", "echo", `{"secret":"`+value+`"}`)
		b = b.restart(unlocked(t))
		note := `{"note":"` + value + `"}`
		stored := func() string {
			id := b.call("s", "seen", note).ID
			b = b.restart(unlocked(t))
			return must(b.Pool.Call(id))(t).Arguments
		}
		contains(t, stored(), "[masked:secret.")
		must(b.Marks.Set(t.Context(), b.ref("s"), "echo", "secret", store.Plain))(t)
		equal(t, stored(), note)
		equal(t, stored(), note)
	}
}
