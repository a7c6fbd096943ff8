package hosts_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"patchbay/backend/config"
	"patchbay/backend/hosts"
	"patchbay/backend/textfile"
)

// listed is a server as testdata/expected.json has it.
type listed struct {
	Name, Transport, Command, Cwd, URL string
	Args                               []string
	Env, Headers                       map[string]string
}

func asListed(entries []hosts.Entry) (all []listed) {
	asMap := func(pairs []config.Pair) (values map[string]string) {
		for _, pair := range pairs {
			if values == nil {
				values = map[string]string{}
			}
			values[pair.Name] = pair.Value
		}
		return values
	}
	for _, entry := range entries {
		if s := entry.Server; entry.Skipped == "" {
			all = append(all, listed{s.Name, string(s.Transport), s.Command, s.Cwd, s.URL, append([]string(nil), s.Args...), asMap(s.Env), asMap(s.Headers)})
		}
	}
	return all
}

func sample(t testing.TB, name string) string {
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func read(t *testing.T, text, path string) []hosts.Entry {
	t.Helper()
	entries, err := hosts.Read(text, path)
	if err != nil {
		t.Fatal(err)
	}
	return entries
}

func expected(t testing.TB) (files map[string][]listed) {
	if err := json.Unmarshal([]byte(sample(t, "expected.json")), &files); err != nil {
		t.Fatal(err)
	}
	return files
}

func TestEveryHostsFileReadsHoweverItIsSaved(t *testing.T) {
	lastMember := regexp.MustCompile(`(["\]}\w])(\n\s*[}\]])`)
	for name, want := range expected(t) {
		clean := sample(t, name)
		utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, "\n", "\r\n"))
		variants := map[string]string{"clean": clean, "BOM": "\uFEFF" + clean, "UTF-16 with CRLF": utf16, "comment": "# mine\n" + clean}
		if strings.Contains(name, ".json") || name == "paste-fragment.txt" {
			variants["comment"] = "// mine\n/* too */" + clean + "// end"
			variants["trailing commas"] = lastMember.ReplaceAllString(clean, "$1,$2")
		}
		for variant, saved := range variants {
			text, err := textfile.Decode(bytes.NewReader([]byte(saved)))
			if err != nil {
				t.Fatal(err)
			}
			for way, entries := range map[string][]hosts.Entry{
				"file": read(t, text, "/project/"+name), "paste": read(t, text, ""), "README": read(t, "Add this:\n\n```\n"+text+"\n```\nThen restart.", ""),
			} {
				if got := asListed(entries); !reflect.DeepEqual(got, want) {
					t.Errorf("%s, %s, as a %s:\n got %+v\nwant %+v", name, variant, way, got, want)
				}
			}
		}
	}
}

func TestSettingsBeyondTheLaunchAreKept(t *testing.T) {
	describe := func(name string, index int) string {
		entry := read(t, sample(t, name), "")[index]
		s := entry.Server
		return strings.Join(strings.Fields(fmt.Sprint(s.ConnectTimeoutMs, s.CallTimeoutMs, " ", s.Protocol, " ", s.OAuth.ClientID, " ", s.OAuth.Scopes, " ",
			s.OAuth.RedirectURI, s.Missing(), s.Secret, entry.Notes, entry.Skipped)), " ")
	}
	for _, c := range []struct {
		name  string
		index int
		want  string
	}{
		{"codex-config.toml", 0, "20500 90000"},
		{"cline.json", 0, "disabled"},
		{"cline.json", 1, "0 300000"},
		{"gemini-settings.json", 0, "0 20000"},
		{"claude-code-project.mcp.json", 1, "example-client wiki:read wiki:write http://localhost:8123/callback"},
		{"mcpflo-config.json", 0, "90000 2025-06-18"},
		{"mcpflo-config.json", 1, "left behind"},
		{"zed-settings.jsonc", 3, "no command or URL"},
		{"vscode-mcp.jsonc", 0, "tenant, maps-key [maps-key]"},
		{"vscode-mcp.jsonc", 1, "a value for workspaceFolder"},
		{"registry-server.json", 1, "region, token [token]"},
		{"paste-bare-entry.json", 0, "YOUR_KEY_HERE [YOUR_KEY_HERE]"},
	} {
		if got := describe(c.name, c.index); !strings.Contains(got, c.want) {
			t.Errorf("%s[%d]: %q is not in %q", c.name, c.index, c.want, got)
		}
	}
}

