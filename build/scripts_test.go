//go:build linux

// Package build_test runs the build's scripts on small stand-ins for the source and the programs.
package build_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestScripts(t *testing.T) {
	t.Parallel()
	source, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{Dir: "testdata", RequireExplicitExec: true, Setup: func(env *testscript.Env) error {
		env.Setenv("SOURCE", source)
		env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
		env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
		return os.Mkdir(env.Getenv("HOME"), 0o700)
	}})
}

func TestTheNoticesHaveEachDependencysOwnText(t *testing.T) {
	t.Parallel()
	notices := func(program string) string {
		text, err := exec.CommandContext(t.Context(), "./notices.sh", program).Output()
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	cli, window := notices("cli"), notices("window")
	for text, isInCLI := range map[string]bool{
		"The Go Authors":                      true,
		"github.com/spf13/cobra@":             true,
		"--- NOTICE":                          true,
		"github.com/danieljoos/wincred@":      true, // for Windows alone
		"github.com/wailsapp/wails/v2@":       false,
		"SIL OPEN FONT LICENSE":               false,
		"Meta Platforms, Inc. and affiliates": false,
	} {
		if !strings.Contains(window, text) || strings.Contains(cli, text) != isInCLI {
			t.Errorf("%q is in the window's notices: %t, and the command line's: %t", text, strings.Contains(window, text), strings.Contains(cli, text))
		}
	}
}
