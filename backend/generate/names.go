package generate

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/textfile"
)

// namesFile, beside the generated code, holds the method names given so far.
const namesFile = "names.json"

func readNames(folder string) (map[string]registry.Methods, error) {
	given := map[string]registry.Methods{}
	if folder == "" {
		return given, nil
	}
	file := filepath.Join(folder, namesFile)
	text, err := textfile.Read(file)
	if errors.Is(err, fs.ErrNotExist) {
		return given, nil
	}
	if err == nil {
		text, err = textfile.JSON(text)
	}
	if err == nil {
		err = json.Unmarshal([]byte(text), &given)
	}
	if err != nil || given == nil {
		return nil, reject.Invalid("%s holds the names already given, and cannot be read: %w", file, cmp.Or(err, fs.ErrInvalid))
	}
	return given, nil
}

func (g *Generator) givenMethods(namespace string) (methods registry.Methods) {
	if saved, err := g.data.Store.Setting("methods/" + namespace); err == nil {
		_ = json.Unmarshal([]byte(saved), &methods) // none were given
	}
	return methods
}

func (g *Generator) functions(ref servers.Ref, tools *registry.List) []registry.Function {
	namespace := registry.Identifier(ref.ShortName())
	functions, _ := registry.Name(namespace, tools.Definitions, g.givenMethods(namespace))
	return functions
}

// SelectTools returns the tools that match any of the globs, or all for none,
// in the server's order, and the full name of each.
func (g *Generator) SelectTools(ref servers.Ref, tools *registry.List, globs []string) (*registry.List, map[*registry.Definition]string, error) {
	functions, err := only(g.functions(ref, tools), globs)
	if err == nil && len(functions) == 0 && len(globs) > 0 {
		err = noneMatches(globs)
	}
	fullNames := make(map[*registry.Definition]string, len(functions))
	for _, function := range functions {
		fullNames[function.Definition] = function.FullName()
	}
	selected := slices.DeleteFunc(slices.Clone(tools.Definitions), func(tool *registry.Definition) bool { return fullNames[tool] == "" })
	return &registry.List{Kind: registry.Tool, Definitions: selected}, fullNames, err
}

// OwnName returns the server's name for a tool that may be given by its method
// or its full name. The server's own names come first.
func (g *Generator) OwnName(ref servers.Ref, tools *registry.List, name string) string {
	if tools == nil || tools.Find(name) != nil {
		return name
	}
	namespace, method, full := strings.Cut(name, ".")
	if !full {
		namespace, method = registry.Identifier(ref.ShortName()), name
	}
	given := g.givenMethods(namespace)
	if given == nil && namespace != registry.Identifier(ref.ShortName()) {
		return name
	}
	_, methods := registry.Name(namespace, tools.Definitions, given)
	return cmp.Or(methods[method], name)
}

// CodeName returns what generated code calls a tool: <namespace>.<method>.
func (g *Generator) CodeName(ref servers.Ref, tool string) (string, error) {
	tools, err := g.pool.Catalog(ref, registry.Tool)
	if err != nil {
		return "", err
	}
	for _, function := range g.functions(ref, tools) {
		if function.Name == tool {
			return function.FullName(), nil
		}
	}
	return "", reject.NotFound("%s lists no tool called %s", ref, tool)
}

func noneMatches(globs []string) error {
	return reject.Invalid("no tool matches %s", strings.Join(globs, " or "))
}

func only(functions []registry.Function, globs []string) ([]registry.Function, error) {
	for _, glob := range globs {
		if _, err := path.Match(glob, ""); err != nil {
			return nil, reject.Invalid("%q is not a glob", glob)
		}
	}
	return slices.DeleteFunc(functions, func(function registry.Function) bool {
		return len(globs) > 0 && !slices.ContainsFunc(globs, func(glob string) bool {
			return slices.ContainsFunc([]string{function.Name, function.Method, function.FullName()}, func(name string) bool {
				matches, _ := path.Match(glob, name)
				return matches
			})
		})
	}), nil
}
