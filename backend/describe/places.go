package describe

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"patchbay/backend/config"
	"patchbay/backend/hosts"
	"patchbay/backend/platform"
	"patchbay/backend/watch"
	"patchbay/backend/wire"
)

// standIn starts every path that a reader must replace.
const standIn = "/path/to/"

// places are the folders of this machine, which documentation must not name.
type places struct {
	folder  string // of the file that defines the server, if one does
	start   string // where the server starts
	project string // the folder of its code; empty if that is not known
	home    string
	name    string
}

func placesOf(server config.Server) places {
	p := places{folder: server.Folder, name: server.Name}
	p.home, _ = os.UserHomeDir() // with none, there is none to hide
	p.start = platform.Absolute(cmp.Or(server.Expand(func(config.Reference) string { return "" }).Cwd, "."))
	if project := cmp.Or(server.Folder, p.start); server.Transport == config.Stdio && !watch.IsTooWide(project) {
		p.project = project
	}
	return p
}

// inText replaces the project's folder and the home folder wherever a path starts with one.
func (p places) inText(text string) string {
	return p.replace(text, func(path string) string { return path })
}

func (p places) inJSON(text string) string {
	return p.replace(text, func(path string) string { return strings.Trim(wire.Quote(path), `"`) })
}

func (p places) replace(text string, spelled func(string) string) string {
	for _, pair := range [][2]string{{p.project, standIn + p.name}, {p.home, standIn + "home"}} {
		if folder := spelled(pair[0]); len(folder) > 1 && strings.Contains(text, folder) {
			whole := regexp.MustCompile(`(^|[^\w./-]|//|\\n)` + regexp.QuoteMeta(folder) + `(\.?(?:[^\w.-]|$))`)
			text = whole.ReplaceAllString(text, "${1}"+strings.ReplaceAll(spelled(pair[1]), "$", "$$")+"${2}")
		}
	}
	return text
}

// inServer puts a stand-in for each path of this machine. A command that was given for the readers stays as it is.
func (p places) inServer(server config.Server, isTheirs bool) config.Server {
	if server.Transport != config.Stdio {
		return server
	}
	hasOwnFolder := server.Cwd != ""
	own := server.WithPlaces(p.folder, p.home)
	own.Cwd = p.start
	own = hosts.FullPaths(own) // a host starts a server in some other folder
	own.Cwd = ""
	for at, variable := range own.Env {
		own.Env[at].Value = p.inWord(variable.Value)
	}
	if isTheirs {
		own.Command, own.Args = server.Command, server.Args
		return own
	}
	if filepath.IsAbs(own.Command) && !within(p.project, own.Command) && isInstalled(own.Command) {
		own.Command = filepath.Base(own.Command)
	}
	own.Command = p.inWord(own.Command)
	for at, arg := range own.Args {
		own.Args[at] = p.inWord(arg)
	}
	// Such as npm start, which finds the code by its working folder alone.
	if hasOwnFolder && !strings.Contains(own.Target(), standIn+p.name) {
		own.Cwd = standIn + p.name
	}
	return own
}

// inWord takes a path, an option with one, or any other text.
func (p places) inWord(word string) string {
	option, path := "", word
	if name, value, found := strings.Cut(word, "="); found && !filepath.IsAbs(word) {
		option, path = name+"=", value
	}
	switch {
	case !filepath.IsAbs(path) || path == filepath.Dir(path):
		return p.inText(word)
	case within(p.project, path):
		return option + standIn + p.name + filepath.ToSlash(path[len(p.project):])
	case path == p.start || path == p.home:
		return option + standIn + "folder"
	case strings.Contains(path[len(filepath.VolumeName(path)):], ":"): // a container's volume, or a list
		return p.inText(word)
	}
	if _, err := os.Stat(path); err == nil || within(p.home, path) {
		return option + standIn + filepath.Base(path)
	}
	return word
}

func within(folder, path string) bool {
	return len(folder) > 1 && strings.HasPrefix(filepath.ToSlash(path)+"/", filepath.ToSlash(folder)+"/")
}

// isInstalled reports whether a program is in a folder of the kind that a PATH has.
func isInstalled(program string) bool {
	folder := filepath.Dir(program)
	return filepath.Base(folder) == "bin" || slices.Contains(filepath.SplitList(os.Getenv("PATH")), folder)
}
