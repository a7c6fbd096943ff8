package hosts

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"patchbay/backend/config"
)

var (
	// These take paths that are another machine's, or a container's.
	remoteRunners = strings.Fields("docker podman kubectl ssh wsl")
	// After one of these, the runner itself looks for files in that folder.
	folderOptions = strings.Fields("--directory --cwd -C")
	// These options of runners take a folder.
	pathOptions = strings.Fields("--project --prefix --from --with-editable")
)

// WithFullPaths writes out the relative paths in a server's command, if the
// host cannot be told the working folder that they start in. Whether an argument
// is a path is a guess, so a note names each one that was changed.
func (h Host) WithFullPaths(server config.Server) (full config.Server, notes []string) {
	if h.writes.cwd != "" {
		return server, nil
	}
	full = FullPaths(server)
	for i, arg := range server.Args {
		if full.Args[i] != arg {
			notes = append(notes, fmt.Sprintf("%s: the argument %q was taken for a path and written in full.", server.Name, arg))
		}
	}
	return full, notes
}

// FullPaths is WithFullPaths for any host, without the notes.
func FullPaths(server config.Server) config.Server {
	folder := server.Expand(func(config.Reference) string { return "${unknown}" }).Cwd
	if !filepath.IsAbs(folder) {
		return server
	}
	server = server.Clone()
	if filepath.Base(server.Command) != server.Command { // a bare name is looked up on PATH
		server.Command = fullPath(folder, server.Command)
	}
	if slices.Contains(remoteRunners, strings.TrimSuffix(filepath.Base(server.Command), ".exe")) {
		return server
	}
	for i, arg := range server.Args {
		option, value, joined := strings.Cut(arg, "=")
		switch {
		case slices.Contains(folderOptions, option) && joined:
			server.Args[i] = option + "=" + fullPath(folder, value)
			return server
		case slices.Contains(folderOptions, arg) && i+1 < len(server.Args):
			server.Args[i+1] = fullPath(folder, server.Args[i+1])
			return server
		case isDots(value) && takesAnyText(option), isDots(arg) && i > 0 && takesAnyText(server.Args[i-1]):
			// As in --sep . it may well be plain text.
		case strings.HasPrefix(option, "-") && looksLikePath(value):
			server.Args[i] = option + "=" + fullPath(folder, value)
		case looksLikePath(arg):
			server.Args[i] = fullPath(folder, arg)
		}
	}
	return server
}

func isDots(arg string) bool { return arg == "." || arg == ".." }

// takesAnyText reports whether an argument is an option whose value need not be a path.
func takesAnyText(arg string) bool {
	return strings.HasPrefix(arg, "-") && arg != "--" && !strings.Contains(arg, "=") && !slices.Contains(pathOptions, arg)
}

// looksLikePath passes over a bare word, such as the build in `npm run build`,
// which may name a folder only by chance.
func looksLikePath(arg string) bool { return strings.ContainsAny(arg, `./\`) }

// fullPath leaves alone what is no file or folder there.
func fullPath(folder, path string) string {
	full := filepath.Join(folder, path)
	if _, err := os.Stat(full); err != nil || filepath.IsAbs(path) {
		return path
	}
	return full
}
