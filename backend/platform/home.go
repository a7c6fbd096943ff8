// Package platform hides what differs between operating systems.
package platform

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// DataDir returns the folder that holds all that Patchbay stores.
func DataDir() (string, error) {
	if home := os.Getenv("PATCHBAY_HOME"); home != "" {
		return filepath.Abs(home)
	}
	base, err := userDataDir()
	if err != nil {
		return "", fmt.Errorf("cannot find a data folder; set PATCHBAY_HOME: %w", err)
	}
	return filepath.Join(base, "patchbay"), nil
}

// PrintKeyFile returns where the key of secrets' fingerprints is kept, or "" for a user with no home.
// It follows no XDG variable, since hosts do not pass those on to a tap.
func PrintKeyFile() string {
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, ".patchbay-fingerprint-key")
}

func userDataDir() (string, error) {
	switch runtime.GOOS {
	case "windows":
		return os.UserCacheDir() // %LocalAppData%: a database must not roam
	case "darwin":
		return os.UserConfigDir()
	}
	if base := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(base) {
		return base, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share"), err
}

// HasDisplay reports whether a window can be opened.
func HasDisplay() bool {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return true
	}
	return os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}

// Absolute returns the full path, or the path as it is where there is no working folder.
func Absolute(path string) string {
	whole, _ := filepath.Abs(path)
	return cmp.Or(whole, path)
}

// EnvironmentVariable picks a project's environment, for both programs.
const EnvironmentVariable = "PATCHBAY_ENV"
