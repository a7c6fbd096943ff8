//go:build unix

package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	. "patchbay/backend/coretest"
)

var fence = regexp.MustCompile("(?ms)^```(\\w+)(?: title=\"(.*?)\")?\n(.*?)^```$")

// The tutorial is turned into a script: its edits are made, and each command must print what the page shows.
func TestTheTutorial(t *testing.T) {
	t.Parallel()
	var script, files strings.Builder
	page := Must(os.ReadFile("../../docs/tutorial.md"))(t)
	for i, block := range fence.FindAllStringSubmatch(string(page), -1) {
		language, path, text := block[1], block[2], block[3]
		switch language {
		case "console":
			script.WriteString(commandsOf(text))
		case "diff":
			fmt.Fprintf(&script, "exec node $WORK/edit.cjs %s $WORK/block%d\n", path, i)
		default:
			fmt.Fprintf(&script, "cp $WORK/block%d %s\n", i, path)
		}
		fmt.Fprintf(&files, "-- block%d --\n%s", i, text)
	}
	Contains(t, script.String(), "--junit")

	dir := t.TempDir()
	archive := "cd notes\n" + script.String() + files.String() + "-- edit.cjs --\n" + applyDiff
	Check(t, os.WriteFile(filepath.Join(dir, "tutorial.txtar"), []byte(archive), 0o600))
	runScripts(t, testscript.Params{Dir: dir, Setup: func(env *testscript.Env) error {
		return os.CopyFS(filepath.Join(env.WorkDir, "notes"), os.DirFS("../../examples/notes"))
	}})
}

// commandsOf returns the script for a console block. A command that shows a failure must exit with 1.
func commandsOf(block string) (script string) {
	for _, entry := range strings.Split("\n"+block, "\n$ ")[1:] {
		command, shown, _ := strings.Cut(entry, "\n")
		code := 0
		if strings.Contains(shown, "Failed:") || strings.Contains(shown, "FAIL") {
			code = 1
		}
		pattern := strings.NewReplacer("…", "(?s:.*)", "\n", `\n`, "'", "''").Replace(regexp.QuoteMeta(strings.TrimSpace(shown)))
		script += fmt.Sprintf("exits %d sh -c '%s 2>&1'\nstdout '\\A%s\\n?\\z'\n", code, command, pattern)
	}
	return script
}

const applyDiff = `const fs = require("node:fs");
const [path, diff] = process.argv.slice(2);
const side = (other) => fs.readFileSync(diff, "utf8").split("\n").filter((line) => line[0] !== other).map((line) => line.slice(1)).join("\n");
const text = fs.readFileSync(path, "utf8");
if (!text.includes(side("+"))) throw Error(path + " lacks " + side("+"));
fs.writeFileSync(path, text.replace(side("+"), () => side("-")));
`
