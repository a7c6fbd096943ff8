// Package hosts reads and writes the server definitions of other programs.
//
// A host is a row of data. Reading needs no row at all: it knows every name
// that hosts give a setting, so it also reads a host that is not listed.
package hosts

import (
	"os"
	"path/filepath"
	"strings"
)

// Host is a program that keeps a list of MCP servers.
type Host struct {
	ID   string
	Name string
	// files start with ~ for the home folder, or @ for the system's config
	// folder, and may hold a *.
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

const clineFile = "@/Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json"

// All lists the hosts.
var All = []Host{
	{"claude-desktop", "Claude Desktop", []string{"@/Claude/claude_desktop_config.json"},
		&dialect{root: "mcpServers", env: "env"}},
	{"claude-code", "Claude Code", []string{"~/.claude.json"},
		&dialect{root: "mcpServers", variable: "${%s}", defaults: true, stdio: "stdio", http: "http", sse: "sse", httpURL: "url", sseURL: "url", env: "env", headers: "headers"}},
	{"cursor", "Cursor", []string{"~/.cursor/mcp.json"},
		&dialect{root: "mcpServers", variable: "${env:%s}", httpURL: "url", sseURL: "url", env: "env", envFile: "envFile", headers: "headers"}},
	{"vscode", "VS Code", []string{"@/Code/User/mcp.json", "@/Code/User/settings.json"},
		&dialect{root: "servers", variable: "${env:%s}", stdio: "stdio", http: "http", sse: "sse", httpURL: "url", sseURL: "url", env: "env", cwd: "cwd", envFile: "envFile", headers: "headers"}},
	{"windsurf", "Windsurf", []string{"~/.codeium/windsurf/mcp_config.json"},
		&dialect{root: "mcpServers", variable: "${env:%s}", httpURL: "serverUrl", sseURL: "serverUrl", env: "env", headers: "headers"}},
	{"zed", "Zed", []string{"~/.config/zed/settings.json", "@/Zed/settings.json"},
		&dialect{root: "context_servers", httpURL: "url", sseURL: "url", env: "env", headers: "headers"}},
	{"cline", "Cline", []string{clineFile},
		&dialect{root: "mcpServers", stdio: "stdio", http: "streamableHttp", sse: "sse", httpURL: "url", sseURL: "url", env: "env", cwd: "cwd", headers: "headers"}},
	{"gemini", "Gemini CLI", []string{"~/.gemini/settings.json"},
		&dialect{root: "mcpServers", variable: "${%s}", httpURL: "httpUrl", sseURL: "url", env: "env", cwd: "cwd", headers: "headers"}},
	{"codex", "Codex", []string{"~/.codex/config.toml"},
		&dialect{root: "mcp_servers", toml: true, inherits: true, httpURL: "url", sseURL: "url", env: "env", cwd: "cwd", headers: "http_headers"}},
	{"opencode", "opencode", []string{"~/.config/opencode/opencode.json", "~/.config/opencode/opencode.jsonc"},
		&dialect{root: "mcp", variable: "{env:%s}", stdio: "local", http: "remote", sse: "remote", httpURL: "url", sseURL: "url", env: "environment", headers: "headers", oneArray: true}},
	{"roo", "Roo Code", []string{"@/Code/User/globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json"}, nil},
	{"continue", "Continue", []string{"~/.continue/config.yaml", "~/.continue/mcpServers/*.yaml"}, nil},
	{"goose", "Goose", []string{"~/.config/goose/config.yaml"}, nil},
	{"inspector", "MCP Inspector", []string{"~/.mcp-inspector/mcp.json"}, nil},
	{"mcpflo", "MCPFlo", []string{"@/MCPFlo/config.json"}, nil},
}

// Writable reports whether Export can write for the host.
func (h Host) Writable() bool { return h.writes != nil }

// File is the place of the host's main config, for telling a person.
func (h Host) File() string { return locate(h.files[0]) }

// Files returns those of the host's config files that exist.
func (h Host) Files() (found []string) {
	for _, pattern := range h.files {
		dir, name := filepath.Split(locate(pattern))
		entries, _ := os.ReadDir(dir) // a host that is not installed has none
		for _, entry := range entries {
			if matches, _ := filepath.Match(name, entry.Name()); matches && !entry.IsDir() {
				found = append(found, filepath.Join(dir, entry.Name()))
			}
		}
	}
	return found
}

func locate(pattern string) string {
	base, _ := os.UserHomeDir()
	if strings.HasPrefix(pattern, "@") {
		base, _ = os.UserConfigDir()
	}
	return filepath.Join(base, pattern[1:])
}
