package history_test

import (
	"os/exec"
	"strings"
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
	"patchbay/backend/wire"
)

func TestRawTextIsNeverCopiedAsTheNameOfAFile(t *testing.T) {
	command := Open(t).History.Command(pool.Request{Server: "s", Method: pool.RawMethod, Arguments: "@notes"})
	Contains(t, command, "@notes", "| patchbay send --raw -- s -")
}

func TestACopiedCommandIsSafeToPasteAndKeepsItsWords(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip(err)
	}
	b := Open(t)
	for _, name := range []string{"a'; echo ran #", "$(echo ran)`echo ran`", `\'"\`, "*", "~", "a\necho ran\n", "\x15echo ran\r", "\x1b[201~\x03\t", "a\u202eb\u009b", "--help"} {
		command := b.History.Command(pool.Request{Server: "s", Method: wire.CallTool, Name: name})
		Equal(t, wire.Escape(command, "\n"), command)
		words := Must(exec.CommandContext(t.Context(), "sh", "-c", `patchbay() { printf '<%s>' "$@"; }; `+command).Output())(t)
		Equal(t, strings.Replace(string(words), "<-->", "", 1), "<call><s><"+name+">")
	}
}

func TestACopiedCommandHasNoSecretEvenBeforeItIsSent(t *testing.T) {
	b := Open(t, Unlocked(t)).Add(Stdio("s", mcptest.Options{Tools: []string{`{"name":"login","inputSchema":{"properties":{"code":{"format":"password"}}}}`}}))
	keyed := WithEnv("API_KEY", "its-own-key-77")
	keyed.Name = "keyed"
	b.Add(keyed).Call("s", "echo", "")
	b = b.Restart()
	command := b.History.Command(pool.Request{Server: "s", Method: wire.CallTool, Name: "login", Arguments: `{"code":"fern","password":"moss","note":"its-own-key-77","user":"ann"}`})
	Lacks(t, command, "fern", "moss", "its-own-key-77")
	Contains(t, command, `"user":"ann"`)
}
