package config

import (
	"errors"
	"slices"
	"strings"
)

// Watch says what restarts a server. It is kept apart from the definition, so
// that changing it ends no session and no export carries it.
type Watch struct {
	On    bool     `json:"on"`
	Paths []string `json:"paths"` // files, folders of sources and globs; none for the server's own project
	Build string   `json:"build"` // a shell command, run before each restart
}

// Check refuses a build command with a credential in it, since that is saved unsealed.
func (w Watch) Check() error {
	commands, _ := SplitCommands(w.Build) // the shell reads more than this does
	commands = append(commands, Server{Args: strings.Fields(w.Build)})
	if slices.ContainsFunc(commands, func(command Server) bool { return len(command.Secrets()) > 0 }) {
		return errors.New("the build command seems to hold a credential: put it in the server's environment, which the build has too")
	}
	return nil
}
