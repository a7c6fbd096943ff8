// Package generate turns servers' tools into TypeScript in a folder, and keeps the names that it has given them.
package generate

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"patchbay/backend/codegen"
	"patchbay/backend/datafolder"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/xslices"
)

// Pool is what this package asks of the pool.
type Pool interface {
	Catalog(servers.Ref, registry.Kind) (*registry.List, error)
	List(context.Context, servers.Ref, registry.Kind) (*registry.List, error)
	Masks(servers.Ref) pool.Masks
}

// Generator makes and writes the files. It is safe for concurrent use.
type Generator struct {
	data *datafolder.Folder
	pool Pool
}

// New returns a Generator.
func New(data *datafolder.Folder, p Pool) *Generator {
	return &Generator{data: data, pool: p}
}

// Generation says what to generate.
type Generation struct {
	Origins   []Origin
	Namespace string   // for a single origin, in place of its name
	Only      []string // globs over a tool's own name, its method or its full name
	Folder    string   // where the files are, or will be; empty for none yet
	Flags     []string // the names of the flags that gave the servers settings for this run alone
}

func (plan Generation) namespaceOf(origin Origin) string {
	name := cmp.Or(plan.Namespace, registry.Identifier(origin.Server))
	if !registry.ValidMethod(name) {
		return registry.Identifier(name)
	}
	return name
}

// Files returns the files for a Generation. It reads the names that its
// folder, or else the store, has given before, keeps the folder's other
// namespaces, and writes nothing.
func (g *Generator) Files(generation Generation) ([]codegen.File, error) {
	given, err := readNames(generation.Folder)
	if err != nil {
		return nil, err
	}
	if generation.Namespace != "" && len(generation.Origins) != 1 {
		return nil, reject.Invalid("a namespace can be given for one server only")
	}
	var namespaces []codegen.Namespace
	count := 0
	for _, origin := range generation.Origins {
		name := generation.namespaceOf(origin)
		if slices.ContainsFunc(namespaces, func(other codegen.Namespace) bool { return other.Name == name }) {
			return nil, reject.Invalid("two servers would share the namespace %s: generate each by itself, one of them with --namespace NAME", name)
		}
		if generation.Folder == "" {
			given[name] = g.givenMethods(name)
		}
		var functions []registry.Function
		functions, given[name] = registry.Name(name, origin.Tools.Definitions, given[name])
		if functions, err = only(functions, generation.Only); err != nil {
			return nil, err
		}
		namespaces = append(namespaces, codegen.Namespace{Name: name, Functions: functions})
		count += len(functions)
	}
	if count == 0 && len(generation.Only) > 0 {
		return nil, noneMatches(generation.Only)
	}
	kept, replaced, err := splitSections(generation.Folder, namespaces, given)
	if err != nil {
		return nil, err
	}
	if err := g.checkOwners(generation, replaced); err != nil {
		return nil, err
	}
	names, err := json.MarshalIndent(given, "", "  ")
	files := codegen.Generate(namespaces, generation.command(), kept...)
	return append(files, codegen.File{Name: namesFile, Text: string(names) + "\n"}), err
}

// splitSections divides what a folder's files hold into what some namespaces leave and what they replace.
func splitSections(folder string, namespaces []codegen.Namespace, given map[string]registry.Methods) (kept, replaced []codegen.Section, err error) {
	if folder == "" {
		return nil, nil, nil
	}
	isReplaced := func(name string) bool {
		return slices.ContainsFunc(namespaces, func(namespace codegen.Namespace) bool { return namespace.Name == name })
	}
	sections, err := readSections(folder)
	if errors.Is(err, reject.ErrInvalid) {
		return nil, nil, err
	}
	if others := slices.DeleteFunc(slices.Sorted(maps.Keys(given)), isReplaced); err != nil && len(others) > 0 {
		return nil, nil, reject.Invalid("the types of %s in %s cannot be kept, since %w: delete both files and generate each server again, or choose another folder",
			strings.Join(others, ", "), folder, err)
	}
	kept = xslices.Filter(sections, func(section codegen.Section) bool { return !isReplaced(section.Name) })
	replaced = xslices.Filter(sections, func(section codegen.Section) bool { return isReplaced(section.Name) })
	return kept, replaced, nil
}

func readSections(folder string) ([]codegen.Section, error) {
	texts := map[string]string{}
	for _, name := range []string{codegen.TypesFile, codegen.BindFile} {
		text, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, reject.Invalid("%w", err)
		}
		texts[name] = string(text)
	}
	return codegen.ReadSections(texts[codegen.TypesFile], texts[codegen.BindFile])
}

// ForServer returns the generated files for a server's tools as they are known.
func (g *Generator) ForServer(ctx context.Context, ref servers.Ref) ([]codegen.File, error) {
	origin, err := g.ServerOrigin(ctx, ref, false)
	if err != nil {
		return nil, err
	}
	return g.Files(Generation{Origins: []Origin{origin}})
}
