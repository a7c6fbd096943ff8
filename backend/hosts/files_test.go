package hosts_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"patchbay/backend/hosts"
)

func TestAHostsFileIsFoundWhereTheHostLooks(t *testing.T) {
	for _, c := range []struct{ host, variable, file, ignored string }{
		{"cline", "", "home/.cline/data/settings/cline_mcp_settings.json", ""},
		{"cline", "CLINE_DIR=c", "c/data/settings/cline_mcp_settings.json", "home/.cline/data/settings/cline_mcp_settings.json"},
		{"cline", "CLINE_MCP_SETTINGS_PATH=c/mine.json", "c/mine.json", ""},
		{"codex", "", "home/.codex/config.toml", ""},
		{"codex", "CODEX_HOME=c [1]", "c [1]/config.toml", "home/.codex/config.toml"},
		{"claude-code", "CLAUDE_CONFIG_DIR=c", "c/.claude.json", "home/.claude.json"},
		{"claude-desktop", "LOCALAPPDATA=l [1]", "l [1]/Packages/Claude_abc/LocalCache/Roaming/Claude/claude_desktop_config.json", ""},
		{"goose", "APPDATA=r", "r/Block/goose/config/config.yaml", ""},
		{"gemini", "GEMINI_CLI_HOME=g", "g/.gemini/settings.json", "home/.gemini/settings.json"},
		{"opencode", "XDG_CONFIG_HOME=x", "x/opencode/opencode.json", ""},
	} {
		root := t.TempDir()
		t.Setenv("HOME", filepath.Join(root, "home"))
		t.Setenv("USERPROFILE", filepath.Join(root, "home"))
		t.Setenv("XDG_CONFIG_HOME", "")
		for _, file := range []string{c.file, c.ignored} {
			if path := filepath.Join(root, file); file != "" && (os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, nil, 0o600) != nil) {
				t.Fatalf("cannot write %s", path)
			}
		}
		lookup := func(name string) (string, bool) {
			if value, isSet := strings.CutPrefix(c.variable, name+"="); isSet {
				return filepath.Join(root, value), true
			}
			return "", false
		}
		host := hosts.All[slices.IndexFunc(hosts.All, func(host hosts.Host) bool { return host.ID == c.host })]
		want := filepath.Join(root, c.file)
		if found, named := host.Files(lookup), host.File(lookup); !slices.Equal(found, []string{want}) || named != want {
			t.Errorf("%+v: found %q, named %s", c, found, named)
		}
	}
}

func TestAHostsFurtherFilesAreFound(t *testing.T) {
	root := t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "XDG_CONFIG_HOME", "APPDATA"} {
		t.Setenv(name, root)
	}
	t.Setenv("OPENCODE_CONFIG", filepath.Join(root, "mine.json"))
	app, _ := os.UserConfigDir()
	for id, files := range map[string][]string{
		"vscode":   {filepath.Join(app, "Code/User/profiles/-1a2b/mcp.json")},
		"opencode": {filepath.Join(root, "opencode/config.json"), filepath.Join(root, "mine.json")},
	} {
		for _, file := range files {
			if os.MkdirAll(filepath.Dir(file), 0o700) != nil || os.WriteFile(file, nil, 0o600) != nil {
				t.Fatalf("cannot write %s", file)
			}
		}
		host := hosts.All[slices.IndexFunc(hosts.All, func(host hosts.Host) bool { return host.ID == id })]
		if found := host.Files(os.LookupEnv); !slices.Equal(found, files) {
			t.Errorf("%s: found %q", id, found)
		}
	}
}
