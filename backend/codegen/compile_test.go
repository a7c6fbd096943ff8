//go:build unix

package codegen_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"patchbay/backend/codegen"
	"patchbay/backend/wire"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	check(t, err)
	return string(text)
}

// project is a folder that sees the frontend's packages.
func project(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	modules, err := filepath.Abs("../../frontend/node_modules")
	check(t, err)
	check(t, os.Symlink(modules, filepath.Join(dir, "node_modules")))
	check(t, os.WriteFile(filepath.Join(dir, "package.json"), []byte(`{"type":"module"}`), 0o600))
	return dir
}

func node(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "node", args...)
	cmd.Dir = dir
	var complaints strings.Builder
	cmd.Stderr = &complaints
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("node %s: %v\n%s%s", args, err, output, &complaints)
	}
	return string(output)
}

// compile checks a program against the generated files, and writes main.js.
func compile(t *testing.T, dir, program string, namespaces ...codegen.Namespace) {
	t.Helper()
	for _, file := range append(generate(namespaces...), codegen.File{Name: "main.ts", Text: program}) {
		check(t, os.WriteFile(filepath.Join(dir, file.Name), []byte(file.Text), 0o600))
	}
	node(t, dir, "node_modules/typescript/bin/tsc", "--strict", "--module", "nodenext", "--target", "es2022", "--types", "node", "main.ts")
}

func TestRightArgumentsCompileAndWrongOnesDoNot(t *testing.T) {
	t.Parallel()
	cases := read(t, "../schema/testdata/forms.json")
	forms := namespace("forms", cases)
	program := read(t, "testdata/wrong.ts")
	for _, function := range forms.Functions {
		if function.Name == "raw-mode-sends-invalid" {
			program += "// @ts-expect-error\n"
		}
		program += fmt.Sprintf("tools.forms.%s(%s);\n", function.Method, wire.OneLine(gjson.Get(function.Raw, "sent").Str))
	}
	compile(t, project(t), program, forms, namespace("fs", readTextFile), namespace("farm", references))
}

// hostile has, for each way out of a comment or a literal, a tool with it in every field.
func hostile() (tools, names []string) {
	const template = `{"name":@,"title":@,"description":@,"inputSchema":#,"outputSchema":#}`
	const shape = `{"type":"object","title":@,"description":@,"$defs":{@:{"$anchor":"self","properties":{@:{"$ref":"#self"}}}},
		"properties":{@:{"enum":[@,1e999,-0],"description":@,"default":@},"a":{"const":@},"b":{"type":@,"format":@},"c":{"$ref":@},"d":{"$ref":"#self"}}}`
	for _, way := range []string{"*/", "**//", "*\u200b/", `"`, `\"`, `\`, "'", "`${", "\n", "\r", "\u2028", "\u2029", "\x00", "\u202e", "};", "\nTABLE\n", "\n// @ts-nocheck\n"} {
		names = append(names, way+" escaped(); /*")
	}
	names = append(names, "__proto__", "constructor", "then", "new", "get", "readonly", "9", "日本語", "😀", "\u0301", "Tools", "Promise")
	for _, name := range names {
		tools = append(tools, strings.ReplaceAll(strings.ReplaceAll(template, "#", shape), "@", wire.Quote(name)))
	}
	return tools, names
}

func TestNoTextOfAServerBecomesCode(t *testing.T) {
	t.Parallel()
	tools, names := hostile()
	dir := project(t)
	// Text that got out would not compile: nothing declares escaped.
	compile(t, dir, read(t, "testdata/callall.ts"), namespace("evil", wire.Array(tools)), namespace("empty", "[]"))
	called := map[string]bool{}
	for _, name := range gjson.Parse(node(t, dir, "main.js")).Array() {
		called[name.Str] = true
	}
	for _, name := range names {
		if !called[name] {
			t.Errorf("no method calls %q", name)
		}
	}
	for _, name := range []string{codegen.TypesFile, codegen.BindFile} {
		if text := read(t, filepath.Join(dir, name)); strings.ContainsAny(text, "\x00\r\u202e\u200b\u2028\u2029") {
			t.Errorf("%s has a character that an editor hides", name)
		}
	}
}

func TestAProgramCallsTheFilesystemServer(t *testing.T) {
	t.Parallel()
	dir := project(t)
	for _, name := range []string{"connect.ts", "list.ts"} {
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(read(t, "testdata/"+name)), 0o600))
	}
	compile(t, dir, read(t, "testdata/filesystem.ts"), namespace("fs", node(t, dir, "--import", "tsx", "list.ts")))
	has(t, node(t, dir, "main.js"), "read: first\n", "refused: read_text_file")
}
