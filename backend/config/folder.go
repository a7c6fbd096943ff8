package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"patchbay/backend/wire"
)

var (
	// These run a package or an image by its name, wherever they are started.
	packageRunner  = wire.Pattern(`^(npx|pnpx|bunx|uvx|dnx|pipx run|uv tool run|pnpm dlx|yarn dlx) `)
	imageRunner    = wire.Pattern(`^(docker|podman) (container )?run `)
	packageVersion = wire.Pattern(`(.)@[^/]*$`)
	// As data/app or app.db, which need not be there yet.
	relativePath = wire.Pattern(`^[\w.-]+([/\\][\w. -]*)+$|^[\w.-]*\.[A-Za-z]\w{0,6}$`)
)

// DependsOnFolder reports whether the same texts would mean another server in another Folder.
// A project's command does, unless it plainly fetches what it runs. Any other has to name something there.
func (s Server) DependsOnFolder(inProject bool) bool {
	switch {
	case s.Folder == "":
		return false
	case s.uses("./") || slices.ContainsFunc(folderVariables, s.uses) || isRelative(s.Cwd) || isRelative(s.EnvFile):
		return true
	case s.Transport != Stdio || s.Cwd != "":
		return false
	case slices.ContainsFunc(s.values(), s.isInFolder):
		return true
	case !inProject || imageRunner().MatchString(s.launch()):
		return false
	}
	// npx prefers what the project has installed.
	isInstalled := func(value string) bool {
		name := packageVersion().ReplaceAllString(value, "$1")
		isThere := s.isInFolder(filepath.Join("node_modules", name)) || s.isInFolder(filepath.Join("node_modules", ".bin", name))
		return value == "--no-install" || value == "--no" || name != "" && isThere
	}
	return slices.ContainsFunc(s.values()[1:len(s.values())-len(s.Env)], isInstalled) || !packageRunner().MatchString(s.launch()) || slices.ContainsFunc(s.values()[1:], relativePath().MatchString)
}

func isRelative(path string) bool {
	return path != "" && !filepath.IsAbs(path) && !strings.ContainsAny(path[:1], "~$")
}

func (s Server) isInFolder(value string) bool {
	path, _, _ := strings.Cut(value, ":") // as in a volume's data:/data
	_, err := os.Stat(filepath.Join(s.Folder, path))
	return filepath.IsLocal(path) && err == nil
}

// values returns the command, and then what each argument and variable gives it.
func (s Server) values() []string {
	program, args := s.program()
	values := []string{program}
	for _, arg := range args {
		values = append(values, arg[strings.LastIndex(arg, "=")+1:])
	}
	for _, variable := range s.Env {
		values = append(values, variable.Value)
	}
	return values
}

// program returns the command and its arguments, without `cmd /c`.
func (s Server) program() (string, []string) {
	if len(s.Args) > 1 && strings.EqualFold(s.Args[0], "/c") {
		return s.Args[1], s.Args[2:]
	}
	return s.Command, s.Args
}

// launch returns the command line, with the program by its bare name.
func (s Server) launch() string {
	program, args := s.program()
	name := strings.TrimSuffix(filepath.Base(program), filepath.Ext(program))
	return name + " " + strings.Join(args, " ")
}
