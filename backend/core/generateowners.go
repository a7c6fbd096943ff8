package core

import (
	"fmt"
	"path/filepath"
	"strings"

	"patchbay/backend/codegen"
	"patchbay/backend/config"
	"patchbay/backend/flow"
)

// checkOwners refuses to replace the types of another saved server whose name
// gives the same namespace. One that is no longer saved may have been renamed.
func (c *Core) checkOwners(generation Generation, replaced []codegen.Section) error {
	if generation.Namespace != "" {
		return nil
	}
	saved, err := c.store.Servers()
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
				return invalid("%s would replace the types of %s in %s, since both have the namespace %s: choose another folder, or generate it with --namespace NAME",
					writer.Server, other, generation.Folder, section.Name)
			}
		}
	}
	return nil
}

// RememberFiles notes which files a folder's types were written from, since the
// header has only their names. It warns where one took over from another, and
// does not refuse, because that may be a newer list of the same server.
func (c *Core) RememberFiles(generation Generation) (warnings []string, err error) {
	for _, origin := range generation.Origins {
		if origin.File == "" || generation.Namespace != "" {
			continue
		}
		namespace := generation.namespaceOf(origin)
		key := "generated-from/" + filepath.Join(flow.RealPath(generation.Folder), namespace)
		before, err := c.store.Setting(key)
		if err != nil {
			return warnings, err
		}
		if before != "" && before != origin.File {
			warnings = append(warnings, fmt.Sprintf("the namespace %s in %s was last generated from %s, and now has the tools of %s only. To keep both, give each its own --namespace.",
				namespace, generation.Folder, before, origin.File))
		}
		if err := c.store.SaveSetting(key, origin.File); err != nil {
			return warnings, err
		}
	}
	return warnings, nil
}
