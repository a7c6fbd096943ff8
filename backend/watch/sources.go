package watch

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var (
	// Data files are left out: a server that writes its own would restart itself.
	codeExtensions = strings.Fields(".js .mjs .cjs .jsx .ts .mts .cts .tsx .py .go .rs .rb .php .java .kt .scala .cs .fs .swift .ex .exs .lua .dart .c .cc .cpp .h .zig .sh .ps1")
	pageExtensions = strings.Fields(".html .htm .css .scss .sass .less .vue .svelte .astro")
	manifests      = strings.Fields("package.json deno.json pyproject.toml requirements.txt go.mod Cargo.toml Gemfile composer.json pom.xml build.gradle build.gradle.kts Package.swift mix.exs")
	folderOptions  = strings.Fields("--directory --project --prefix --cwd -C")
)

func isSource(path string) bool {
	name := filepath.Base(path)
	if name == ".env" || slices.Contains(manifests, name) {
		return true
	}
	return !strings.HasPrefix(name, ".") && (slices.Contains(codeExtensions, filepath.Ext(name)) || isPage(name))
}

func isPage(path string) bool { return slices.Contains(pageExtensions, filepath.Ext(path)) }

// isForeign reports whether a folder holds other people's code, or a tool's state.
func isForeign(name string) bool {
	return strings.HasPrefix(name, ".") || slices.Contains(strings.Fields("node_modules __pycache__ site-packages venv vendor target coverage htmlcov playwright-report"), name)
}

func isOutput(name string) bool { return slices.Contains(strings.Fields("dist build out obj"), name) }

// Sources guesses where the code of a command is: the project of the file that
// it runs. It returns nothing for an installed package. dir is empty for a
// command that has no folder of its own.
func Sources(dir, command string, args []string, built bool) []string {
	whole := func(path string) string {
		if filepath.IsAbs(path) {
			return filepath.Clean(path)
		}
		from, _ := filepath.Abs(dir) // which fails only where there is no working folder
		if !filepath.IsLocal(path) {
			from = realPath(from) // .. leads up from where a link points
		}
		return filepath.Join(from, path)
	}
	for i, arg := range args {
		if slices.Contains(folderOptions, arg) && i+1 < len(args) {
			dir = whole(args[i+1])
		}
		archive := slices.Contains([]string{".jar", ".dll"}, filepath.Ext(arg))
		if entry := whole(arg); !strings.HasPrefix(arg, "-") && (archive || slices.Contains(codeExtensions, filepath.Ext(arg))) && (built || exists(entry)) {
			if archive && !built {
				return []string{entry}
			}
			return projectsOf(entry)
		}
	}
	switch program := whole(command); {
	case filepath.Base(command) == command:
	case strings.Contains(filepath.ToSlash(program), "venv/"), built && !isLauncher(command):
		return []string{projectOf(program)}
	case !isLauncher(command):
		return []string{program}
	}
	if dir != "" && isProject(dir) && !slices.Contains([]string{"docker", "uvx"}, filepath.Base(command)) {
		return []string{dir}
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isLauncher(command string) bool {
	name := strings.TrimRight(strings.TrimSuffix(filepath.Base(command), filepath.Ext(command)), "0123456789")
	return slices.Contains(strings.Fields("node npm npx pnpm yarn bun deno tsx python uv uvx poetry go cargo dotnet java ruby php docker"), name)
}

func isProject(folder string) bool {
	entries, _ := os.ReadDir(folder)
	return !IsTooWide(folder) && slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		return slices.Contains(manifests, entry.Name()) || filepath.Ext(entry.Name()) == ".csproj"
	})
}

// IsTooWide reports whether a folder holds too much to be one project.
func IsTooWide(folder string) bool {
	home, _ := os.UserHomeDir()
	return folder == home || folder == filepath.Clean(os.TempDir()) || folder == filepath.Dir(folder)
}

// Project returns the nearest folder with a manifest at or above a watched path,
// or else the folder that the path is or starts in.
func Project(path string) string {
	t, _ := parseTarget(path) // Start reports a bad pattern
	return cmp.Or(nearestProject(t.base), t.base)
}

func nearestProject(folder string) string {
	for ; !IsTooWide(folder); folder = filepath.Dir(folder) {
		if isProject(folder) {
			return folder
		}
	}
	return ""
}

// projectsOf adds to a script's project the one that a link on its way leads to.
func projectsOf(script string) []string {
	project, real := projectOf(script), realPath(script)
	if _, inside := below(realPath(project), real); inside {
		return []string{project}
	}
	return []string{project, projectOf(real)}
}

// projectOf returns the nearest folder with a manifest, or else the file's own.
func projectOf(entry string) string {
	folder := filepath.Dir(entry)
	if project := nearestProject(folder); project != "" {
		return project
	}
	if !IsTooWide(folder) {
		return folder
	}
	return entry
}
