//go:build unix

package cli_test

import (
	"bufio"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"patchbay/backend/demo"
	"patchbay/backend/wire"
)

const everything = "../../frontend/node_modules/@modelcontextprotocol/server-everything/dist/index.js"

// against runs a script of testdata/each with $SERVER saved by these words of
// `patchbay add`, and with more variables as NAME=VALUE.
func against(t *testing.T, script string, add []string, variables ...string) {
	t.Helper()
	runScripts(t, testscript.Params{Files: []string{"testdata/each/" + script + ".txtar"}, Setup: func(env *testscript.Env) error {
		env.Vars = append(append(env.Vars, "SERVER=peer"), variables...)
		cmd := exec.CommandContext(t.Context(), "patchbay", append([]string{"add", "peer"}, add...)...)
		cmd.Env, cmd.Dir = env.Vars, env.WorkDir
		if output, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("%w: %s", err, output)
		}
		return nil
	}})
}

// serveNode starts a Node server for the length of the test, and returns the URL that it prints.
func serveNode(t *testing.T, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "node", args...)
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	address := regexp.MustCompile(`http://127\S+`)
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if url := address.FindString(lines.Text()); url != "" {
			go func() {
				for lines.Scan() { // or a full pipe would stall it
				}
			}()
			return url
		}
	}
	t.Fatalf("node %s printed no URL", args)
	return ""
}

func serve(t *testing.T, handler http.Handler) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestServerEverything(t *testing.T) {
	t.Parallel()
	page := serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "to be zipped") }))
	for _, transport := range []string{"stdio", "streamableHttp", "sse"} {
		t.Run(transport, func(t *testing.T) {
			t.Parallel()
			add := []string{"--root", ".", "--", "node", absolute(t, everything), transport}
			if transport != "stdio" {
				url := serveNode(t, "--require", "./testdata/loopback.cjs", everything, transport)
				// Its transport is left to the fallback.
				if transport == "sse" {
					url = strings.TrimSuffix(url, "mcp") + "sse"
				}
				add = []string{"--root", ".", url}
			}
			against(t, "everything", add, "PAGE="+page)
		})
	}
}

func TestServerOfOnly2026(t *testing.T) {
	t.Parallel()
	script := absolute(t, "testdata/modern.cjs")
	t.Run("stdio", func(t *testing.T) { against(t, "modern", []string{"--", "node", script}) })
	t.Run("http", func(t *testing.T) { against(t, "modern", []string{serveNode(t, script, "http")}) })
}

func TestDemoUnderEachPin(t *testing.T) {
	t.Parallel()
	targets := map[string]string{"stdio": "patchbay demo", "http": serve(t, demo.Handler())}
	for _, revision := range wire.Revisions {
		for transport, target := range targets {
			t.Run(revision+"/"+transport, func(t *testing.T) {
				t.Parallel()
				against(t, "demo", []string{"--protocol", revision, target}, "REVISION="+revision)
			})
		}
	}
}
