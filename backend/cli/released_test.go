//go:build unix

package cli_test

import (
	"archive/zip"
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// The store and the recording were written by the program of store format 2, whose masks had no tags.
func TestMasksOfFormat2(t *testing.T) {
	t.Parallel()
	runScripts(t, testscript.Params{Dir: "testdata/released", Setup: func(env *testscript.Env) error {
		env.Setenv("RECORDING", absolute(t, "testdata/released/recording1-masks.jsonl"))
		archive, err := zip.OpenReader("testdata/released/store2-masks.zip")
		if err != nil {
			return err
		}
		defer archive.Close()
		return os.CopyFS(env.Getenv("PATCHBAY_HOME"), archive)
	}})
}
