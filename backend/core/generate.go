package core

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/codegen"
	"patchbay/backend/config"
	"patchbay/backend/platform"
	"patchbay/backend/registry"
	"patchbay/backend/textfile"
)

// Origin is where tools to generate from came from.
type Origin struct {
	Tools     *registry.List
	Server    string   // its name, which gives the namespace
	Arguments []string // how `patchbay generate` names it
	File      string   // the full path, if the tools came from a file
}

// Generation says what to generate.
type Generation struct {
	Origins   []Origin
	Namespace string   // for a single origin, in place of its name
	Only      []string // globs over a tool's own name, its method or its full name
	Folder    string   // where the files are, or will be; empty for none yet
}

func (g Generation) namespaceOf(origin Origin) string {
	name := cmp.Or(g.Namespace, registry.Identifier(origin.Server))
	if !registry.ValidMethod(name) {
		return registry.Identifier(name)
	}
	return name
}

// ServerOrigin returns a server's tools: with live, as it lists them now, else
// as they are known.
func (c *Core) ServerOrigin(ctx context.Context, server string, live bool) (origin Origin, err error) {
	if origin.Tools, err = c.Catalog(server, registry.Tool); live {
		origin.Tools, err = c.List(ctx, server, registry.Tool)
	}
	if err != nil {
		return origin, err
	}
	// Generated code is committed, so it gets the masked text, as the store does.
	origin.Tools = registry.Parse(registry.Tool, gjson.Parse(c.peer(server).masks.Mask(origin.Tools.JSON())).Array())
	origin.Server, origin.Arguments = c.shortName(server), []string{server}
	return origin, nil
}

// shortName is a server's name or, for one given by its command or URL, a name for it.
func (c *Core) shortName(server string) string {
	p := c.peer(server)
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.unsaved != nil && p.unsaved.Name == "" && server != demoName {
		return p.unsaved.SuggestName()
	}
	return server
}

// Generate returns the files for a Generation. It reads the names that its
// folder, or else the store, has given before, keeps the folder's other
// namespaces, and writes nothing.
func (c *Core) Generate(generation Generation) ([]codegen.File, error) {
	given, err := readNames(generation.Folder)
	if err != nil {
		return nil, err
	}
	if generation.Namespace != "" && len(generation.Origins) != 1 {
		return nil, invalid("a namespace can be given for one server only")
	}
	var namespaces []codegen.Namespace
	command, count := []string{"patchbay", "generate"}, 0
	for _, origin := range generation.Origins {
		name := generation.namespaceOf(origin)
		if slices.ContainsFunc(namespaces, func(other codegen.Namespace) bool { return other.Name == name }) {
			return nil, invalid("two servers would share the namespace %s: generate each by itself, one of them with --namespace NAME", name)
		}
		if generation.Folder == "" {
			given[name] = c.givenMethods(name)
		}
		var functions []registry.Function
		functions, given[name] = registry.Name(name, origin.Tools.Definitions, given[name])
		if functions, err = only(functions, generation.Only); err != nil {
			return nil, err
		}
		namespaces, count = append(namespaces, codegen.Namespace{Name: name, Functions: functions}), count+len(functions)
		command = append(command, origin.Arguments...)
	}
	if count == 0 && len(generation.Only) > 0 {
		return nil, noneMatches(generation.Only)
	}
	if generation.Namespace != "" {
		command = append(command, "--namespace", generation.Namespace)
	}
	for _, glob := range generation.Only {
		command = append(command, "--only", glob)
	}
	kept, replaced, err := splitSections(generation.Folder, namespaces, given)
	if err != nil {
		return nil, err
	}
	if err := c.checkOwners(generation, replaced); err != nil {
		return nil, err
	}
	names, err := json.MarshalIndent(given, "", "  ")
	files := codegen.Generate(namespaces, config.JoinWords(command)+" --out <this folder>", kept...)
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
	if errors.Is(err, ErrInvalid) {
		return nil, nil, err
	}
	if others := slices.DeleteFunc(slices.Sorted(maps.Keys(given)), isReplaced); err != nil && len(others) > 0 {
		return nil, nil, invalid("the types of %s in %s cannot be kept, since %w: delete both files and generate each server again, or choose another folder",
			strings.Join(others, ", "), folder, err)
	}
	for _, section := range sections {
		if isReplaced(section.Name) {
			replaced = append(replaced, section)
		} else {
			kept = append(kept, section)
		}
	}
	return kept, replaced, nil
}

func readSections(folder string) ([]codegen.Section, error) {
	texts := map[string]string{}
	for _, name := range []string{codegen.TypesFile, codegen.BindFile} {
		text, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, invalid("%w", err)
		}
		texts[name] = string(text)
	}
	return codegen.ReadSections(texts[codegen.TypesFile], texts[codegen.BindFile])
}

func noneMatches(globs []string) error {
	return invalid("no tool matches %s", strings.Join(globs, " or "))
}

func only(functions []registry.Function, globs []string) ([]registry.Function, error) {
	for _, glob := range globs {
		if _, err := path.Match(glob, ""); err != nil {
			return nil, invalid("%q is not a glob", glob)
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

// Drift returns the names of the files that a folder lacks or has otherwise.
func Drift(folder string, files []codegen.File) (stale []string) {
	for _, file := range files {
		if text, _ := textfile.Read(filepath.Join(folder, file.Name)); !file.Matches(text) {
			stale = append(stale, file.Name)
		}
	}
	return stale
}

// WriteGenerated writes the files, though never over one that a person wrote,
// and remembers their names so that a call can use them.
func (c *Core) WriteGenerated(folder string, files []codegen.File) error {
	for _, file := range files {
		path := filepath.Join(folder, file.Name)
		if text, err := os.ReadFile(path); err == nil && len(text) > 0 && file.Name != namesFile && !bytes.Contains(text, []byte("Generated by Patchbay")) {
			return invalid("%s was not generated, so nothing was written: move it, or choose another folder", path)
		}
	}
	err := os.MkdirAll(folder, 0o755)
	for _, file := range files {
		err = cmp.Or(err, platform.Replace(filepath.Join(folder, file.Name), 0o644, []byte(file.Text)))
	}
	if err != nil {
		return invalid("%w", err)
	}
	for namespace, methods := range gjson.Parse(files[len(files)-1].Text).ForEach {
		err = cmp.Or(err, c.store.SaveSetting("methods/"+namespace.Str, methods.Raw))
	}
	return err
}
