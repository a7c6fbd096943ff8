// Package hosts reads and writes the server definitions of other programs.
//
// A host is a row of data. Reading needs no row at all: it knows every name
// that hosts give a setting, so it also reads a host that is not listed.
package hosts

// Host is a program that keeps a list of MCP servers.
type Host struct {
	ID   string
	Name string
	// files start with ~ for the home folder, @ for the system's config folder or a
	// $VARIABLE, and may hold a *. Of those joined by |, the first whose start is set counts.
	files  []string
	writes *dialect // nil for one that is only read
}

// dialect is how a host wants a server written.
type dialect struct {
	root     string
	toml     bool
	variable string // a format for a reference to a name; empty if it has none
	defaults bool   // it takes ${NAME:-default}
	// The value of "type" for each transport; empty leaves it out.
	stdio, http, sse string
	// The names of settings; empty where the host has no such setting.
	httpURL, sseURL, env, cwd, envFile, headers string
	oneArray                                    bool // the command and its arguments are one list
	// inherits says that a variable is passed on by name, and not by a reference.
	inherits bool
}

var (
	claudeDesktopFiles = []string{
		"$LOCALAPPDATA/Packages/Claude_*/LocalCache/Roaming/Claude/claude_desktop_config.json", // the Microsoft Store's
		"@/Claude/claude_desktop_config.json",
	}
	clineFiles = []string{
		"$CLINE_MCP_SETTINGS_PATH|$CLINE_DATA_DIR/settings/cline_mcp_settings.json|" +
			"$CLINE_DIR/data/settings/cline_mcp_settings.json|~/.cline/data/settings/cline_mcp_settings.json",
		"@/Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json",
	}
	continueFiles = []string{
		"$CONTINUE_GLOBAL_DIR/config.yaml|~/.continue/config.yaml",
		"$CONTINUE_GLOBAL_DIR/mcpServers/*.yaml|~/.continue/mcpServers/*.yaml",
		"$CONTINUE_GLOBAL_DIR/mcpServers/*.json|~/.continue/mcpServers/*.json",
	}
	gooseFiles = []string{
		"$GOOSE_PATH_ROOT/config/config.yaml|$XDG_CONFIG_HOME/goose/config.yaml|~/.config/goose/config.yaml",
		"$APPDATA/Block/goose/config/config.yaml",
	}
	opencodeFiles = []string{
		"$XDG_CONFIG_HOME/opencode/opencode.json|~/.config/opencode/opencode.json",
		"$XDG_CONFIG_HOME/opencode/opencode.jsonc|~/.config/opencode/opencode.jsonc",
		"$XDG_CONFIG_HOME/opencode/config.json|~/.config/opencode/config.json",
		"$OPENCODE_CONFIG",
	}
	zedFiles = []string{"$APPDATA/Zed/settings.json", "~/.config/zed/settings.json", "$XDG_CONFIG_HOME/zed/settings.json"}
)

// All lists the hosts.
var All = []Host{
	{"claude-desktop", "Claude Desktop", claudeDesktopFiles,
		&dialect{root: "mcpServers", env: "env"}},
	{"claude-code", "Claude Code", []string{"$CLAUDE_CONFIG_DIR/.claude.json|~/.claude.json"},
		&dialect{root: "mcpServers", variable: "${%s}", defaults: true, stdio: "stdio", http: "http", sse: "sse", httpURL: "url", sseURL: "url", env: "env", headers: "headers"}},
	{"cursor", "Cursor", []string{"~/.cursor/mcp.json"},
		&dialect{root: "mcpServers", variable: "${env:%s}", stdio: "stdio", httpURL: "url", sseURL: "url", env: "env", envFile: "envFile", headers: "headers"}},
	{"vscode", "VS Code", []string{"@/Code/User/mcp.json", "@/Code/User/profiles/*/mcp.json", "@/Code/User/settings.json"},
		&dialect{root: "servers", variable: "${env:%s}", stdio: "stdio", http: "http", sse: "sse", httpURL: "url", sseURL: "url", env: "env", cwd: "cwd", envFile: "envFile", headers: "headers"}},
	{"windsurf", "Windsurf", []string{"~/.codeium/windsurf/mcp_config.json", "~/.codeium/mcp_config.json"},
		&dialect{root: "mcpServers", variable: "${env:%s}", httpURL: "serverUrl", sseURL: "serverUrl", env: "env", headers: "headers"}},
	{"zed", "Zed", zedFiles,
		&dialect{root: "context_servers", httpURL: "url", sseURL: "url", env: "env", headers: "headers"}},
	{"cline", "Cline", clineFiles,
		&dialect{root: "mcpServers", stdio: "stdio", http: "streamableHttp", sse: "sse", httpURL: "url", sseURL: "url", env: "env", cwd: "cwd", headers: "headers"}},
	{"gemini", "Gemini CLI", []string{"$GEMINI_CLI_HOME/.gemini/settings.json|~/.gemini/settings.json"},
		&dialect{root: "mcpServers", variable: "${%s}", sse: "sse", httpURL: "httpUrl", sseURL: "url", env: "env", cwd: "cwd", headers: "headers"}},
	{"codex", "Codex", []string{"$CODEX_HOME/config.toml|~/.codex/config.toml"},
		&dialect{root: "mcp_servers", toml: true, inherits: true, httpURL: "url", sseURL: "url", env: "env", cwd: "cwd", headers: "http_headers"}},
	{"opencode", "opencode", opencodeFiles,
		&dialect{root: "mcp", variable: "{env:%s}", stdio: "local", http: "remote", sse: "remote", httpURL: "url", sseURL: "url", env: "environment", cwd: "cwd", headers: "headers", oneArray: true}},
	{"roo", "Roo Code", []string{"@/Code/User/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json"}, nil},
	{"continue", "Continue", continueFiles, nil},
	{"goose", "Goose", gooseFiles, nil},
	{"inspector", "MCP Inspector", []string{"$MCP_CATALOG_PATH|~/.mcp-inspector/mcp.json"}, nil},
	{"mcpflo", "MCPFlo", []string{"@/MCPFlo/config.json"}, nil},
}

// Writable reports whether Export can write for the host.
func (h Host) Writable() bool { return h.writes != nil }
