package workspace_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	. "patchbay/backend/coretest"
	"patchbay/backend/flow"
	"patchbay/backend/flowedit"
	"patchbay/backend/mcptest"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/servers"
	"patchbay/backend/session"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

func TestMain(m *testing.M) { Main(m) }

const label = "s (shop)"

func twoEnvironments() string {
	return "version: 1\nservers: {s: " + Entry(WithEnv("STAGE", "dev")) + "}\nenvironments:\n  dev:\n    vars: {word: one}\n" +
		"  staging:\n    vars: {word: two, api_key: ['${SHOP_KEY}']}\n    servers: {s: " + Entry(WithEnv("STAGE", "${SHOP_STAGE}")) + "}\n"
}

func approve(b *Bench) {
	Check(b.T, b.Workspace.Approve(xslices.Map(b.Workspace.Unapproved(), func(asked servers.Consent) string { return asked.Key })))
}

func asked(b *Bench) string {
	return fmt.Sprint(xslices.Map(b.Workspace.Unapproved(), func(asked servers.Consent) string {
		return fmt.Sprint(asked.Kind, ":", asked.Name, asked.Environments, asked.Reads, asked.Rival)
	}))
}

func TestAProjectRunsNothingUntilItIsApprovedAsItWasShown(t *testing.T) {
	b := Open(t).Add(Stdio("mine", mcptest.Options{})).Add(Stdio("s", mcptest.Options{}))
	root := WriteFiles(t, "", "patchbay.yaml", twoEnvironments(), "snapshots/s.json", `{"tools":[{"name":"from_git"}]}`,
		"flows/a.flow.yaml", "version: 1\nsteps: [{server: mine, tool: echo}]")
	Check(t, b.Workspace.Open(filepath.Join(root, "flows"), ""))

	Equal(t, Must(b.Pool.Catalog(b.Ref(label), registry.Tool))(t).Definitions[0].Name, "from_git")
	Contains(t, FailureOf(t, b.Call(label, "echo", ""), wire.StageSettings), "not yet agreed")
	_, problems := b.RunFlow(filepath.Join(root, "flows/a.flow.yaml"), nil)
	Contains(t, problems, "not yet agreed")
	Equal(t, b.Server("mine").Status, session.Disconnected)
	Equal(t, asked(b), "[runsServer:s[dev] []a saved server runsServer:s[staging] [SHOP_STAGE]a saved server readsVariables:api_key[staging] [SHOP_KEY] callsSaved:mine[] []]")

	seen := xslices.Map(b.Workspace.Unapproved(), func(asked servers.Consent) string { return asked.Key })
	WriteFiles(t, root, "flows/b.flow.yaml", "version: 1\nservers: {late: {command: late}}\nsteps: [{tool: echo}]")
	Contains(t, b.Workspace.Approve(seen).Error(), "has changed since")
	approve(b)

	b = b.Restart()
	Check(t, b.Workspace.Resume(t.TempDir(), ""))
	Equal(t, asked(b), "[]")
	Equal(t, b.Call(label, "echo", "").Outcome, wire.OK)
	state, _ := b.RunFlow(filepath.Join(root, "flows/a.flow.yaml"), nil)
	Equal(t, state, flow.Passed)

	// A clone with the same folder name has neither the approval nor the history.
	Check(t, b.Workspace.Open(WriteFiles(t, "", "patchbay.yaml", twoEnvironments()), ""))
	Contains(t, FailureOf(t, b.Call("s (shop-2)", "echo", ""), wire.StageSettings), "not yet agreed")
	Equal(t, b.Workspace.Recent()[1], root)
}

func TestACallGoesToThePickedEnvironmentAndIsReplayedOnlyThere(t *testing.T) {
	b := Open(t)
	root := WriteFiles(t, "", "patchbay.yaml", twoEnvironments(), ".env", "SHOP_STAGE=qa\nSHOP_KEY="+Secret+"\n",
		"flows/a.flow.yaml", "version: 1\nsteps: [{tool: echo, args: {said: '${{ $word }} ${{ $api_key[0] }}'}, expect: ['.json.said == \"two \" + $api_key[0]']}]")
	Check(t, b.Workspace.Open(root, ""))
	approve(b)
	dev, inDev := b.Ref(label), b.Call(label, "echo", "")
	_, problems := b.RunFlow(filepath.Join(root, "flows/a.flow.yaml"), nil)
	Contains(t, problems, "$api_key has no value in the file, nor in the environment dev")

	Check(t, b.Workspace.SetEnvironment("staging"))
	Equal(t, b.Pool.State(dev).Status, session.Disconnected)
	inStaging := b.Call(label, "echo", "")
	state, problems := b.RunFlow(filepath.Join(root, "flows/a.flow.yaml"), nil)
	Equal(t, string(state)+problems, "passed")
	Equal(t, Must(b.Servers.Resolve(t.Context(), b.Ref(label)))(t).Env[0].Value, "qa")
	Contains(t, b.History.CheckServer(inDev.ID, b.Ref(label)).Error(), "went to the environment dev, and this is staging")
	Check(t, b.History.CheckServer(inStaging.ID, b.Ref(label)))

	b = b.Restart()
	b.NowhereStored(Secret)
	Check(t, b.Workspace.Open(root, ""))
	Equal(t, b.Workspace.State().Environment, "staging")
	Equal(t, Must(b.Pool.Call(inDev.ID))(t).Environment+" "+Must(b.Pool.Call(inStaging.ID))(t).Environment, "dev staging")
}

