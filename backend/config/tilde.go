package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"patchbay/backend/wire"
)

var (
	// The ~ in the arguments of these is another machine's.
	remoteShells = strings.Fields("ssh wsl kubectl")
	// These read the ~ of a script themselves, even where the home folder has a space.
	shells     = strings.Fields("sh bash zsh")
	runsScript = wire.Pattern(`^-[a-z]*c$`)
)

// withHome writes out a leading ~/ in the command, its arguments and its variables, as a shell would.
func (s Server) withHome() Server {
	s.Command = underHome(s.Command)
	program := strings.TrimSuffix(filepath.Base(s.Command), ".exe")
	isScript := slices.Contains(shells, program) && slices.ContainsFunc(s.Args, runsScript().MatchString)
	if !isScript && !slices.Contains(remoteShells, program) {
		for i, arg := range s.Args {
			s.Args[i] = underHome(arg)
		}
	}
	for i, variable := range s.Env {
		if !marked(s.Secret, variable.Name) {
			s.Env[i].Value = underHome(variable.Value)
		}
	}
	return s
}

// underHome does not clean the rest, which may be more than a path, as in ~/data:/data/.
func underHome(text string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(filepath.ToSlash(text), "~/") {
		return home + text[1:]
	}
	return text
}
