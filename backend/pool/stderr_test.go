package pool_test

import (
	"fmt"
	"strings"
	"testing"

	. "patchbay/backend/coretest"
)

func TestStderrIsShownPlainAndWithoutALineBreak(t *testing.T) {
	const token = "Zk3vQ9xLm2Rt7Wb5"
	b := Open(t).Add(WithEnv("API_TOKEN", token))
	say := func(text, shown string) {
		t.Helper()
		b.Call("s", "say", fmt.Sprintf(`{"text":"%x"}`, text))
		b.Logs("s", shown)
	}
	say("\x1b[1;31mERROR\x1b[0m no disk\n", "ERROR no disk")
	say("coloured Zk3vQ9xL\x1b[32mm2Rt7Wb5\x1b[0m\n", "coloured [masked:API_TOKEN")

	say("Proceed? \x1b[3", "Proceed?")
	say("2m\nnext\n", "next")
	Equal(t, strings.Count(b.Log("s"), "Proceed?"), 1)

	say("flushed Zk3vQ9xL", "flushed …")
	say("m2Rt7Wb5 at last\n", "flushed [masked:API_TOKEN")

	say("password=", "password=")
	say("hunter2go\n", "password=[masked:")

	say("formed ghp_R8x2Lq7Vn4Tz9Kc3Wm6Yb1", "formed …")
	say("Hd5Fs0Ja8Pe2Gu\n", "formed [masked:")

	Lacks(t, b.Log("s"), "\x1b", `\u001b`)
	b.NowhereStored("Zk3vQ9xL", "m2Rt7Wb5", "hunter2go", "R8x2Lq7Vn4", "Hd5Fs0Ja8")
}
