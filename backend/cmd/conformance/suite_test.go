//go:build conformance

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

const suite = "../../../frontend/node_modules/@modelcontextprotocol/conformance"

func TestScenarios(t *testing.T) {
	driver := filepath.Join(t.TempDir(), "driver.exe")
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-o", driver, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for revision, scenarios := range leastChecks {
		for scenario, least := range scenarios {
			t.Run(revision+"/"+scenario, func(t *testing.T) {
				// The others stay apart, since sse-retry measures time.
				if isAuth(scenario) {
					t.Parallel()
				}
				passed := runScenario(t, driver, revision, scenario)
				if t.Logf("%d checks passed", passed); passed < least {
					t.Errorf("want at least %d", least)
				}
			})
		}
	}
}

func isAuth(scenario string) bool { return strings.HasPrefix(scenario, "auth/") }

func runSuite(t *testing.T, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(t.Context(), "node", append([]string{"--require", "./testdata/loopback.cjs", suite + "/dist/index.js"}, args...)...)
	cmd.Env = append(os.Environ(), "DBUS_SESSION_BUS_ADDRESS=disabled:") // or each run would leave a key in the keyring
	return cmd.CombinedOutput()
}

func runScenario(t *testing.T, driver, revision, scenario string) (passed int) {
	t.Helper()
	results := t.TempDir()
	// The extensions belong to no revision, hence --force.
	output, err := runSuite(t, "client", "--command", driver, "--scenario", scenario, "--spec-version", revision, "--force", "--output-dir", results)
	if err != nil {
		t.Errorf("%v\n%s", err, output)
	}
	reports, _ := filepath.Glob(filepath.Join(results, scenario+"*", "checks.json"))
	if len(reports) != 1 {
		t.Fatalf("the suite wrote %d reports:\n%s", len(reports), output)
	}
	seen := map[string]bool{}
	for _, check := range gjson.Parse(read(t, reports[0])).Array() {
		switch check.Get("status").Str {
		case "SUCCESS":
			if id := check.Get("id").Str; !seen[id] {
				passed++
				seen[id] = isAuth(scenario)
			}
		case "FAILURE", "WARNING":
			t.Errorf("%s", check.Raw)
		}
	}
	return passed
}

func TestEveryRequiredScenarioIsHeld(t *testing.T) {
	clientList := regexp.MustCompile(`(?ms)^client:$(.*?)^\w`)
	item := regexp.MustCompile(`(?m)^  - (\S+)`)
	for revision, count := range map[string]int{wire.Revision20251125: 18, wire.Revision20260728: 32} {
		required := item.FindAllStringSubmatch(clientList.FindString(read(t, suite+"/requirements/"+revision+".yaml")), -1)
		if len(required) != count {
			t.Errorf("found %d requirements for %s, want %d", len(required), revision, count)
		}
		for _, match := range required {
			if name := match[1]; leastChecks[revision][name] == 0 {
				t.Errorf("%s requires %s, which leastChecks lacks", revision, name)
			}
		}
	}
}

func TestEveryAuthScenarioIsHeld(t *testing.T) {
	listed, err := runSuite(t, "list", "--client")
	names := regexp.MustCompile(`auth/[\w-]+`).FindAllString(string(listed), -1)
	if err != nil || len(names) == 0 {
		t.Fatalf("%v\n%s", err, listed)
	}
	for _, name := range names {
		held := false
		for _, scenarios := range leastChecks {
			held = held || scenarios[name] > 0
		}
		if !held {
			t.Errorf("leastChecks lacks %s", name)
		}
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
