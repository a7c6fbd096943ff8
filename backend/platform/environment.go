package platform

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
)

const loginShellTimeout = 5 * time.Second

var (
	unixBaseline = []string{
		"HOME", "USER", "LOGNAME", "SHELL", "TERM", "TMPDIR", "TZ", "LANG", "LC_ALL", "LC_CTYPE",
	}
	windowsBaseline = []string{
		"APPDATA", "COMSPEC", "HOMEDRIVE", "HOMEPATH", "LOCALAPPDATA", "PATHEXT", "PROCESSOR_ARCHITECTURE",
		"PROGRAMDATA", "PROGRAMFILES", "SYSTEMDRIVE", "SYSTEMROOT", "TEMP", "TMP", "USERNAME", "USERPROFILE", "WINDIR",
	}
)

// Environment is our own environment backed by the login shell's, which a
// program started from the desktop does not inherit. The shell is asked once,
// and only when needed.
type Environment struct {
	login func() map[string]string
}

// NewEnvironment returns an Environment that has not yet asked the shell.
func NewEnvironment() *Environment {
	return &Environment{login: sync.OnceValue(loginVariables)}
}

// Lookup finds a variable in our environment, then in the login shell's.
func (e *Environment) Lookup(name string) (string, bool) {
	if value, ok := os.LookupEnv(name); ok {
		return value, true
	}
	value, ok := e.login()[name]
	return value, ok
}

// LoginPath returns the login shell's PATH followed by the rest of our own.
func (e *Environment) LoginPath() string {
	dirs := filepath.SplitList(e.login()["PATH"])
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return strings.Join(dirs, string(filepath.ListSeparator))
}

// Baseline returns the only variables of ours that a child gets.
func Baseline(path string) []string {
	names := unixBaseline
	if runtime.GOOS == "windows" {
		names = windowsBaseline
	}
	variables := []string{"PATH=" + path}
	for _, name := range names {
		if value, ok := os.LookupEnv(name); ok {
			variables = append(variables, name+"="+value)
		}
	}
	return variables
}

func loginVariables() map[string]string {
	shell := os.Getenv("SHELL")
	if shell == "" || runtime.GOOS == "windows" {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), loginShellTimeout)
	defer cancel()
	// Interactive too, since version managers set PATH in .bashrc or .zshrc.
	// The marker parts the variables from whatever those files print.
	const marker = "PATCHBAY_ENVIRONMENT"
	cmd := exec.CommandContext(ctx, shell, "-ilc", "printf "+marker+"; /usr/bin/env -0")
	cmd.WaitDelay = 200 * time.Millisecond
	Detach(cmd)
	output, _ := cmd.Output() // a profile that fails may still have printed them
	_, listing, _ := strings.Cut(string(output), marker)
	variables := map[string]string{}
	for entry := range strings.SplitSeq(listing, "\x00") {
		if name, value, ok := strings.Cut(entry, "="); ok {
			variables[name] = value
		}
	}
	return variables
}
