package hosts

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// The names that hosts give each setting, the most common first.
var (
	commandNames = []string{"command.path", "command", "cmd"}
	urlNames     = []string{"httpUrl", "url", "serverUrl", "uri", "baseUrl"}
	typeNames    = []string{"type", "transportType", "transport"}
	// Only hosts that count "timeout" in seconds have these.
	secondsHosts = []string{"autoApprove", "alwaysAllow", "transportType", "disabled", "cmd", "uri"}
	geminiNames  = []string{"httpUrl", "trust", "includeTools", "excludeTools"}
	bareValue    = wire.Pattern(`^(Bearer )?\$[A-Z_][A-Z0-9_]*$`)
)

// settings is an entry, whose members may also be in its "transport".
type settings struct{ gjson.Result }

func (s settings) get(names ...string) gjson.Result {
	for _, name := range names {
		for _, value := range []gjson.Result{s.Get("transport." + name), s.Get(name)} {
			if value.Type != gjson.Null && value.Raw != `""` {
				return value
			}
		}
	}
	return gjson.Result{}
}

func launchable(entry gjson.Result) bool {
	s := settings{entry}
	command := s.get(commandNames...)
	return entry.IsObject() && (command.Type == gjson.String || command.IsArray() || s.get(urlNames...).Type == gjson.String)
}

// text is a string's text, and any other value as it is written.
func text(value gjson.Result) string {
	if value.Type == gjson.String || value.Type == gjson.Null {
		return value.Str
	}
	return value.Raw
}

func texts(list gjson.Result) []string { return xslices.Map(list.Array(), text) }

// pairs reads a map, or a list of names and values.
func pairs(value gjson.Result) (all []config.Pair) {
	for key, item := range value.ForEach {
		if value.IsObject() && item.Type != gjson.Null {
			all = append(all, config.Pair{Name: key.Str, Value: text(item)})
		} else if name := (settings{item}).get("name", "key"); name.Str != "" {
			all = append(all, config.Pair{Name: name.Str, Value: text(item.Get("value"))})
		}
	}
	return all
}

func variable(name string) string { return "${" + name + "}" }

func readEntry(name string, value gjson.Result) Entry {
	entry, s := Entry{Server: config.Server{Name: name}}, settings{value}
	if !launchable(value) {
		entry.Skipped = "it has no command or URL: the host supplies it by other means"
		return entry
	}
	server := &entry.Server
	kind := strings.ToLower(s.get(typeNames...).Str)
	address, command := s.get(urlNames...).Str, s.get(commandNames...)
	switch {
	case address == "" || command.Exists() && kind != "sse" && kind != "remote" && !strings.Contains(kind, "http"):
		entry.readStdio(s, command)
	case kind == "ws" || kind == "websocket":
		entry.Skipped = "it uses WebSocket, which is not an MCP transport"
	default:
		entry.readRemote(s, address, kind)
	}
	entry.readOptions(s)
	server.BareVariables = s.get(geminiNames...).Exists() ||
		slices.ContainsFunc(slices.Concat(server.Env, server.Headers), func(pair config.Pair) bool { return bareValue().MatchString(pair.Value) })
	return entry
}

func (e *Entry) readStdio(s settings, command gjson.Result) {
	server := &e.Server
	words := slices.Concat(texts(command), texts(s.get("args", "command.args")))
	if len(words) == 0 {
		e.Skipped = "its command is empty"
		return
	}
	server.Transport, server.Command, server.Args = config.Stdio, words[0], words[1:]
	// Some hosts hand the command to a shell, so people write all of it there.
	if first, _, spaced := strings.Cut(words[0], " "); spaced && len(words) == 1 && !strings.ContainsAny(first, `/\$`) {
		if split, err := config.ParseTarget(words[0]); err == nil && split.Command != "" {
			server.Command, server.Args, server.Env = split.Command, split.Args, split.Env
		}
	}
	server.Env = append(server.Env, pairs(s.get("env", "command.env", "envs", "environment"))...)
	for _, name := range s.get("env_vars", "env_keys").Array() {
		name := cmp.Or(name.Str, name.Get("name").Str)
		server.Env = append(server.Env, config.Pair{Name: name, Value: variable(name)})
	}
	server.Cwd, server.EnvFile = s.get("cwd").Str, s.get("envFile").Str
}

