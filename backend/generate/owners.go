package generate

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"patchbay/backend/codegen"
	"patchbay/backend/config"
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
		operands, _, _ := strings.Cut(strings.TrimPrefix(section.Command(), "patchbay generate"), " --")
		for _, server := range saved {
			other := server.Definition.Name
			rival := writer.File == "" && other != writer.Server && generation.namespaceOf(Origin{Server: other}) == section.Name
			if rival && strings.Contains(operands+" ", " "+config.JoinWords([]string{other})+" ") {
				return reject.Invalid("%s would replace the types of %s in %s, since both have the namespace %s: choose another folder, or generate it with --namespace NAME",
					writer.Server, other, generation.Folder, section.Name)
			}
		}
	}
	return nil
}

// CheckSources refuses to replace types that came from another file, command or URL, unless the namespace was asked for by name.
func (g *Generator) CheckSources(generation Generation) error {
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
		other, err := g.otherSource(generation, origin, sections[at].Command())
		if err != nil {
			return err
		}
		if other != "" {
			return reject.Invalid("%[1]s would replace the types of %[2]s in %[3]s, which came from %[4]s: keep both with --namespace NAME, or replace them with --namespace %[2]s",
				cmp.Or(origin.File, origin.Arguments[0]), name, generation.Folder, other)
		}
	}
	return nil
}

// otherSource says where a command took its tools from, if that may be another server than the origin's.
// A server with a name of its own owns its namespace, and its snapshot may stand in for it.
func (g *Generator) otherSource(generation Generation, origin Origin, command string) (string, error) {
	sources, _, _ := strings.Cut(strings.TrimPrefix(command, "patchbay generate "), " --out ")
	if origin.File == "" {
		if given := origin.Arguments[0]; given == origin.Server || strings.Contains(command, " "+config.JoinWords([]string{given})+" ") {
			return "", nil
		}
		return sources, nil
	}
	names := func(path string) bool {
		return strings.Contains(command, " --from "+config.JoinWords([]string{path})+" ")
	}
	path, base := portablePath(origin.File, generation.Folder), filepath.Base(origin.File)
	_, err := os.Stat(filepath.Join(sharedFolder(origin.File, generation.Folder), base))
	hasNamesake := err == nil && path != base
	switch {
	case !strings.Contains(command, " --from "), path != base && names(path):
		return "", nil
	case !names(base) || hasNamesake:
		return sources, nil
	}
	// The header has only the file's name, so this machine's memory has to tell.
	before, err := g.data.Store.Setting(generation.fileSetting(origin))
	if before == "" || flow.RealPath(before) == flow.RealPath(origin.File) {
		return "", err
	}
	return before, err
}

// RememberFiles notes which files a folder's types were written from.
func (g *Generator) RememberFiles(generation Generation) error {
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
