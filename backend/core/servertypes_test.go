package core_test

import (
	"os"
	"path/filepath"
	"testing"

	"patchbay/backend/codegen"
	"patchbay/backend/mcptest"
	"patchbay/backend/registry"
)

func TestSavingASecondServersTypesKeepsTheFirsts(t *testing.T) {
	b := open(t)
	folder := t.TempDir()
	for _, server := range []string{"shop", "mail"} {
		b.add(stdio(server, mcptest.Options{}))
		must(b.Pool.List(t.Context(), b.ref(server), registry.Tool))(t)
		check(t, b.Generate.Write(folder, must(b.Generate.ForServer(t.Context(), b.ref(server), folder))(t)))
	}
	contains(t, string(must(os.ReadFile(filepath.Join(folder, codegen.TypesFile)))(t)), "  shop: {\n    ", "  mail: {\n    ")
	contains(t, string(must(os.ReadFile(filepath.Join(folder, codegen.BindFile)))(t)), "  shop: [\n    ", "  mail: [\n    ")
}
