package hosts

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/pretty"

	"patchbay/backend/config"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// Snippet is servers written for a host.
type Snippet struct {
	Text  string   `json:"text"`
	Notes []string `json:"notes"` // what the user must still do, and what could not be written
}

var (
	notInVariable = wire.Pattern(`[^A-Z0-9]+`)
	schemed       = wire.Pattern(`(?i)^(bearer|basic|token) `)
	wholeGap      = wire.Pattern(`^(Bearer )?<(\w+)>$`)
)

// Export writes servers as the host wants them, with a reference in place of
// each secret. It resolves no variable.
func (h Host) Export(servers []config.Server) (Snippet, error) {
	w := newWriter(*h.writes, servers...)
	var members []string
	for _, server := range servers {
		members = append(members, server.Name, w.entry(server))
	}
	text := []byte(wire.Object(w.root, wire.Object(members...)))
	if !w.toml {
		return Snippet{Text: string(pretty.Pretty(text)), Notes: w.notes}, nil
	}
	var document map[string]any
	err := json.Unmarshal(text, &document)
	if err == nil {
		text, err = toml.Marshal(document)
	}
	// A bare table heading would clash with the one in the user's file.
	return Snippet{Text: strings.TrimPrefix(string(text), "["+w.root+"]\n"), Notes: w.notes}, err
}

type writer struct {
	dialect
	notes    []string
	meanings map[string]string // what each variable of the snippet stands for
}

func newWriter(d dialect, servers ...config.Server) *writer {
	w := &writer{dialect: d, notes: []string{}, meanings: map[string]string{}}
	for _, server := range servers {
		// The user's own variables keep their names.
		server.Expand(func(found config.Reference) string {
			w.meanings[found.Variable] = "itself"
			return ""
		})
	}
	return w
}

func (w *writer) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(w.notes, text) {
		w.notes = append(w.notes, text)
	}
}

func (w *writer) reference(name string) string {
	if w.variable == "" {
		w.note("Supply a value for <%s>.", name)
		return "<" + name + ">"
	}
	w.note("Set %s in the host's environment.", name)
	return fmt.Sprintf(w.variable, name)
}

// referenceTo is reference for a name that we made up. It numbers a name that
// stands for something else already, or one server would be sent another's secret.
func (w *writer) referenceTo(server, wanted, meaning string) string {
	name := wanted
	for number := 2; w.meanings[name] != "" && w.meanings[name] != meaning; number++ {
		name = fmt.Sprintf("%s_%d", wanted, number)
	}
	w.meanings[name] = meaning
	if name != wanted {
		w.note("%s: its %s is called %s here, since that name stands for another value.", server, wanted, name)
	}
	return w.reference(name)
}

func variableName(words ...string) string {
	name := strings.Trim(notInVariable().ReplaceAllString(strings.ToUpper(strings.Join(words, "_")), "_"), "_")
	if name == "" || name[0] <= '9' {
		return "MCP_" + name
	}
	return name
}

// portable returns the server with the host's references, and none of its secrets.
func (w *writer) portable(server config.Server) config.Server {
	server = server.WithoutAbsent(func(name string) (string, bool) { return name, true }) // the host looks variables up
	if lean := server.WithoutFallbacks(); !w.inherits && len(lean.Headers) < len(server.Headers) {
		w.note("%s: the value that a header has while its variable is unset is not exported.", server.Name)
		server = lean
	}
	server.OAuth = config.OAuth{}
	public, hidden := server.Hide()
	public = public.Expand(func(found config.Reference) string {
		switch {
		case found.File != "":
			return w.referenceTo(server.Name, variableName(filepath.Base(found.File)), "file "+filepath.Join(server.Folder, found.File))
		case found.Input != nil && (found.Input.Value != "" || found.Input.Optional):
			return found.Input.Value
		case found.Input != nil:
			return w.referenceTo(server.Name, variableName(found.Input.Name), "input of "+server.Name)
		case w.defaults && (found.HasDefault || slices.Contains(server.Optional, found.Variable)):
			return "${" + found.Variable + ":-" + found.Default + "}"
		}
		return w.reference(found.Variable)
	})
	return public.Rewrite(func(text string) string {
		return wire.MaskPattern.ReplaceAllStringFunc(text, func(mask string) string {
			name := wire.Label(mask)
			if !slices.ContainsFunc(server.Env, func(pair config.Pair) bool { return pair.Name == name }) {
				name = variableName(server.Name, strings.Replace(name, "Authorization", "token", 1))
			}
			scheme := schemed().FindString(hidden[mask])
			return scheme + w.referenceTo(server.Name, name, "secret "+strings.TrimPrefix(hidden[mask], scheme))
		})
	})
}

