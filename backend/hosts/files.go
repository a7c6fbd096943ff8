package hosts

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Lookup finds an environment variable.
type Lookup func(name string) (string, bool)

// File is the place of the host's main config, for telling a person.
func (h Host) File(lookup Lookup) string {
	var usual string
	for _, pattern := range h.files {
		if base, rest := locate(pattern, lookup); usual == "" && base != "" && !strings.Contains(rest, "*") {
			usual = filepath.Join(base, rest)
		}
	}
	found := h.Files(lookup)
	if at := slices.IndexFunc(found, func(file string) bool { return filepath.Base(file) == filepath.Base(usual) }); at >= 0 {
		return found[at]
	}
	return usual
}

// Files returns those of the host's config files that exist.
func (h Host) Files(lookup Lookup) (found []string) {
	for _, pattern := range h.files {
		base, rest := locate(pattern, lookup)
		if base == "" {
			continue
		}
		matches := []string{rest}
		if strings.Contains(rest, "*") {
			matches, _ = fs.Glob(os.DirFS(base), rest) // the patterns are our own
		}
		for _, match := range matches {
			file := filepath.Join(base, match)
			if info, err := os.Stat(file); err == nil && !info.IsDir() && !slices.Contains(found, file) {
				found = append(found, file)
			}
		}
	}
	return found
}

// OwnFolders returns the folders that the servers of the hosts' own configs get, which are no projects.
func OwnFolders(lookup Lookup) (folders []string) {
	if home, err := os.UserHomeDir(); err == nil {
		folders = append(folders, home)
	}
	for _, host := range All {
		for _, file := range append(host.Files(lookup), host.File(lookup)) {
			folders = append(folders, folderOf(file))
		}
	}
	return folders
}

// locate takes the first alternative whose start is known. base is empty if there is none.
func locate(pattern string, lookup Lookup) (base, rest string) {
	for alternative := range strings.SplitSeq(pattern, "|") {
		start, rest, _ := strings.Cut(alternative, "/")
		switch start {
		case "~":
			base, _ = os.UserHomeDir()
		case "@":
			base, _ = os.UserConfigDir()
		default:
			base, _ = lookup(start[1:])
		}
		if base != "" {
			return base, rest
		}
	}
	return "", ""
}