func TestEachHostsReferencesResolve(t *testing.T) {
	t.Setenv("HOME", "/home/me")
	for _, c := range []struct {
		name  string
		index int
		want  string
	}{
		{"cursor.json", 0, "/home/me/bin/workspace-mcp [--root /shop --title shop] [{FROM_FILE /shop/.env} {WS_KEY (WS_KEY)}] /shop"},
		{"gemini-settings.json", 0, "[{STATS_KEY (STATS_KEY)} {STATS_REGION (REGION)}] /shop/tools/stats"},
		{"claude-code-project.mcp.json", 3, "[--price $5 --cache (HOME)/.cache/lint]"},
		{"claude-code-user.claude.json", 1, "/home/dev/shop"},
		{"continue-config.yaml", 0, "--key (STOCK_KEY)]"},
		{"paste-command-line.txt", 0, "{API_KEY (API_KEY)}"},
	} {
		server, _, err := read(t, sample(t, c.name), "/shop/.cursor/"+c.name)[c.index].Server.Resolve(
			func(name string) (string, bool) { return "(" + name + ")", true },
			func(path string) (string, error) { return "# note\r\nWS_KEY=loses\r\nFROM_FILE=" + path, nil })
		if got := fmt.Sprintln(server.Command, server.Args, server.Env, server.Cwd); err != nil || !strings.Contains(got, c.want) {
			t.Errorf("%s: %q is not in %q, %v", c.name, c.want, got, err)
		}
	}
}

func TestABrokenFileGetsItsLineAndCause(t *testing.T) {
	bomb := "a: &a [x,x,x,x,x,x,x,x,x]\n"
	for c := 'b'; c < 'n'; c++ {
		bomb += fmt.Sprintf("%c: &%[1]c [%s]\n", c, strings.Repeat(fmt.Sprintf("*%c,", c-1), 9))
	}
	for text, want := range map[string]string{
		"{\"mcpServers\": {\n\"a\": {\"command\": \"x\"}\n\"b\": {}}}": "line 3",
		"Intro\n```json\n{\"a\":\n oops}\n```":                         "line 4",
		"[mcp_servers.a]\ncommand = x\n":                               "line 2",
		"mcpServers:\n  - name: a\n    name: b\n":                      "line 3",
		"claude mcp add a -- x\nclaude mcp add b 'y":                   "line 2",
		`{"theme":"dark"}`:                                             "no MCP servers",
		" \n":                                                          "empty",
		strings.Repeat(`{"a":`, 5000):                                  "1,000 levels",
		"a = " + strings.Repeat("[", 5000):                             "1,000 levels",
		"a: &a [*a]":                                                   "1,000 levels",
		bomb:                                                           "16 MiB",
	} {
		if entries, err := hosts.Read(text, ""); entries != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func TestAnExportHoldsNoSecretAndReadsBack(t *testing.T) {
	servers := []config.Server{
		{Name: "local one", Transport: config.Stdio, Command: "node", Args: []string{`a "b"\c.js`, "--api-key", "secret-1"},
			Env: []config.Pair{{Name: "API_KEY", Value: "secret-2"}, {Name: "MODE", Value: "fast"}}},
		{Name: "remote", Transport: config.HTTP, URL: "https://mcp.example/mcp", Headers: []config.Pair{{Name: "Authorization", Value: "Bearer secret-3"}},
			OAuth: config.OAuth{ClientID: "id", ClientSecret: "secret-4"}},
	}
	for _, host := range hosts.All {
		if !host.Writable() {
			continue
		}
		snippet, err := host.Export(servers)
		if err != nil || strings.Contains(snippet.Text, "secret-") || len(snippet.Notes) != 4 {
			t.Fatalf("%s: %v\n%s%q", host.ID, err, snippet.Text, snippet.Notes)
		}
		var got string
		for _, entry := range read(t, snippet.Text, "") {
			for i, input := range entry.Server.Inputs {
				entry.Server.Inputs[i].Value = "(" + input.Name + ")"
			}
			server, _, err := entry.Server.Resolve(func(name string) (string, bool) { return "(" + name + ")", true }, nil)
			got += fmt.Sprintln(server.Name, server.Args, server.Env, server.URL, server.Headers, err)
		}
		for _, want := range []string{`local one [a "b"\c.js --api-key (LOCAL_ONE_API_KEY)]`, "{API_KEY (API_KEY)}", "{MODE fast}", "https://mcp.example/mcp", "Bearer (REMOTE_TOKEN)"} {
			if !strings.Contains(got, want) {
				t.Errorf("%s: %s is not in %s", host.ID, want, got)
			}
		}
	}
}

// FuzzRead checks that whatever is read can be hidden, restored and written out.
func FuzzRead(f *testing.F) {
	for name := range expected(f) {
		f.Add(sample(f, name))
	}
	f.Fuzz(func(t *testing.T, text string) {
		entries, err := hosts.Read(text, "")
		if (err == nil) == (entries == nil) {
			t.Fatalf("%d entries, and the error %v", len(entries), err)
		}
		for _, entry := range entries {
			if entry.Skipped != "" || entry.Server.HasMasks() {
				continue
			}
			public, hidden := entry.Server.Hide()
			if restored, err := public.Restore(hidden); err != nil || !reflect.DeepEqual(restored, entry.Server) {
				t.Fatalf("%+v came back as %+v, %v", entry.Server, restored, err)
			}
			if snippet, err := hosts.All[1].Export([]config.Server{entry.Server}); err != nil || !json.Valid([]byte(snippet.Text)) {
				t.Fatalf("%s, %v", snippet.Text, err)
			}
		}
	})
}
