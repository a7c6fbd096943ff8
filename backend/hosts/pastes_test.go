package hosts_test

import (
	"fmt"
	"strings"
	"testing"

	"patchbay/backend/hosts"
)

func TestWhatPeoplePasteReads(t *testing.T) {
	for _, c := range [][2]string{
		{`cmd /c npx -y notes "C:\My Notes\"`, `|cmd|/c|npx|-y|notes|C:\My Notes\`},
		{`node dist\index.js`, `|node|dist\index.js`},
		{`node %APPDATA%\notes\a.js \\nas\share`, `|node|%APPDATA%\notes\a.js|\\nas\share`},
		{`node C:\notes\a.js --label 'a\b c'`, `|node|C:\notes\a.js|--label|a\b c`},
		{`"C:\Program Files (x86)\n.exe" "{\"a\":1}" "C:\O'Brien"`, `|C:\Program Files (x86)\n.exe|{"a":1}|C:\O'Brien`},
		{`& "C:\Program Files\n.exe" a`, `|C:\Program Files\n.exe|a`},
		{"npx notes ^\r\n  --tag 'a' `\n b", `|npx|notes|--tag|a|b`},
		{`node My\ Notes/a.js "x\ny \"z\""`, `|node|My Notes/a.js|x\ny "z"`},
		{"claude mcp add --transport stdio notes --env A=1 -- cmd /c npx notes", `notes|cmd|/c|npx|notes {A 1}`},
		{"npm install && npm run build\nclaude mcp add notes -- node a.js", `notes|node|a.js`},
		{"claude\u00A0mcp\u00A0add notes --\u00A0node 'a\u00A0b'", "notes|node|a\u00A0b"},
		{"{\r\u00A0\u00A0\"a\": {\"command\": \"a\"} // mine\r}", `a|a`},
		{`{"huge":{"command":"h","args":["` + strings.Repeat("x", 300<<10) + `"]},"a":{"command":"a"}}`, `a|a`},
		{`{"mcpServers":{"w":{"serverUrl":"https://w.example/sse"}}}`, `w| sse https://w.example/sse`},
		{`{"mcpServers":{"r":{"type":"streamable-http","url":"https://r.example/sse","alwaysAllow":[]}}}`, `r| http https://r.example/sse`},
		{`{"mcp":{"o":{"type":"local","command":["bun","x","o"],"environment":{"A":"{env:A}"}},"off":{"enabled":false}}}`, `o|bun|x|o {A {env:A}}`},
		{`{"p":{"command":"${CLAUDE_PLUGIN_ROOT}/p"}}`, `p|${CLAUDE_PLUGIN_ROOT}/p`},
		{`{"editor.tabSize":2,"mcp":{"servers":{"v":{"command":"v","env":{"PORT":80}}}}}`, `v|v {PORT 80}`},
		{`"mcp.servers": {"v":{"command":"v"}},`, `v|v`},
		{"Note: add this.\n\n> ```json\n> {\"q\": {\"command\": \"q\"}}\n> ```", `q|q`},
		{"1. Build:\n   ```sh\n   make\n   ```\n2. Add:\n   ```yaml\n   mcpServers:\n     - name: y\n       command: y\n   ```", `y|y`},
		{"Add this to your config:\n\n{\n  \"mcpServers\": {\"a\": {\"command\": \"a\"}}\n}\n\nThen restart.", `a|a`},
		{"rules:\n  - |\n    ```sh\n    make test\n    ```\nmcpServers:\n  - name: c\n    command: c\n", `c|c`},
		{`{"name":"x/p","packages":[{"registryType":"pypi","identifier":"p","version":"1.0"}]}`, `p|uvx|p@1.0`},
		{`{"name":"x/i","packages":[{"registryType":"oci","identifier":"r.example/x/i:2","environmentVariables":[{"name":"K","isRequired":true}]}]}`,
			`i|docker|run|-i|--rm|-e|K|r.example/x/i:2 {K ${K}}`},
		{`{"name":"x/i","packages":[{"registryType":"oci","registryBaseUrl":"https://r.example","identifier":"x/i","version":"2"}]}`,
			`i|docker|run|-i|--rm|r.example/x/i:2`},
	} {
		entries, err := hosts.Read(c[0], "")
		var got string
		for _, entry := range entries {
			if s := entry.Server; entry.Skipped == "" {
				got += strings.Join(append([]string{s.Name, s.Command}, s.Args...), "|")
				for _, pair := range s.Env {
					got += fmt.Sprint(" ", pair)
				}
				if s.URL != "" {
					got += fmt.Sprint(" ", s.Transport, " ", s.URL)
				}
			}
		}
		if err != nil || got != c[1] {
			t.Errorf("%.200s\n got %.200s, %v\nwant %s", c[0], got, err, c[1])
		}
	}
}
