package platform

import (
	"os"
	"path/filepath"
)

// Nearby shortens a path within the working folder.
func Nearby(path string) string {
	here, _ := os.Getwd()
	real, _ := filepath.EvalSymlinks(here)
	for _, folder := range []string{here, real} {
		if relative, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(relative) {
			return relative
		}
	}
	return path
}
