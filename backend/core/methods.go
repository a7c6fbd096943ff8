package core

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"patchbay/backend/registry"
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
		return nil, invalid("%s holds the names already given, and cannot be read: %w", file, cmp.Or(err, fs.ErrInvalid))
	}
	return given, nil
}

func (c *Core) givenMethods(namespace string) (methods registry.Methods) {
	if saved, err := c.store.Setting("methods/" + namespace); err == nil {
		_ = json.Unmarshal([]byte(saved), &methods) // none were given
	}
	return methods
}

// SelectTools returns the tools that match any of the globs, or all for none,
// in the server's order, and the full name of each.
func (c *Core) SelectTools(server string, tools *registry.List, globs []string) (*registry.List, map[*registry.Definition]string, error) {
	namespace := registry.Identifier(c.shortName(server))
	functions, _ := registry.Name(namespace, tools.Definitions, c.givenMethods(namespace))
	functions, err := only(functions, globs)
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
func (c *Core) OwnName(server string, tools *registry.List, name string) string {
	if tools == nil || tools.Find(name) != nil {
		return name
	}
	namespace, method, full := strings.Cut(name, ".")
	if !full {
		namespace, method = registry.Identifier(c.shortName(server)), name
	}
	given := c.givenMethods(namespace)
	if given == nil && namespace != registry.Identifier(c.shortName(server)) {
		return name
	}
	_, methods := registry.Name(namespace, tools.Definitions, given)
	return cmp.Or(methods[method], name)
}
