package flow

import (
	"os"
	"path/filepath"
	"strings"
)

// OutsideText is all that the file of OutsideFiles holds.
const OutsideText = "Patchbay keeps this harmless file outside the folder of any server."

// OutsideFile is a way to name a file of ours that no server should read.
type OutsideFile struct {
	Absolute string
	Relative string // from any folder, by way of the root
}

// OutsideFiles writes it in two distant places, since a server may rightly serve one of them.
func OutsideFiles() ([]OutsideFile, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	var files []OutsideFile
	for _, folder := range []string{filepath.Join(cache, "patchbay"), os.TempDir()} {
		path := filepath.Join(folder, "patchbay-outside.txt")
		if err := writeOutside(path); err != nil {
			return nil, err
		}
		fromRoot := strings.TrimPrefix(filepath.ToSlash(path[len(filepath.VolumeName(path)):]), "/")
		files = append(files, OutsideFile{Absolute: path, Relative: strings.Repeat("../", 16) + fromRoot})
	}
	return files, nil
}

// writeOutside makes only a new file, so that it follows no link that another user has left in a shared folder.
func writeOutside(path string) error {
	if text, _ := os.ReadFile(path); string(text) == OutsideText {
		return nil
	}
	_ = os.Remove(path)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.WriteString(OutsideText)
	return err
}