func (e *Entry) readRemote(s settings, address, kind string) {
	server := &e.Server
	server.URL, server.Transport = address, config.GuessTransport(address)
	if kind == "sse" {
		server.Transport = config.SSE
	} else if strings.Contains(kind, "http") || s.get("httpUrl").Exists() {
		server.Transport = config.HTTP
	}
	if name := s.get("bearer_token_env_var").Str; name != "" {
		server.Headers = []config.Pair{{Name: "Authorization", Value: "Bearer " + variable(name)}}
	}
	server.Headers = append(server.Headers, pairs(s.get("headers", "http_headers", "requestOptions.headers"))...)
	for _, header := range pairs(s.get("env_http_headers")) {
		server.Headers = append(server.Headers, config.Pair{Name: header.Name, Value: variable(header.Value)})
	}
	if len(pairs(s.get("env", "envs"))) > 0 {
		e.Notes = append(e.Notes, "Its environment variables were left behind: a URL takes none.")
	}
	auth := settings{s.get("oauth", "auth")}
	server.OAuth = config.OAuth{
		ClientID:         auth.get("clientId", "client_id", "CLIENT_ID").Str,
		ClientSecret:     auth.get("clientSecret", "client_secret", "CLIENT_SECRET").Str,
		Scopes:           strings.Join(slices.Concat(texts(auth.get("scopes", "scope")), texts(s.get("scopes"))), " "),
		AuthorizationURL: auth.get("authorizationUrl").Str, TokenURL: auth.get("tokenUrl").Str,
		RedirectURI: auth.get("redirectUri", "redirect_uri").Str, Params: pairs(auth.get("authorizationParams")),
	}
	if port := auth.get("callbackPort", "callback_port").Int(); port != 0 {
		server.OAuth.RedirectURI = callback(fmt.Sprint(port))
	}
}

// callback is the redirect URI that hosts with only a port setting have registered.
func callback(port string) string { return "http://localhost:" + port + "/callback" }

func (e *Entry) readOptions(s settings) {
	server := &e.Server
	milliseconds := func(seconds, ms gjson.Result) int64 {
		return int64(max(0, min(cmp.Or(seconds.Num*1000, ms.Num), 1e12)))
	}
	server.ConnectTimeoutMs = milliseconds(s.get("startup_timeout_sec"), s.get("connectionTimeout", "startup_timeout_ms"))
	server.CallTimeoutMs = milliseconds(s.get("tool_timeout_sec"), s.get("requestTimeout", "overrides.timeoutMs"))
	if timeout := s.get("timeout"); timeout.Num >= 1000 && !s.get(secondsHosts...).Exists() {
		server.CallTimeoutMs = milliseconds(gjson.Result{}, timeout)
	} else if timeout.Num > 0 {
		server.CallTimeoutMs = milliseconds(timeout, gjson.Result{})
	}
	if pin := s.get("overrides.protocolVersion", "protocolVersion").Str; slices.Contains(wire.Revisions, pin) {
		server.Protocol = pin
	}
	for _, root := range s.get("roots").Array() {
		server.Roots = append(server.Roots, cmp.Or(root.Str, root.Get("uri").Str))
	}
	if s.get("disabled").Bool() || s.get("enabled").Type == gjson.False {
		e.Notes = append(e.Notes, "It is disabled in its host.")
	}
	if s.get("secrets").Type == gjson.String {
		e.Notes = append(e.Notes, "Its environment and headers are encrypted, so they were left behind.")
	}
}
