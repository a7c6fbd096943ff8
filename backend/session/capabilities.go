package session

import (
	"fmt"

	"patchbay/backend/config"
	"patchbay/backend/wire"
)

// capabilities declares what we can answer, as far as the revision has it and the server's settings allow.
func (e *endpoint) capabilities(revision string) string {
	can := e.server.Declares()
	sampling, elicitation, tasks, apps, tasksExtension := "{}", "", "", "", ""
	if revision >= wire.Revision20250618 {
		elicitation = "{}"
		apps = onlyIf(can.Apps, wire.Object("mimeTypes", wire.Array([]string{wire.Quote(wire.AppMimeType)})))
	}
	if revision >= wire.Revision20251125 {
		sampling = wire.Object("tools", onlyIf(can.SamplingTools, "{}"))
		elicitation = wire.Object("form", "{}", "url", onlyIf(can.URLElicitation, "{}"))
	}
	if revision == wire.Revision20251125 {
		tasks = `{"list":{},"cancel":{},"requests":{"sampling":{"createMessage":{}},"elicitation":{"create":{}}}}`
	}
	if revision >= wire.Revision20260728 {
		tasksExtension = onlyIf(can.TasksExtension, "{}")
	}
	extensions := wire.Object(
		"io.modelcontextprotocol/ui", apps, "io.modelcontextprotocol/tasks", tasksExtension,
		"io.modelcontextprotocol/oauth-client-credentials", onlyIf(revision >= wire.Revision20251125, e.usesGrant(config.ClientCredentials)),
		"io.modelcontextprotocol/enterprise-managed-authorization", onlyIf(revision >= wire.Revision20251125, e.usesGrant(config.Enterprise)),
	)
	return wire.Object(
		"sampling", onlyIf(can.Sampling, sampling), "elicitation", onlyIf(can.Elicitation, elicitation), "roots", onlyIf(can.Roots, "{}"),
		"tasks", onlyIf(can.Tasks, tasks), "extensions", onlyIf(extensions != "{}", extensions),
	)
}

func onlyIf(declared bool, value string) string {
	if declared {
		return value
	}
	return ""
}

// undeclared says why the host that we stand in for would refuse a question, or "" if it would not.
func (e *endpoint) undeclared(question Question) string {
	if e.server.As == "" {
		return ""
	}
	can, needed := e.server.Declares(), ""
	switch {
	case question.Method == Elicit && !can.Elicitation:
		needed = "elicitation"
	case question.Method == Elicit && question.Params.Get("mode").Str == "url" && !can.URLElicitation:
		needed = "elicitation by URL"
	case question.Method == Sample && !can.Sampling:
		needed = "sampling"
	case question.Method == "roots/list" && !can.Roots:
		needed = "roots"
	default:
		return ""
	}
	return fmt.Sprintf("The server sent %s, but %s does not declare %s, so it was refused.", question.Method, e.server.As, needed)
}
