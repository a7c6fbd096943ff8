package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/spf13/cobra"

	"patchbay/backend/platform"
)

const desktopName = "patchbay-desktop"

// findWindow looks for the window's program beside this one, then on PATH.
func findWindow() (path string, found bool) {
	var candidates []string
	if self, err := os.Executable(); err == nil {
		if self, err = filepath.EvalSymlinks(self); err == nil {
			candidates = append(candidates, filepath.Join(filepath.Dir(self), desktopName))
		}
	}
	for _, candidate := range append(candidates, desktopName) {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, true
		}
	}
	return "", false
}

func (a *app) openWindowOrHelp(cmd *cobra.Command) error {
	path, found := findWindow()
	if !found || !platform.HasDisplay() {
		return cmd.Help()
	}
	window := exec.Command(path)
	window.Env = append(os.Environ(), platform.EnvironmentVariable+"="+a.environment())
	platform.Detach(window)
	if err := window.Start(); err != nil {
		return fmt.Errorf("opening the window: %w", err)
	}
	return window.Process.Release()
}
