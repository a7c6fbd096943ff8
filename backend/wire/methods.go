package wire

// A StandardMethod is one that MCP lets a client send.
type StandardMethod struct {
	Method, About string
	Params        string // JSON to fill in; empty if it needs none
	// The first revision that has it, and the first that no longer does.
	since, until string
}

// The methods of the skills extension.
const (
	ListSkills = "skills/list"
	GetSkill   = "skills/get"
)

const (
	withTasks = Revision20251125
	stateless = Revision20260728
)

// StandardMethods lists them in the order that they are suggested.
var StandardMethods = []StandardMethod{
	{"ping", "Check that it answers", "", "", stateless},
	{"server/discover", "Revisions and capabilities", "", stateless, ""},
	{"tools/list", "One page of tools", "", "", ""},
	{CallTool, "Call a tool", `{"name":"","arguments":{}}`, "", ""},
	{"resources/list", "One page of resources", "", "", ""},
	{"resources/templates/list", "One page of templates", "", "", ""},
	{ReadResource, "Read a resource", `{"uri":""}`, "", ""},
	{Subscribe, "Ask for updates", `{"uri":""}`, "", stateless},
	{Unsubscribe, "End updates", `{"uri":""}`, "", stateless},
	{"subscriptions/listen", "Stream changes", `{"notifications":{"toolsListChanged":true}}`, stateless, ""},
	{"prompts/list", "One page of prompts", "", "", ""},
	{GetPrompt, "Render a prompt", `{"name":"","arguments":{}}`, "", ""},
	{ListSkills, "One page of skills", "", stateless, ""},
	{GetSkill, "A skill's entry", `{"uri":""}`, stateless, ""},
	{"resources/directory/read", "What a skill's folder holds", `{"uri":""}`, stateless, ""},
	{Complete, "Complete an argument", `{"ref":{"type":"ref/prompt","name":""},"argument":{"name":"","value":""}}`, "", ""},
	{"logging/setLevel", "Set the log level", `{"level":"debug"}`, "", stateless},
	{"tasks/get", "A task's status", `{"taskId":""}`, withTasks, ""},
	{"tasks/result", "A task's result", `{"taskId":""}`, withTasks, stateless},
	{"tasks/list", "One page of tasks", "", withTasks, stateless},
	{"tasks/update", "Answer a task", `{"taskId":"","inputResponses":{}}`, stateless, ""},
	{"tasks/cancel", "Cancel a task", `{"taskId":""}`, withTasks, ""},
	{"initialize", "Shake hands again", `{"protocolVersion":"` + Revision20251125 + `","capabilities":{},"clientInfo":{"name":"patchbay","version":"0"}}`, "", stateless},
	{"notifications/cancelled", "Withdraw a request", `{"requestId":0,"reason":""}`, "", ""},
	{"notifications/initialized", "End the handshake", "", "", stateless},
	{"notifications/roots/list_changed", "Announce new roots", "", "", stateless},
}

// IsIn reports whether a revision has the method. One that is not known, "", has all.
func (m StandardMethod) IsIn(revision string) bool {
	return revision == "" || revision >= m.since && (m.until == "" || revision < m.until)
}
