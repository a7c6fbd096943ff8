//go:build unix

package cli_test

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"patchbay/backend/demo"
)

func TestCheck(t *testing.T) {
	t.Parallel()
	url := serve(t, demo.Handler())
	runScripts(t, testscript.Params{Dir: "testdata/check", Setup: func(env *testscript.Env) error {
		env.Setenv("FAULTY", absolute(t, "testdata/faulty.cjs"))
		env.Setenv("CARELESS", absolute(t, "testdata/careless.cjs"))
		env.Setenv("FILESYSTEM", absolute(t, "../../frontend/node_modules/@modelcontextprotocol/server-filesystem/dist/index.js"))
		env.Setenv("URL", url)
		env.Setenv("ROWS", `.[] | "\(.level) \(.rule) \(.subject): \(.message)"`)
		return nil
	}})
}
