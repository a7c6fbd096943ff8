package config

import (
	"fmt"
	"slices"
	"strings"
)

// Host is a program or an API that gives a server's tools to a model. docs/hosts.md has the sources.
type Host struct {
	ID    string
	Label string
	// Client is the program whose capabilities and handling of results stand for the host.
	Client   string
	Declares Capabilities
}

// Capabilities is what a client tells a server that it can do.
type Capabilities struct {
	Elicitation    bool
	URLElicitation bool
	Sampling       bool
	SamplingTools  bool
	Roots          bool
	Apps           bool
	Tasks          bool // as 2025-11-25 has them
	TasksExtension bool
}

// Hosts has every host, in the order shown.
var Hosts = []Host{
	{"claude", "Claude", "Claude Code", Capabilities{Elicitation: true, Roots: true}},
	{"openai", "OpenAI", "Codex", Capabilities{Elicitation: true, URLElicitation: true, Apps: true}},
	{"gemini", "Gemini", "Gemini CLI", Capabilities{Roots: true}},
	{"vscode", "VS Code", "VS Code", Capabilities{Elicitation: true, URLElicitation: true, Sampling: true, Roots: true, Apps: true, Tasks: true}},
	{"cursor", "Cursor", "Cursor", Capabilities{Elicitation: true, Roots: true, Apps: true}},
	{"bedrock", "Bedrock", "AgentCore", Capabilities{Elicitation: true}},
	{"claude-strict", "Claude strict", "Claude Code", Capabilities{Elicitation: true, Roots: true}},
	{"openai-strict", "OpenAI strict", "Codex", Capabilities{Elicitation: true, URLElicitation: true, Apps: true}},
	{"claude-code", "Claude Code", "Claude Code", Capabilities{Elicitation: true, Roots: true}},
	{"claude-ai", "claude.ai", "claude.ai", Capabilities{Apps: true}},
	{"codex", "Codex", "Codex", Capabilities{Elicitation: true, URLElicitation: true, Apps: true}},
	{"chatgpt", "ChatGPT", "ChatGPT", Capabilities{Apps: true}},
	{"gemini-cli", "Gemini CLI", "Gemini CLI", Capabilities{Roots: true}},
}

// HostIDs returns the id of each host.
func HostIDs() []string {
	ids := make([]string, len(Hosts))
	for i, host := range Hosts {
		ids[i] = host.ID
	}
	return ids
}

// FindHost returns the host with an id. Its error lists the ids that there are.
func FindHost(id string) (Host, error) {
	at := slices.IndexFunc(Hosts, func(host Host) bool { return host.ID == id })
	if at < 0 {
		return Host{}, fmt.Errorf("%q is not a host; these are: %s", id, strings.Join(HostIDs(), ", "))
	}
	return Hosts[at], nil
}

// Declares returns the capabilities to declare to the server: those of the host in As, or else all of ours.
func (s Server) Declares() Capabilities {
	if s.As != "" {
		host, _ := FindHost(s.As) // Check has refused any other
		return host.Declares
	}
	return Capabilities{
		Elicitation: true, URLElicitation: true, Sampling: true, SamplingTools: true,
		Roots: len(s.Roots) > 0, Apps: true, Tasks: true, TasksExtension: true,
	}
}

// Names lists the capabilities in words.
func (c Capabilities) Names() []string {
	names := []string{}
	add := func(declared bool, name string) {
		if declared {
			names = append(names, name)
		}
	}
	add(c.Elicitation && c.URLElicitation, "elicitation")
	add(c.Elicitation && !c.URLElicitation, "elicitation (forms)")
	add(c.Sampling, "sampling")
	add(c.Roots, "roots")
	add(c.Apps, "apps")
	add(c.Tasks, "tasks")
	return names
}
