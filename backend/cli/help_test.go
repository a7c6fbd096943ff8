package cli

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"patchbay/backend/xslices"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"
	"mvdan.cc/sh/v3/syntax"
)

func newTestRoot(t *testing.T) *cobra.Command {
	t.Helper()
	return newRootCommand(&app{out: newOutput(t.Context(), os.Stdout)})
}

func TestEveryCommandHasAnExampleThatParses(t *testing.T) {
	t.Parallel()
	for pending := []*cobra.Command{newTestRoot(t)}; len(pending) > 0; pending = pending[1:] {
		command := pending[0]
		if command.Name() == "completion" {
			continue // Cobra documents its shells
		}
		if command.IsAdditionalHelpTopicCommand() {
			continue // topics.txtar runs their examples
		}
		pending = append(pending, command.Commands()...)
		shown := !command.HasParent()
		for _, args := range invocations(t, command.Example) {
			found, rest, err := newTestRoot(t).Find(args)
			if err == nil {
				err = found.ParseFlags(rest)
			}
			if err == nil {
				err = found.ValidateArgs(found.Flags().Args())
			}
			if err != nil {
				t.Errorf("%s, example %q: %v", command.CommandPath(), args, err)
			}
			shown = shown || found.CommandPath() == command.CommandPath()
		}
		if !shown {
			t.Errorf("%s has no example of itself", command.CommandPath())
		}
	}
}

// invocations returns the arguments, as written, of each patchbay command in a script.
func invocations(t *testing.T, script string) (all [][]string) {
	t.Helper()
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		t.Fatalf("%s: %v", script, err)
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		if call, ok := node.(*syntax.CallExpr); ok {
			words := xslices.Map(call.Args, func(word *syntax.Word) string {
				return strings.Trim(script[word.Pos().Offset():word.End().Offset()], `'"`)
			})
			if slices.Index(words, "patchbay") == 0 {
				all = append(all, words[1:])
			}
		}
		return true
	})
	return all
}

func TestTopicsNameEveryKeyOfTheirSchema(t *testing.T) {
	t.Parallel()
	for topic, file := range map[string]string{"flows": "flow", "project": "project"} {
		command, _, err := newTestRoot(t).Find([]string{topic})
		if err != nil {
			t.Fatal(err)
		}
		published, err := os.ReadFile("../../docs/" + file + ".schema.json")
		if err != nil {
			t.Fatal(err)
		}
		var keys []gjson.Result
		for _, properties := range gjson.GetBytes(published, "@dig:properties").Array() {
			keys = append(keys, properties.Get("@keys").Array()...)
		}
		if len(keys) == 0 {
			t.Errorf("%s has no keys", file)
		}
		for _, key := range keys {
			if !regexp.MustCompile(`\b` + key.Str + `\b`).MatchString(command.Long) {
				t.Errorf("help %s does not mention %s", topic, key.Str)
			}
		}
	}
}
