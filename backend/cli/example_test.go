//go:build unix

package cli_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// Each script in testdata/project starts beside a fresh copy of the example project, in the folder clone.
func TestProjects(t *testing.T) {
	t.Parallel()
	runScripts(t, testscript.Params{Dir: "testdata/project", Setup: func(env *testscript.Env) error {
		return os.CopyFS(filepath.Join(env.WorkDir, "clone"), os.DirFS("../../examples/tracker"))
	}})
}
