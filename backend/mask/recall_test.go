package mask_test

import (
	"encoding/base64"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"patchbay/backend/core"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

func TestOneLargeTableDoesNotPushOutOtherSecrets(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{}))
	b.Call("s", "echo", `{"password":"Zq81-early-one"}`)
	table := "id,password"
	for row := range 17_000 {
		table += fmt.Sprintf(`\n%d,Pw%05d-row`, row, row)
	}
	b.Call("s", "echo", `{"rows":"`+table+`"}`)
	b.Call("s", "echo", `{"note":"it was Zq81-early-one"}`)
	b.NowhereStored("Zq81-early-one", "Pw00001-row", "Pw16999-row")
}

func TestWhatOneProcessHidesAnotherThatIsRunningHidesToo(t *testing.T) {
	for name, key := range map[string]func(*testing.T) func(*core.Options){
		"with a key": Unlocked,
		"with none":  func(*testing.T) func(*core.Options) { return NoPassphrase },
	} {
		t.Run(name, func(t *testing.T) {
			window := Open(t, key(t)).Add(Stdio("s", mcptest.Options{}))
			window.Call("s", "echo", "")
			command := Open(t, key(t), At(window.Home))
			command.Call("s", "echo", `{"password":"Grün kettle 33!","access_token":"Vx7qL2mZ9wRt4KbN8sYp3JdF"}`)
			window.Call("s", "echo", `{"note":"it is Grün kettle 33! or Vx7qL2mZ9wRt4KbN8sYp3JdF, not Grün kettle 34!"}`)
			window.Call("s", "exit", `{"code":1,"stderr":"refused Grün kettle 33!"}`)
			window.Logs("s", "refused [masked:password.")
			Contains(t, Must(command.Pool.Call(3))(t).Arguments, "not Grün kettle 34!")
			window.NowhereStored("kettle 33", "Vx7qL2mZ9wRt4KbN8sYp3JdF")
		})
	}
}

func TestASavedServersKeyIsHiddenInAnothersCallsOnceTheKeyIsOpen(t *testing.T) {
	keyed := WithEnv("API_KEY", "its-own-key-77")
	keyed.Name = "keyed"
	b := Open(t).Add(keyed).Add(Stdio("s", mcptest.Options{}))
	b.Call("s", "echo", `{"password":"Summer-2026"}`)
	b = b.Restart(NoPassphrase)
	b.Call("s", "echo", "")
	Check(t, b.Vault.Unlock("correct horse"))
	b.Call("s", "echo", `{"file":"its-own-key-77 Summer-2026"}`)
	b.NowhereStored("its-own-key-77", "Summer-2026")
}

func TestAShortPasswordIsHiddenWhileTheKeyIsLocked(t *testing.T) {
	const password, setting = "Gr33n-Kettle!", "Summer-2026"
	keyed := WithEnv("DB_PASSWORD", setting)
	keyed.Name = "never-started"
	b := Open(t, Unlocked(t)).Add(keyed).Add(Stdio("s", mcptest.Options{}))
	b.Call("s", "echo", `{"password":"`+password+`"}`)
	t.Setenv("PATCHBAY_PASSPHRASE", "")
	b = b.Restart(NoPassphrase)
	repeated := b.Call("s", "echo", `{"note":"try `+password+`","other":"Gr33n-Kettle?"}`).ID
	inBase64 := base64.StdEncoding.EncodeToString([]byte(password))
	b.Call("s", "echo", `{"file":"`+setting+` `+inBase64+`"}`)
	b.NowhereStored(password, setting, inBase64)
	Equal(t, b.Pool.Masks(b.Ref("s")).ForRequests()(pool.Request{}).With(b.Servers.RecallAtHand()).Mask(setting), "[masked:DB_PASSWORD]")

	b = b.Restart(Unlocked(t))
	first := wire.MaskPattern.FindString(Must(b.Pool.Call(1))(t).Arguments)
	Equal(t, Must(b.Pool.Call(repeated))(t).Arguments, `{"note":"try `+first+`","other":"Gr33n-Kettle?"}`)
}

func TestASignInsTokenIsHiddenWhileTheKeyIsLocked(t *testing.T) {
	b := GuardSound(t).SignedIn(Unlocked(t))
	token := Must(b.Pool.SignIns.AccessToken(t.Context(), b.Ref("s")))(t)
	other := Stdio("other", mcptest.Options{})
	b = b.Add(other).Restart(Unlocked(t))
	Must(b.History.Prune(store.Pruning{}))(t)
	t.Setenv("PATCHBAY_PASSPHRASE", "")
	b = b.Restart(NoPassphrase)
	b.Call("other", "echo", `{"file":"`+token+`"}`)
	b.NowhereStored(token)
}

