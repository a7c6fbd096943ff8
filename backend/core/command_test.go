package core_test

import (
	"os/exec"
	"strings"
	"testing"

	"patchbay/backend/pool"
	"patchbay/backend/wire"
)

func TestRawTextIsNeverCopiedAsTheNameOfAFile(t *testing.T) {
	command := open(t).History.Command(pool.Request{Server: "s", Method: pool.RawMethod, Arguments: "@notes"})
	contains(t, command, "@notes", "| patchbay send --raw -- s -")
}

func TestACopiedCommandIsSafeToPasteAndKeepsItsWords(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip(err)
	}
	b := open(t)
	for _, name := range []string{"a'; echo ran #", "$(echo ran)`echo ran`", `\'"\`, "*", "~", "a\necho ran\n", "\x15echo ran\r", "\x1b[201~\x03\t", "a\u202eb\u009b", "--help"} {
		command := b.History.Command(pool.Request{Server: "s", Method: wire.CallTool, Name: name})
		equal(t, wire.Escape(command, "\n"), command)
		words := must(exec.CommandContext(t.Context(), "sh", "-c", `patchbay() { printf '<%s>' "$@"; }; `+command).Output())(t)
		equal(t, strings.Replace(string(words), "<-->", "", 1), "<call><s><"+name+">")
	}
}
