//go:build interop

// Package interop_test runs Patchbay's core against servers on other people's SDKs. `make interop` installs them first.
package interop_test

import (
	"flag"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/wire"
)

var languages = flag.String("languages", "", "those whose servers are installed, with spaces between")

func TestMain(m *testing.M) { Main(m) }

// sdk is a server that has the suite's tools. It serves stdio or, given the argument "http", prints its address.
type sdk struct {
	name, language string
	command        []string
	// The first is what Patchbay must arrive at unaided. The others are pinned.
	revisions []string
	// unspoken are the revisions that it refuses over HTTP.
	unspoken []string
	// cannot says why an expectation is not held against it, by the expectation's name.
	cannot map[string]string
	// forms has the forms that its schemas rightly make different, by tool.
	forms map[string]string
	// findings are the rules by which check rightly faults its schemas, beyond commonFinding.
	findings []string
}

var (
	bothEras = []string{wire.Revision20260728, wire.Revision20251125}
	python   = installed("python/bin/python")
	// Pydantic and schemars write a tuple with prefixItems alone.
	bareTuple = []string{"array-without-items"}
)

var sdks = []sdk{
	{name: "python", language: "python", command: []string{python, source("python/sdk_server.py")}, revisions: bothEras, findings: bareTuple},
	{name: "fastmcp", language: "python", command: []string{python, source("python/fastmcp_server.py")}, revisions: bothEras, findings: bareTuple},
	{name: "typescript", language: "typescript", command: []string{"node", installed("typescript/server.mjs")}, revisions: bothEras},
	{
		name: "go", language: "go", command: []string{installed("go/server")}, revisions: bothEras,
		cannot: map[string]string{"union": "its generator has no unions", "recursion": "its generator refuses a recursive type"},
		// A nil slice is null.
		forms: map[string]string{"order": strings.Replace(orderForm, "[string]", "[string]|null", 1)},
	},
	{name: "rust", language: "rust", command: []string{installed("rust/debug/interop")}, revisions: bothEras, findings: bareTuple},
	// The Java SDK has an API for each era, and a server speaks only that of its own.
	{
		name: "java", language: "java", command: java("Modern"), revisions: []string{wire.Revision20260728},
		unspoken: []string{wire.Revision20241105, wire.Revision20250326, wire.Revision20250618, wire.Revision20251125},
	},
	{
		name: "java-classic", language: "java", command: java("Classic"), revisions: []string{wire.Revision20251125},
		unspoken: []string{wire.Revision20241105, wire.Revision20260728},
		cannot:   map[string]string{"cancellation": "this API does nothing on notifications/cancelled"},
	},
}

func java(class string) []string {
	classes := installed("java")
	return []string{"java", "-classpath", classes + string(filepath.ListSeparator) + filepath.Join(classes, "*"), class}
}

func source(path string) string {
	absolute, _ := filepath.Abs(path)
	return absolute
}

func installed(path string) string { return source("../build/bin/.interop/" + path) }

// needs runs a test beside the others, unless its language was left out.
func needs(t *testing.T, language string) {
	if !slices.Contains(strings.Fields(*languages), language) {
		t.Skipf("%s was not asked for", language)
	}
	t.Parallel()
}
