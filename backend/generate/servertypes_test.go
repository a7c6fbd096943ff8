package generate_test

import (
	"os"
	"path/filepath"
	"testing"

	"patchbay/backend/codegen"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/registry"
)

func TestSavingASecondServersTypesKeepsTheFirsts(t *testing.T) {
	b := Open(t)
	folder := t.TempDir()
	for _, server := range []string{"shop", "mail"} {
		b.Add(Stdio(server, mcptest.Options{}))
		Must(b.Pool.List(t.Context(), b.Ref(server), registry.Tool))(t)
		Check(t, b.Generate.Write(folder, Must(b.Generate.ForServer(t.Context(), b.Ref(server), folder))(t)))
	}
	Contains(t, string(Must(os.ReadFile(filepath.Join(folder, codegen.TypesFile)))(t)), "  shop: {\n    ", "  mail: {\n    ")
	Contains(t, string(Must(os.ReadFile(filepath.Join(folder, codegen.BindFile)))(t)), "  shop: [\n    ", "  mail: [\n    ")
}
