//go:build linux

// Package build_test runs the build's scripts on small stand-ins for the source and the programs.
package build_test

import (
	"os"
	"path/filepath"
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