func TestTheProjectFollowsItsFiles(t *testing.T) {
	b := Open(t)
	root := WriteFiles(t, "", "patchbay.yaml", twoEnvironments(), ".env", "SHOP_STAGE=qa\n")
	Check(t, b.Workspace.Open(root, "staging"))
	approve(b)
	first := b.PID(label, "pid")

	// A half-made edit ends no server.
	WriteFiles(t, root, "patchbay.yaml", twoEnvironments()+"chek: {}\n")
	Eventually(t, "the problem", func() bool {
		return len(b.Workspace.State().Problems) == 1 && b.Workspace.State().Problems[0].Line == 9
	})
	Equal(t, b.PID(label, "pid"), first)

	WriteFiles(t, root, "patchbay.yaml", twoEnvironments(), ".env", "SHOP_STAGE=other\n")
	Eventually(t, "the server with the old value to end", func() bool { return Gone(first) })
	Equal(t, asked(b), "[]")

	// Nobody has picked the environment that is left.
	WriteFiles(t, root, "patchbay.yaml", "version: 1\nservers: {s: {command: x}}\nenvironments: {production: }\n")
	Eventually(t, "the loss of the environment", func() bool { return b.Servers.Project() == nil })
	Contains(t, b.Workspace.State().Problems.Error(), `no environment called "staging"`)
	Check(t, b.Workspace.SetEnvironment("production"))
	Equal(t, asked(b), "[runsServer:s[production] []]")
}

func TestAProjectDoesNotGetASignInUnasked(t *testing.T) {
	g := GuardSound(t)
	b := g.SignedIn(Headless)
	root := WriteFiles(t, "", "patchbay.yaml", "version: 1\nservers: {s: {url: '"+g.Server.URL+"'}}\n",
		"flows/a.flow.yaml", "version: 1\nservers: {own: {url: '"+g.Server.URL+"'}}\nsteps: [{tool: echo}]")
	Must(b.Workspace.Use(root, ""))(t)
	Contains(t, FailureOf(t, b.Call(label, "echo", ""), wire.StageSettings), "have not agreed", "patchbay approve")
	_, problems := b.RunFlow(filepath.Join(root, "flows/a.flow.yaml"), nil)
	Contains(t, problems, "have not agreed")

	approve(b)
	Equal(t, b.Call(label, "echo", "").Outcome, wire.OK)
	Equal(t, g.Opened.Load(), 1)
}

func TestASavedRequestHasTheProjectsName(t *testing.T) {
	mine := WithEnv("API_KEY", Secret)
	mine.Name = "mine"
	other := Stdio("personal", mcptest.Options{Replies: map[string][]string{"x": {"y"}}})
	b := Open(t).Add(mine).Add(other)
	root := WriteFiles(t, "", "patchbay.yaml", "# Ours.\nversion: 1\nservers: .mcp.json # as hosts read it\n", ".mcp.json", `{"mcpServers":{"s":`+Entry(WithEnv())+`}}`)
	Check(t, b.Workspace.Open(root, ""))
	save := func(name, server string) (string, error) {
		path, err := b.FlowEdits.Create(name, []flowedit.Edit{{Op: flowedit.Add, Request: &pool.Request{Server: server, Method: wire.CallTool, Name: "echo"}}})
		text, _ := os.ReadFile(path)
		return string(text), err
	}
	Contains(t, Must(save("a", label))(t), "server: s\n")
	Contains(t, Must(save("b", "mine"))(t), "server: s\n") // it runs the same command

	_, err := save("c", "personal")
	Equal(t, errors.Is(err, servers.ErrNotInProject), true)
	Must(b.Workspace.AddServer(t.Context(), "personal"))(t)
	Contains(t, Must(save("c", "personal"))(t), "server: personal\n")
	Equal(t, b.LoadFlow(filepath.Join(root, "flows/c.flow.yaml")).Servers["personal"].String(), "personal (shop)")
	Equal(t, asked(b), "[runsServer:s[] []]")

	Contains(t, fmt.Sprint(Must(b.Workspace.AddServer(t.Context(), "mine"))(t)), "Set API_KEY in .env")
	text := string(Must(os.ReadFile(filepath.Join(root, "patchbay.yaml")))(t))
	Contains(t, text, "# Ours.", "# as hosts read it", "${API_KEY}")
	Lacks(t, text, Secret)
}