func TestACallThatIsRecordedWhileLockedIsAsWholeAsAnyOther(t *testing.T) {
	keyed := WithEnv("DB_PW", "Summer-2026")
	keyed.Name = "never-started"
	b := Open(t, Unlocked(t)).Add(keyed).Add(Stdio("s", mcptest.Options{}))
	b.Call("s", "echo", `{"password":"p@ss/W0\"rd77","api_key":"Vx7qL2mZ9wRt4KbN8sYp3JdF"}`)
	const arguments = `{"note":"Summer-2026 U3VtbWVyLTIwMjY= p%40ss%2FW0%22rd77 p@ss/W0\"rd77 Vx7qL2mZ9wRt4KbN8sYp3JdF"}`
	masked := Must(b.Pool.Call(b.Call("s", "echo", arguments).ID))(t).Arguments
	t.Setenv("PATCHBAY_PASSPHRASE", "")
	b = b.Restart(NoPassphrase)
	id := b.Call("s", "echo", arguments).ID
	Equal(t, Must(b.Pool.Call(id))(t).Arguments, masked)

	b = b.Restart(Unlocked(t))
	Check(t, b.History.Pin([]int64{id}, true))
	Must(b.History.Prune(store.Pruning{}))(t)
	Must(b.Roster.Remove(t.Context(), keyed.Name))(t)
	b = b.Restart(Unlocked(t))
	Equal(t, Must(b.History.Request(t.Context(), id))(t).Arguments, arguments)
	Equal(t, b.Text("s", "echo", masked), arguments)
}

func TestASecretThatReadsAsANameIsInNoMask(t *testing.T) {
	b := Open(t, Unlocked(t)).Add(Stdio("s", mcptest.Options{}))
	b.Call("s", "echo", `{"name":"password","value":"SuperSecret99","text":"x7Kq2LmZ9v"}`)
	b.Call("s", "echo", `{"note":"SuperSecret99","value":"Vx7qL2mZ9wRt4KbN8sYp3JdF"}`)
	b.Call("s", "echo", `{"text":"SuperSecret99"}`)
	b.NowhereStored("SuperSecret99")
}

func TestACopyOfTheFolderHasNothingThatFindsAShortPassword(t *testing.T) {
	b := Open(t, Unlocked(t)).Add(Stdio("s", mcptest.Options{}))
	b.Call("s", "echo", `{"password":"Gr33n-Kettle!"}`)
	t.Setenv("PATCHBAY_PASSPHRASE", "")
	b = b.Restart(NoPassphrase, elsewhere(t))
	const guess = `{"note":"Gr33n-Kettle!"}`
	Equal(t, Must(b.Pool.Call(b.Call("s", "seen", guess).ID))(t).Arguments, guess)
}

func TestASavedServerGetsNewFingerprintsOnAnotherMachine(t *testing.T) {
	keyed := WithEnv("DB_PASSWORD", "Summer-2026")
	keyed.Name = "never-started"
	here := elsewhere(t)
	b := Open(t).Add(keyed).Add(Stdio("s", mcptest.Options{})).Restart(NoPassphrase, here)
	b.Call("s", "echo", "")
	b.Logs("s", "cannot be recognised")
	b = b.Restart(Unlocked(t), here)
	b.Call("s", "echo", "")
	Must(b.History.Prune(store.Pruning{}))(t)
	t.Setenv("PATCHBAY_PASSPHRASE", "")
	b = b.Restart(NoPassphrase, here)
	b.Call("s", "echo", `{"file":"Summer-2026"}`)
	b.NowhereStored("Summer-2026")
	Equal(t, strings.Count(b.Log("s"), "cannot be recognised"), 0)
}

func TestTheHistoryGetsNewFingerprintsOnAnotherMachine(t *testing.T) {
	here := elsewhere(t)
	b := Open(t, Unlocked(t)).Add(Stdio("s", mcptest.Options{}))
	b.Call("s", "echo", `{"password":"Wint3r!x9"}`)
	t.Setenv("PATCHBAY_PASSPHRASE", "")
	b = b.Restart(NoPassphrase, here)
	b.Call("s", "echo", "")
	b.Logs("s", "cannot be recognised")
	b = b.Restart(Unlocked(t), here)
	b.Call("s", "echo", "")
	t.Setenv("PATCHBAY_PASSPHRASE", "")
	b = b.Restart(NoPassphrase, here)
	b.Call("s", "echo", `{"file":"Wint3r!x9"}`)
	b.NowhereStored("Wint3r!x9")
	Equal(t, strings.Count(b.Log("s"), "cannot be recognised"), 1)
}

// elsewhere opens a folder as on another machine, which has its own print key.
func elsewhere(t *testing.T) func(*core.Options) {
	file := filepath.Join(t.TempDir(), "key")
	return func(o *core.Options) { o.PrintKey = file }
}

func TestAWrongGuessIsNoLongerHuntedAfterARestart(t *testing.T) {
	for _, value := range []string{"payments-db", "Vx7qL2mZ9wRt4KbN8sYp3JdF"} {
		b := Open(t, Unlocked(t)).Add(Stdio("s", mcptest.Options{}))
		b.Call("s", "echo", `{"secret":"`+value+`"}`)
		b = b.Restart(Unlocked(t))
		note := `{"note":"` + value + `"}`
		stored := func() string {
			id := b.Call("s", "seen", note).ID
			b = b.Restart(Unlocked(t))
			return Must(b.Pool.Call(id))(t).Arguments
		}
		Contains(t, stored(), "[masked:secret.")
		Must(b.Marks.Set(t.Context(), b.Ref("s"), "echo", "secret", store.Plain))(t)
		Equal(t, stored(), note)
		Equal(t, stored(), note)
	}
}
