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

// leastChecks has, by revision and scenario, how many checks must succeed. The
// suite passes a client that does nothing, where no check is then made.
var leastChecks = map[string]map[string]int{
	wire.Revision20251125: {
		"initialize":                          1,
		"tools_call":                          2,
		"elicitation-sep1034-client-defaults": 5,
		"sse-retry":                           3,
		"json-schema-2020-12-preservation":    9,
	},
	wire.Revision20260728: {
		"tools_call":                       2,
		"request-metadata":                 8,
		"sep-2322-client-request-state":    5,
		"http-standard-headers":            9,
		"http-custom-headers":              18,
		"http-invalid-tool-headers":        12,
		"json-schema-ref-no-deref":         1,
		"json-schema-2020-12-preservation": 9,
	},
}

func TestScenarios(t *testing.T) {
	driver := filepath.Join(t.TempDir(), "driver.exe")
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-o", driver, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for revision, scenarios := range leastChecks {
		for scenario, least := range scenarios {
			t.Run(revision+"/"+scenario, func(t *testing.T) {
				passed := runScenario(t, driver, revision, scenario)
				if t.Logf("%d checks passed", passed); passed < least {
					t.Errorf("want at least %d", least)
				}
			})
		}
	}
}

func runScenario(t *testing.T, driver, revision, scenario string) (passed int) {
	t.Helper()
	results := t.TempDir()
	output, err := exec.CommandContext(t.Context(), "node", "--require", "./testdata/loopback.cjs", suite+"/dist/index.js", "client",
		"--command", driver, "--scenario", scenario, "--spec-version", revision, "--output-dir", results).CombinedOutput()
	if err != nil {
		t.Errorf("%v\n%s", err, output)
	}
	reports, _ := filepath.Glob(filepath.Join(results, scenario+"*", "checks.json"))
	if len(reports) != 1 {
		t.Fatalf("the suite wrote %d reports:\n%s", len(reports), output)
	}
	for _, check := range gjson.Parse(read(t, reports[0])).Array() {
		switch check.Get("status").Str {
		case "SUCCESS":
			passed++
		case "FAILURE", "WARNING":
			t.Errorf("%s", check.Raw)
		}
	}
	return passed
}

func TestEveryRequiredScenarioIsHeld(t *testing.T) {
	clientList := regexp.MustCompile(`(?ms)^client:$(.*?)^\w`)
	item := regexp.MustCompile(`(?m)^  - (\S+)`)
	for revision, scenarios := range leastChecks {
		required := item.FindAllStringSubmatch(clientList.FindString(read(t, suite+"/requirements/"+revision+".yaml")), -1)
		if len(required) == 0 {
			t.Errorf("found no requirements for %s", revision)
		}
		for _, match := range required {
			if name := match[1]; scenarios[name] == 0 && !strings.HasPrefix(name, "auth/") {
				t.Errorf("%s requires %s, which leastChecks lacks", revision, name)
			}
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
