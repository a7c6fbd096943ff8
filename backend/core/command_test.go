package core_test

import (
	"testing"

	"patchbay/backend/core"
)

func TestRawTextIsNeverCopiedAsTheNameOfAFile(t *testing.T) {
	command := open(t).Command(core.CallRequest{Server: "s", Method: core.RawMethod, Arguments: "@notes"})
	contains(t, command, "@notes", "| patchbay send --raw -- s -")
}
