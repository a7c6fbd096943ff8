// Package coretest opens a whole core for the tests of any of its parts, with
// servers from mcptest. A test imports it with a dot, from an external _test
// package whose TestMain calls Main.
package coretest

import (
	"os"
	"testing"

	"go.uber.org/goleak"

	"patchbay/backend/mcptest"
)

// Main is a package's TestMain. It serves if this process was started as a server.
// Else it runs the tests without the user's keyring, shell and passphrase, and fails if they leave a goroutine.
func Main(m *testing.M) {
	mcptest.Main()
	for name, value := range map[string]string{"DBUS_SESSION_BUS_ADDRESS": "disabled:", "SHELL": "", "PATCHBAY_PASSPHRASE": ""} {
		_ = os.Setenv(name, value)
	}
	goleak.VerifyTestMain(m)
}
