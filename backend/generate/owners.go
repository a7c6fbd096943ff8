package generate

import (
	"os"
	"path/filepath"
	"slices"

	"patchbay/backend/codegen"
	"patchbay/backend/flow"
	"patchbay/backend/reject"
)

// checkOwners refuses to replace the types of another saved server whose name
// gives the same namespace. One that is no longer saved may have been renamed.
func (g *Generator) checkOwners(generation Generation, replaced []codegen.Section) error {
	if generation.Namespace != "" {
		return nil
	}
	saved, err := g.data.Store.Servers.All()
	if err != nil {
		return err
	}
	writers := map[string]Origin{}
	for _, origin := range generation.Origins {
		writers[generation.namespaceOf(origin)] = origin
	}
	for _, section := range replaced {
		writer := writers[section.Name]
		operands := readCommand(section.Command()).operands
		for _, server := range saved {
			other := server.Definition.Name
			rival := writer.File == "" && other != writer.Server && generation.namespaceOf(Origin{Server: other}) == section.Name
			if rival && slices.Contains(operands, other) {
				return reject.Invalid("%s would replace the types of %s in %s, since both have the namespace %s: choose another folder, or generate it with --namespace NAME",
					writer.Server, other, generation.Folder, section.Name)
			}
		}
	}
	return nil
}

// checkSources refuses to replace types that came from another server or file, unless the namespace was asked for by name.
func (g *Generator) checkSources(generation Generation) error {
	if generation.Namespace != "" {
		return nil
	}
	sections, _ := readSections(generation.Folder) // Files has said what cannot be kept
	for _, origin := range generation.Origins {
		name := generation.namespaceOf(origin)
		at := slices.IndexFunc(sections, func(section codegen.Section) bool { return section.Name == name })
		if at < 0 {
			continue
		}
		other, err := g.otherSource(generation, origin, readCommand(sections[at].Command()))
		if err != nil {
			return err
		}
		if other != "" {
			return reject.Invalid("%[1]s would replace the types of %[2]s in %[3]s, which came from %[4]s: "+
				"choose another folder, or generate with --namespace NAME to keep both, or with --namespace %[2]s to replace them",
				origin, name, generation.Folder, other)
		}
	}
	return nil
}

// otherSource says where a command took its tools from, if that may be another server than the origin's.
// A server that has a name and its snapshot may stand in for each other.
func (g *Generator) otherSource(generation Generation, origin Origin, before command) (string, error) {
	isNamesake := func(operand string) bool {
		return generation.namespaceOf(Origin{Server: operand}) == generation.namespaceOf(origin)
	}
	switch {
	case origin.Operand == "" && before.files != nil:
		return g.otherFile(generation, origin, before, before.files)
	case origin.Operand == "":
		if !before.namespaced || slices.ContainsFunc(before.operands, isNamesake) {
			return "", nil
		}
	case before.files != nil:
		if origin.Operand == origin.Server && !before.namespaced {
			return "", nil
		}
	case origin.File != "":
		if slices.Contains(before.operands, origin.Operand) {
			return g.otherFile(generation, origin, before, []string{before.config})
		}
	case origin.Operand != origin.Server:
		if slices.Contains(before.operands, origin.Operand) {
			return "", nil
		}
	case slices.Contains([]string{"", generation.configPath()}, before.config) && slices.ContainsFunc(before.operands, isNamesake):
		// checkOwners has ruled out a saved rival, so this is its name or a former one.
		return "", nil
	}
	return before.sources, nil
}

// otherFile is otherSource for an origin that has a file, given the paths that the command names.
func (g *Generator) otherFile(generation Generation, origin Origin, before command, paths []string) (string, error) {
	path, base := portablePath(origin.File, generation.Folder), filepath.Base(origin.File)
	_, err := os.Stat(filepath.Join(sharedFolder(origin.File, generation.Folder), base))
	hasNamesake := err == nil && path != base
	switch {
	case path != base && slices.Contains(paths, path):
		return "", nil
	case !slices.Contains(paths, base) || hasNamesake:
		return before.sources, nil
	}
	// The header has only the file's name, so this machine's memory has to tell.
	remembered, err := g.data.Store.Setting(generation.fileSetting(origin))
	if remembered == "" || flow.RealPath(remembered) == flow.RealPath(origin.File) {
		return "", err
	}
	return remembered, err
}

// rememberFiles notes which files a folder's types were written from.
func (g *Generator) rememberFiles(generation Generation) error {
	for _, origin := range generation.Origins {
		if err := g.data.Store.SaveSetting(generation.fileSetting(origin), origin.File); err != nil {
			return err
		}
	}
	return nil
}

func (plan Generation) fileSetting(origin Origin) string {
	return "generated-from/" + filepath.Join(flow.RealPath(plan.Folder), plan.namespaceOf(origin))
}
