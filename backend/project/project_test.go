package project_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/project"
	"patchbay/backend/schema"
	"patchbay/backend/textfile"
	"patchbay/backend/xslices"
)

func TestMain(m *testing.M) { Main(m) }

// folder returns the path for a project's file, beside a config with the servers tracker and other.
func folder(t *testing.T) string {
	root := t.TempDir()
	Check(t, os.WriteFile(filepath.Join(root, ".mcp.json"), []byte("\uFEFF"+`{"mcpServers": {
		"tracker": {"command": "node", "args": ["server.js"]}, // ours
		"other": {"url": "https://other.example/mcp"},
	}}`), 0o600))
	return filepath.Join(root, project.FileName)
}

func targets(environment *project.Environment) string {
	return fmt.Sprint(xslices.Map(environment.Servers, func(server project.Server) string { return server.Name + "=" + server.Target() }))
}

func TestAnEnvironmentReplacesAServerWhole(t *testing.T) {
	path := folder(t)
	p := Must(project.Parse(path, `version: 1
servers: [.mcp.json, {mcpServers: {extra: {command: extra}}}]
exclude: [other]
environments:
  dev:
  staging:
    envFile: staging.env
    vars: {project: QA, size: 1.0}
    servers:
      tracker: {url: "https://staging.example/mcp"}
`))(t)
	dev, staging := Must(p.Environment(""))(t), Must(p.Environment("staging"))(t)
	Equal(t, dev.Name+targets(dev), "dev[tracker=node server.js extra=extra]")
	Equal(t, targets(staging), "[tracker=https://staging.example/mcp extra=extra]")
	Equal(t, fmt.Sprint(staging.Vars), `[{project "QA" 8} {size 1.0 8}]`)
	Equal(t, dev.Servers[1].VariablesFile, filepath.Join(p.Root(), ".env"))
	Equal(t, staging.Servers[1].VariablesFile, filepath.Join(p.Root(), "staging.env"))
	_, err := p.Environment("prod")
	Contains(t, err.Error(), `no environment called "prod"; it has: dev, staging`)
}

func TestAMistakeGetsItsLineAndCause(t *testing.T) {
	path := folder(t)
	for text, want := range map[string]string{
		"":                                                            ":1: the file is empty",
		"servers: .mcp.json":                                          ":1: a project starts with `version: 1`",
		"version: 2":                                                  ":1: this Patchbay reads projects of version 1, not 2",
		"version: 1\nserver: .mcp.json":                               `:2: unknown key "server"`,
		"version: 1\nservers: gone.json":                              ":2: open ",
		"version: 1\nservers:\n\ta: 1":                                "indent with spaces",
		"version: 1\nservers:\n  a: {cwd: .}":                         ":3: a: ",
		"version: 1\nflows: ../theirs":                                ":2: flows must be a folder within",
		"version: 1\nsnapshots: /etc":                                 ":2: snapshots must be a folder within",
		"version: 1\ncheck:\n  hosts: [claud]":                        `:3: `,
		"version: 1\ncheck: {ignore: [nope]}":                         `:2: there is no rule called "nope"`,
		"version: 1\nservers: .mcp.json\nexclude: [othre]":            `:3: the project has no server "othre" to exclude`,
		"version: 1\nservers: [.mcp.json, {other: {command: x}}]":     `:2: there are two servers called "other"`,
		"version: 1\nservers: {a/b: {command: x}, A_b: {command: x}}": "would share one snapshot",
		"version: 1\nservers: {patchbay: {command: x}}":               "built in",
		"version: 1\nenvironments:\n  dev:\n    vars:\n      channel: Meet in #general":                   ":5: ",
		"version: 1\nservers: .mcp.json\nenvironments:\n  a:\n  b:\n    servers: {trakcer: {command: x}}": `:6: the project has no server "trakcer" to replace; it has: tracker, other`,
	} {
		if _, err := project.Parse(path, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q\ngot  %v\nwant %s", text, err, want)
		}
	}
}

func document(t *testing.T, name string) string { return Must(textfile.Read("../../docs/" + name))(t) }

