package mock

import (
	"cmp"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

// listMembers names the member of each list's result that holds its entries.
var listMembers = map[string]string{
	"tools/list": "tools", "prompts/list": "prompts", "resources/list": "resources", "resources/templates/list": "resourceTemplates",
}

// about is what the recorded server said of itself, as JSON.
type about struct {
	info, instructions string
	capabilities       gjson.Result
	lists              map[string][]*listing // by method, the latest last
}

// listing is one fetch of a list, with all of its pages.
type listing struct {
	at      time.Time
	entries []string
	named   map[string]string
}

func newAbout(name string) about {
	return about{info: wire.Object("name", wire.Quote(name), "version", `"recorded"`), lists: map[string][]*listing{}}
}

// learn reads handshakes and lists. A later handshake replaces an earlier.
func (a *about) learn(frames []*wire.Frame) {
	continued := map[string]bool{} // whether a list's last page promised another
	for _, frame := range frames {
		member, handshake := listMembers[frame.Method], frame.Method == "initialize" || frame.Method == "server/discover"
		if member != "" && frame.Kind == wire.Request && !wire.Peek(frame.Body).Params.Get("cursor").Exists() {
			continued[frame.Method] = false
		}
		if frame.Kind != wire.Result || frame.Direction != wire.In || member == "" && !handshake {
			continue
		}
		messages, _ := wire.Parse(frame.Body)
		if len(messages) != 1 {
			continue
		}
		result := messages[0].Value
		if handshake {
			a.info = cmp.Or(result.Get("serverInfo").Raw, result.Get("_meta."+gjson.Escape(serverInfoKey)).Raw, a.info)
			a.capabilities, a.instructions = result.Get("capabilities"), result.Get("instructions").Raw
			continue
		}
		if !continued[frame.Method] {
			a.lists[frame.Method] = append(a.lists[frame.Method], &listing{named: map[string]string{}})
		}
		list := a.latest(frame.Method)
		list.at = frame.At
		for _, entry := range result.Get(member).Array() {
			list.entries = append(list.entries, entry.Raw)
			list.named[entry.Get("name").Str] = entry.Raw
		}
		continued[frame.Method] = result.Get("nextCursor").Str != ""
	}
}

func (a *about) latest(method string) *listing {
	if len(a.lists[method]) == 0 {
		return &listing{}
	}
	return a.lists[method][len(a.lists[method])-1]
}

// list returns all of a list in one page, or "" for another method.
func (a *about) list(method string) string {
	if listMembers[method] == "" {
		return ""
	}
	return wire.Object(listMembers[method], wire.Array(a.latest(method).entries))
}

// offered leaves out what a recording cannot do: tasks, changes and subscriptions.
func (a *about) offered() string {
	var members []string
	for _, name := range []string{"tools", "resources", "prompts", "completions", "logging"} {
		if a.capabilities.Get(name).Exists() || !a.capabilities.Exists() {
			members = append(members, name, "{}")
		}
	}
	return wire.Object(members...)
}

func (a *about) initialize(revision string) string {
	if !slices.Contains(wire.Revisions, revision) || revision > wire.Revision20251125 {
		revision = wire.Revision20251125
	}
	return wire.Object("protocolVersion", wire.Quote(revision), "capabilities", a.offered(), "serverInfo", a.info, "instructions", a.instructions)
}

func (a *about) discover() string {
	return wire.Object("supportedVersions", revisions(), "capabilities", a.offered(), "instructions", a.instructions,
		"_meta", wire.Object(serverInfoKey, a.info))
}
