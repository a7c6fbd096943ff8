package registry_test

import (
	"flag"
	"maps"
	"testing"

	"pgregory.net/rapid"

	"patchbay/backend/registry"
)

func init() { _ = flag.Set("rapid.seed", "1") }

func named(names []string, given registry.Methods) ([]registry.Function, registry.Methods) {
	var definitions []*registry.Definition
	for _, name := range names {
		definitions = append(definitions, &registry.Definition{Name: name})
	}
	return registry.Name("ns", definitions, given)
}

func TestIdentifiers(t *testing.T) {
	for name, want := range map[string]string{
		"read_text_file": "readTextFile", "read-text-file": "readTextFile", "READ_TEXT_FILE": "readTextFile", "API-get-user": "apiGetUser",
		"2fa": "_2fa", "delete": "delete_", "then": "then_", "__proto__": "proto", "читать файл": "читатьФайл", "😀": "tool",
	} {
		if got := registry.Identifier(name); got != want {
			t.Errorf("%s gave %s, not %s", name, got, want)
		}
	}
}

func TestANewcomerTakesTheSuffixAndARetiredNameStaysRetired(t *testing.T) {
	_, methods := named([]string{"get_issue", "get-issue", "get_issue2"}, nil)
	functions, methods := named([]string{"getIssue", "get_issue"}, methods)
	want := registry.Methods{"getIssue": "get-issue", "getIssue2": "get_issue2", "getIssue3": "get_issue", "getIssue4": "getIssue"}
	if !maps.Equal(methods, want) || len(functions) != 2 {
		t.Fatal(methods)
	}
}

func TestAnyNamesGiveValidUniqueReversibleMethods(t *testing.T) {
	name := rapid.OneOf(rapid.String(), rapid.StringOfN(rapid.RuneFrom([]rune("aA_2")), 0, 3, -1), rapid.SampledFrom([]string{"new", "__proto__", "toString"}))
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.SliceOf(name).Draw(t, "names")
		functions, methods := named(names, nil)
		_, shuffled := named(rapid.Permutation(names).Draw(t, "order"), nil)
		_, again := named(names, methods)
		if len(functions) != len(names) || len(methods) != len(names) || !maps.Equal(methods, shuffled) || !maps.Equal(methods, again) {
			t.Fatal(methods, shuffled, again)
		}
		for _, function := range functions {
			if !registry.ValidMethod(function.Method) || methods[function.Method] != function.Name {
				t.Fatalf("%q became %q", function.Name, function.Method)
			}
		}
	})
}