func TestTheSchemaAndTheReaderJudgeAlike(t *testing.T) {
	path, format := folder(t), document(t, "project.schema.json")
	for place, text := range map[string]string{
		"properties":                  "?: 1",
		"properties.fuzz.properties":  "fuzz: {?: 1}",
		"properties.check.properties": "check: {?: 1}",
		"properties.environments.additionalProperties.properties": "environments: {a: {?: 1}}",
	} {
		_, err := project.Parse(path, strings.Replace(text, "?", "unheard", 1))
		keys := xslices.Map(gjson.Get(format, place+".@keys").Array(), gjson.Result.String)
		Equal(t, strings.HasSuffix(err.Error(), "the keys are: "+strings.Join(keys, ", ")), true)
	}
	Equal(t, fmt.Sprint(gjson.Get(format, "properties.check.properties.hosts.items.enum").Array()), fmt.Sprint(config.HostIDs()))

	example := regexp.MustCompile("(?s)```yaml\nversion: 1\n(.*?)```").FindStringSubmatch(document(t, "project.md"))[1]
	for members, valid := range map[string]bool{
		example: true, "": true, "servers:\nenvironments:\ncheck:\nexclude:": true, "servers: [.mcp.json, {a: {command: b}}]": true,
		"environments: {dev: , qa-2: {vars: {a: [1]}, envFile: x}}": true, "check: {failOn: warning, hosts: }": true,
		"fuzz: true": true, "fuzz: {seed: 7, calls: 10, allow: [a], remote: true}": true, "fuzz: yes": false, "fuzz: {calls: 0}": false, "fuzz: {seed: -1}": false, "fuzz: {remote: no}": false,
		"flows:": false, "flows: [a]": false, "environments: [dev]": false, "environments: {a b: }": false, "environments: {a: {vars: {b-c: 1}}}": false,
		"check: {failOn: change}": false, "check: {hosts: claude}": false, "check: {hosts: [nobody]}": false, "servers: {a: 5}": false,
	} {
		text := "version: 1\n" + members
		_, err := project.Parse(path, text)
		if problems := schema.Validate([]byte(format), []byte(Must(textfile.YAML(text))(t))); (err == nil) != valid || (len(problems) == 0) != valid {
			t.Errorf("%s\nreader: %v\nschema: %v", text, err, problems)
		}
	}
}

func TestAPortableServerHasNoSecretAndNoPathOfOurs(t *testing.T) {
	root := Must(filepath.EvalSymlinks(t.TempDir()))(t)
	server := config.Server{
		Name: "s", Transport: config.Stdio, Command: root + "/bin/serve", Args: []string{root + "/data.db", root, root + "-other", "--db=" + root + "/x.db"}, Cwd: root,
		Env: []config.Pair{{Name: "API_KEY", Value: Secret}, {Name: "DATA", Value: root + "/data"}},
	}
	definition, notes := project.Portable(server, root)
	Equal(t, definition, `{"command":"./bin/serve","args":["data.db","${workspaceFolder}","`+root+`-other","--db=${workspaceFolder}/x.db"],"env":{"API_KEY":"${API_KEY}","DATA":"${workspaceFolder}/data"}}`)
	Contains(t, fmt.Sprint(notes), "Set API_KEY in .env.", "-other is outside the project")

	server.Cwd, server.Args, server.Env = root+"/app", server.Args[:1], nil
	definition, _ = project.Portable(server, root)
	Equal(t, definition, `{"command":"${workspaceFolder}/bin/serve","args":["${workspaceFolder}/data.db"],"cwd":"app"}`)
}

// Whatever a file's layout, a server that is added reads back as it was, and every comment stays.
func TestAddingAServerRoundTrips(t *testing.T) {
	path, random := folder(t), rand.New(rand.NewPCG(20, 1))
	pick := func(texts ...string) string { return texts[random.IntN(len(texts))] }
	for range 150 {
		text := "# top\nversion: 1 # one\n" + pick(
			"", "servers:\n", "servers: .mcp.json # theirs\n", "servers: [.mcp.json]\n", "servers: {a: {command: b}}\n",
			"servers:\n  # first\n  a:\n    command: b # its own\n", "servers:\n  mcpServers:\n    a: {command: b}\n",
		) + pick("", "# last\n", "check:\n  hosts: [claude] # for now\n")
		text = strings.ReplaceAll(text, "\n", pick("\n", "\r\n"))
		before := Must(project.Parse(path, text))(t).Environments[0].Servers
		server := config.Server{Name: pick("new", "yes", "1", "a: b", "é #1"), Transport: config.Stdio, Command: "serve"}
		for range random.IntN(4) {
			server.Args = append(server.Args, pick("no", "010", "a #b", "- x", "!x", "*x", `"q"`, "{a: b}", "null", "two\nlines", "茶"))
		}
		definition, _ := project.Portable(server, filepath.Dir(path))
		written := Must(project.WithServer(text, server.Name, definition))(t)
		after := Must(project.Parse(path, written))(t).Environments[0].Servers
		Equal(t, len(after), len(before)+1)
		Equal(t, after[len(before)].Name+" "+after[len(before)].Target(), server.Name+" "+server.Target())
		Contains(t, written, regexp.MustCompile(`# [a-z ]+`).FindAllString(text, -1)...)
	}
}
