//go:build unix

package cli_test

import (
	"encoding/xml"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestHostileText(t *testing.T) {
	t.Parallel()
	trap := httptest.NewUnstartedServer(http.NotFoundHandler())
	trap.Config.ConnState = func(net.Conn, http.ConnState) { t.Error("an address in the server's text was visited") }
	trap.Start()
	t.Cleanup(trap.Close)
	runScripts(t, testscript.Params{Dir: "testdata/hostile", Setup: func(env *testscript.Env) error {
		env.Setenv("HOSTILE", absolute(t, "../../frontend/e2e/servers/hostile.mjs"))
		env.Setenv("TRAP", trap.URL)
		env.Defer(func() {
			var report struct {
				Failures []string `xml:"testsuite>testcase>failure"`
			}
			text, _ := os.ReadFile(env.WorkDir + "/report.xml")
			if err := xml.Unmarshal(text, &report); err != nil || len(report.Failures) != 1 {
				t.Errorf("the report has %d failures: %v", len(report.Failures), err)
			}
		})
		return nil
	}})
}
