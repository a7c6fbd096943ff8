package pool_test

import (
	"encoding/pem"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

func TestStderrIsShownPlainAndWithoutALineBreak(t *testing.T) {
	const token = "Zk3vQ9xLm2Rt7Wb5"
	b := Open(t).Add(WithEnv("API_TOKEN", token))
	say(b, "\x1b[1;31mERROR\x1b[0m no disk\n", "ERROR no disk")
	say(b, "coloured Zk3vQ9xL\x1b[32mm2Rt7Wb5\x1b[0m\n", "coloured [masked:API_TOKEN")

	say(b, "Proceed? \x1b[3", "Proceed?")
	say(b, "2m\nnext\n", "next")
	Equal(t, strings.Count(b.Log("s"), "Proceed?"), 1)

	say(b, "flushed Zk3vQ9xL", "flushed …")
	say(b, "m2Rt7Wb5 at last\n", "flushed [masked:API_TOKEN")

	say(b, "password=", "password=")
	say(b, "hunter2go\n", "password=[masked:")

	say(b, "formed ghp_R8x2Lq7Vn4Tz9Kc3Wm6Yb1", "formed …")
	say(b, "Hd5Fs0Ja8Pe2Gu\n", "formed [masked:")

	Lacks(t, b.Log("s"), "\x1b", `\u001b`)
	b.NowhereStored("Zk3vQ9xL", "m2Rt7Wb5", "hunter2go", "R8x2Lq7Vn4", "Hd5Fs0Ja8")
}

func say(b *Bench, text, shown string) {
	b.T.Helper()
	b.Call("s", "say", fmt.Sprintf(`{"text":"%x"}`, text))
	b.Logs("s", shown)
}

func TestSecretsThatSpanLinesOfStderrAreNotStored(t *testing.T) {
	b := Open(t).Add(WithEnv())
	random := rand.NewChaCha8([32]byte{})
	var hidden []string
	for i, layout := range []string{"%s\n", "%s\r\n", "  '%s\\n' +\n", "12:00:01 INFO %s\n"} {
		key := make([]byte, 48*5+7+i)
		_, _ = random.Read(key)
		lines := strings.Split(strings.TrimSpace(string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: key}))), "\n")
		hidden = append(hidden, lines[1:len(lines)-1]...)
		var text strings.Builder
		for _, line := range lines {
			fmt.Fprintf(&text, layout, line)
		}
		say(b, fmt.Sprintf("%safter key %d\n", &text, i), fmt.Sprint("after key ", i))
	}
	say(b, "{\n  \"name\": \"DB_PASSWORD\",\n  \"value\": \"Hunter2Pass9\"\n}\n", `"value": "[masked:DB_PASSWORD]"`)
	say(b, "{\n  name: 'API_TOKEN',\n  value: 'Tk7Hq2Lm9Xw4'\n}\n", `value: '[masked:API_TOKEN]'`)

	const commit = "3f786850e387550fdab836ed7e6dc881de23001b"
	say(b, "-----BEGIN PRIVATE KEY-----\nis what a key starts with\n"+strings.Repeat("ready\n", 8)+commit+"\n", commit)
	Contains(t, b.Log("s"), "is what a key starts with", "12:00:01 INFO [masked:private_key]")

	say(b, "-----BEGIN PRIVATE KEY-----\n"+hidden[0]+"\nlast words\n", "last words")
	Contains(t, FailureOf(t, b.Call("s", "exit", `{"code":1}`), wire.StageCall), "[masked:private_key]\nlast words")
	b.NowhereStored(append(hidden, "Hunter2Pass9", "Tk7Hq2Lm9Xw4")...)
}

func TestAnUnfinishedLineIsShownAndNotStored(t *testing.T) {
	b := Open(t).Add(WithEnv())
	say(b, "redis://:Hunter2", "redis://:Hunter2")
	b.NowhereStored("Hunter2")
	say(b, "@db.invalid\n", "@db.invalid")
	say(b, `{"value": "Hunter3Pass9", `, "Hunter3Pass9")
	say(b, `"name": "DB_PASSWORD"}`+"\n", `"name": "DB_PASSWORD"}`)
	say(b, "Proceed?", "Proceed?")
	say(b, "\nnext\n", "next")
	b.NowhereStored("Hunter2", "Hunter3")
	log := b.Restart().Log("s")
	Lacks(t, log, "Hunter", "has not ended")
	Equal(t, strings.Count(log, "Proceed?"), 1)
}

func TestALastLineLosesThePartOfASecretThatEndsIt(t *testing.T) {
	const token = "Zkavqgxlmbrtywbsnhcdfjpeuoia"
	for written, stored := range map[string]string{
		"using " + token[:26]:            "using …",
		"using " + token:                 "using [masked:API_TOKEN",
		"using redis://:Hunter2":         "using redis://:…",
		"using R8x2Lq7Vn4Tz9Kc3Wm6Y":     "using …",
		"using /srv/shop/settings2.json": "using /srv/shop/settings2.json",
	} {
		for _, exits := range []bool{false, true} {
			b := Open(t).Add(WithEnv("API_TOKEN", token))
			say(b, written, "using ")
			if exits {
				Contains(t, FailureOf(t, b.Call("s", "exit", `{"code":1,"bare":true}`), wire.StageCall), stored)
			}
			b = b.Restart()
			Contains(t, b.Log("s"), stored)
			b.NowhereStored(token[:8], "Hunter2", "R8x2Lq7")
		}
	}
}

func TestASecretLoggedBeforeItsAnswerIsMaskedAfterwards(t *testing.T) {
	for name, value := range map[string]string{"access_token": "Qx7Lm2Rt9Wb5Kc3Vn8Zp", "voucher": "gold-kite-28"} {
		b := Open(t).Add(WithEnv())
		Must(b.Marks.Set(t.Context(), b.Ref("s"), "issue", "voucher", store.Hidden))(t)
		file, answer := filepath.Join(t.TempDir(), "file"), filepath.Join(t.TempDir(), "answer")
		Check(t, os.WriteFile(file, []byte("issued "+value), 0o600))
		running := b.Start("s", "issue", wire.Object("file", wire.Quote(file), "answer", wire.Quote(answer)))
		b.Logs("s", "stderr issued "+value, "notice issued "+value)
		Check(t, os.WriteFile(answer, []byte(wire.Object(name, wire.Quote(value))), 0o600))
		Must(running.Wait())(t)
		Contains(t, b.Log("s"), "stderr issued [masked:"+name, "notice issued [masked:"+name)
		b.Restart().NowhereStored(value)
	}
}