func (w *writer) entry(original config.Server) string {
	server := w.portable(original)
	var members []string
	set := func(key, setting, value string) {
		if key != "" {
			members = append(members, key, value)
		} else if value != "" {
			w.note("%s: this host has no setting for its %s.", server.Name, setting)
		}
	}
	if !reflect.DeepEqual(original.Clone().OAuth, server.OAuth) || server.TLS != (config.TLS{}) {
		w.note("%s: its OAuth and TLS settings are not exported.", server.Name)
	}
	if server.ConnectTimeoutMs != 0 || server.CallTimeoutMs != 0 {
		w.note("%s: its timeouts are not exported.", server.Name)
	}
	if len(server.Roots) > 0 {
		w.note("%s: its roots are not exported.", server.Name)
	}
	if server.Transport != config.Stdio && w.httpURL == "" {
		server = throughBridge(server)
	}
	set("type", "", optional(map[config.Transport]string{config.Stdio: w.stdio, config.HTTP: w.http, config.SSE: w.sse}[server.Transport]))
	if server.Transport != config.Stdio {
		set(map[config.Transport]string{config.HTTP: w.httpURL, config.SSE: w.sseURL}[server.Transport], "", wire.Quote(server.URL))
		members = append(members, w.inherited(&server)...)
		set(w.headers, "headers", object(server.Headers))
		return wire.Object(members...)
	}
	if w.oneArray {
		set("command", "", array(append([]string{server.Command}, server.Args...)))
	} else {
		members = append(members, "command", wire.Quote(server.Command), "args", array(server.Args))
	}
	members = append(members, w.inherited(&server)...)
	set(w.env, "environment", object(server.Env))
	set(w.envFile, "environment file", optional(server.EnvFile))
	if original.Cwd != "" || w.cwd != "" {
		set(w.cwd, "working folder", optional(server.Cwd))
	}
	return wire.Object(members...)
}

// throughBridge reaches a URL from a host that only starts commands.
func throughBridge(server config.Server) config.Server {
	bridged := config.Server{Name: server.Name, Transport: config.Stdio, Command: "npx", Args: []string{"-y", "mcp-remote", server.URL}}
	for _, header := range server.Headers {
		// On Windows the host splits an argument at its spaces, so mcp-remote reads the value from a variable.
		if strings.ContainsAny(header.Value, " \t") {
			name := variableName(header.Name, "header")
			isTaken := func(pair config.Pair) bool { return pair.Name == name }
			for number := 2; slices.ContainsFunc(bridged.Env, isTaken); number++ {
				name = variableName(header.Name, "header", fmt.Sprint(number))
			}
			bridged.Env = append(bridged.Env, config.Pair{Name: name, Value: header.Value})
			header.Value = variable(name)
		}
		bridged.Args = append(bridged.Args, "--header", header.Name+":"+header.Value)
	}
	return bridged
}

// inherited moves the values that are one variable to the settings with which
// Codex passes a variable on, and returns those.
func (w *writer) inherited(server *config.Server) (members []string) {
	if !w.inherits {
		return nil
	}
	var names []string
	var headers []config.Pair
	taken := func(name string) bool {
		w.notes = slices.DeleteFunc(w.notes, func(note string) bool { return note == "Supply a value for <"+name+">." })
		w.note("Set %s in the host's environment.", name)
		return true
	}
	server.Env = slices.DeleteFunc(server.Env, func(pair config.Pair) bool {
		if pair.Value != "<"+pair.Name+">" {
			return false
		}
		names = append(names, pair.Name)
		return taken(pair.Name)
	})
	server.Headers = slices.DeleteFunc(server.Headers, func(pair config.Pair) bool {
		switch match := wholeGap().FindStringSubmatch(pair.Value); {
		case match != nil && match[1] == "":
			headers = append(headers, config.Pair{Name: pair.Name, Value: match[2]})
			return taken(match[2])
		case match != nil && strings.EqualFold(pair.Name, "Authorization"):
			members = []string{"bearer_token_env_var", wire.Quote(match[2])}
			return taken(match[2])
		}
		return false
	})
	return append(members, "env_vars", array(names), "env_http_headers", object(headers))
}

// These give "" for nothing, which leaves a member out.

func optional(text string) string {
	if text == "" {
		return ""
	}
	return wire.Quote(text)
}

func array(texts []string) string {
	return strings.TrimPrefix(wire.Array(xslices.Map(texts, wire.Quote)), "[]")
}

func object(pairs []config.Pair) string {
	var members []string
	for _, pair := range pairs {
		members = append(members, pair.Name, wire.Quote(pair.Value))
	}
	return strings.TrimPrefix(wire.Object(members...), "{}")
}
