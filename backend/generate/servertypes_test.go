package generate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"patchbay/backend/codegen"
	. "patchbay/backend/coretest"
	"patchbay/backend/generate"
	"patchbay/backend/mcptest"
	"patchbay/backend/registry"
)

func TestSavingASecondServersTypesKeepsTheFirsts(t *testing.T) {
	b := Open(t)
	folder := t.TempDir()
	for _, server := range []string{"shop", "mail"} {
		b.Add(Stdio(server, mcptest.Options{}))
		Must(b.Pool.List(t.Context(), b.Ref(server), registry.Tool))(t)
		Check(t, b.Generate.WriteServer(t.Context(), b.Ref(server), folder))
	}
	Contains(t, string(Must(os.ReadFile(filepath.Join(folder, codegen.TypesFile)))(t)), "  shop: {\n    ", "  mail: {\n    ")
	Contains(t, string(Must(os.ReadFile(filepath.Join(folder, codegen.BindFile)))(t)), "  shop: [\n    ", "  mail: [\n    ")
}

func TestSavingTypesSparesThoseOfAConfigsServerOfThatName(t *testing.T) {
	b := Open(t)
	folder := t.TempDir()
	tools := registry.ParseJSON(registry.Tool, `[{"name":"theirs","inputSchema":{"type":"object"}}]`)
	theirs := generate.Origin{Tools: tools, Server: "shop", Operand: "shop", File: filepath.Join(folder, ".mcp.json")}
	Must(b.Generate.Write(generate.Generation{Origins: []generate.Origin{theirs}, Folder: folder}))(t)
	b.Add(Stdio("shop", mcptest.Options{}))
	Must(b.Pool.List(t.Context(), b.Ref("shop"), registry.Tool))(t)
	Contains(t, fmt.Sprint(b.Generate.WriteServer(t.Context(), b.Ref("shop"), folder)), "came from shop --config .mcp.json")
	Contains(t, string(Must(os.ReadFile(filepath.Join(folder, codegen.TypesFile)))(t)), "theirs(")
}
