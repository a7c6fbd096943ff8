package hosts

import (
	"os"
	"path/filepath"
	"strings"

	"patchbay/backend/config"
)

var projectDialect = dialect{
	variable: "${%s}", defaults: true, sse: "sse", httpURL: "url", sseURL: "url", env: "env", cwd: "cwd", envFile: "envFile", headers: "headers",
}

// ExportForProject is Export for one entry of a project's own servers.
func ExportForProject(server config.Server) (definition string, notes []string) {
	w := newWriter(projectDialect, server)
	definition = w.entry(server)
	for _, note := range w.notes {
		notes = append(notes, strings.Replace(note, "the host's environment", ".env", 1))
	}
	return definition, notes
}

// projectFiles are where hosts keep the servers of a folder.
var projectFiles = []string{
	".mcp.json", "mcp.json", ".vscode/mcp.json", ".cursor/mcp.json", ".gemini/settings.json",
	".codex/config.toml", ".roo/mcp.json", ".zed/settings.json", "opencode.json", "opencode.jsonc",
}

// ConfigsIn returns those that a folder has, as paths from it, the most widely read first.
func ConfigsIn(folder string) (found []string) {
	for _, name := range projectFiles {
		if _, err := os.Stat(filepath.Join(folder, name)); err == nil {
			found = append(found, name)
		}
	}
	return found
}
