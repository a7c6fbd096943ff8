package transport

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"

	"patchbay/backend/config"
	"patchbay/backend/platform"
	"patchbay/backend/wire"
)

// command prepares the server's process with the baseline environment. Each of
// paths gives a PATH; the first that has the program is the child's.
func command(server config.Server, paths []func() string) (*exec.Cmd, error) {
	dir, err := filepath.Abs(server.Cwd)
	if err != nil {
		return nil, wire.AsFailure(err, wire.StageStart)
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, wire.Failf(wire.StageStart, "the working folder %s does not exist", dir).WithHint("Correct the server's working folder.")
	}
	var searched string
	for _, path := range paths {
		env := platform.Baseline(path())
		for _, variable := range server.Env {
			env = append(env, variable.Name+"="+variable.Value)
		}
		variables := expand.ListEnviron(env...)
		var program string
		if program, err = interp.LookPathDir(dir, variables, server.Command); err == nil {
			if !filepath.IsAbs(program) {
				program = filepath.Join(dir, program)
			}
			return &exec.Cmd{Path: program, Args: append([]string{program}, server.Args...), Env: env, Dir: dir}, nil
		}
		searched = variables.Get("PATH").String()
	}
	return nil, notFound(server.Command, dir, searched, err)
}

// FindProgram fails as starting would, unless one of the PATHs has the program.
func FindProgram(name string, paths ...func() string) error {
	_, err := command(config.Server{Command: name}, paths)
	return err
}

func notFound(name, dir, path string, cause error) *wire.Failure {
	if !strings.ContainsAny(name, `/\`) {
		failure := wire.Failf(wire.StageCommand, "the command %q was not found", name)
		failure.Evidence = "PATH searched: " + path
		if strings.Contains(name, " ") {
			return failure.WithHint("The command is one program; put the words after it in the arguments.")
		}
		return failure.WithHint("Check the spelling, install it, or give its full path.")
	}
	if errors.Is(cause, fs.ErrNotExist) {
		failure := wire.Failf(wire.StageCommand, "the program %s does not exist", name)
		failure.Evidence = "Working folder: " + dir
		return failure.WithHint("Check the path; a relative one starts at the server's working folder.")
	}
	return wire.Failf(wire.StageCommand, "%s cannot be run: %v", name, cause).
		WithHint("Make it executable (chmod +x), or run it through its interpreter, such as node or python.")
}
