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
	pinNames     = []string{"overrides.protocolVersion", "protocolVersion"}
	// Only hosts that count "timeout" in seconds have these.
	secondsHosts = []string{"autoApprove", "alwaysAllow", "transportType", "disabled", "cmd", "uri"}
	geminiNames  = []string{"httpUrl", "trust", "includeTools", "excludeTools"}
	bareValue    = wire.Pattern(`^(Bearer )?\$[A-Z_][A-Z0-9_]*$`)
)

// settings is an entry, whose members may also be in its "transport".
type settings struct{ gjson.Result }

// find returns the first of the names that has a value, and where it is.
func (s settings) find(names ...string) (string, gjson.Result) {
	for _, name := range names {
		for _, path := range []string{"transport." + name, name} {
			if value := s.Get(path); value.Type != gjson.Null && value.Raw != `""` {
				return path, value
			}
		}
	}
	return "", gjson.Result{}
}

func (s settings) get(names ...string) gjson.Result {
	_, value := s.find(names...)
	return value
}

// reading is settings that remember which of them were taken, so that the rest can be named.
type reading struct {
	settings
	taken map[string]bool
}

func (r reading) take(names ...string) gjson.Result {
	path, value := r.find(names...)
	r.taken[path] = true
	return value
}

// takeText leaves a value of another type to be named.
func (r reading) takeText(names ...string) string {
	if r.get(names...).Type != gjson.String {
		return ""
	}
	return r.take(names...).Str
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
	entry, s := Entry{Server: config.Server{Name: name}}, reading{settings{value}, map[string]bool{}}
	if !launchable(value) {
		entry.Skipped = "it has no command or URL: the host supplies it by other means"
		return entry
	}
	server := &entry.Server
	kind := strings.ToLower(s.takeText(typeNames...))
	switch {
	case s.get(urlNames...).Str == "" || s.get(commandNames...).Exists() && kind != "sse" && kind != "remote" && !strings.Contains(kind, "http"):
		entry.readStdio(s)
	case kind == "ws" || kind == "websocket":
		entry.Skipped = "it uses WebSocket, which is not an MCP transport"
	default:
		entry.readRemote(s, kind)
		entry.readOAuth(s)
	}
	entry.readOptions(s)
	server.BareVariables = s.get(geminiNames...).Exists() ||
		slices.ContainsFunc(slices.Concat(server.Env, server.Headers), func(pair config.Pair) bool { return bareValue().MatchString(pair.Value) })
	describeInputs(server, inputsOf(s.take("inputs")))
	if entry.Skipped == "" {
		entry.noteLeft("These settings", leftovers(value, "", s.taken))
	}
	return entry
}

func (e *Entry) readStdio(s reading) {
	server := &e.Server
	words := slices.Concat(texts(s.take(commandNames...)), texts(s.take("args", "command.args")))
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
	server.Env = append(server.Env, pairs(s.take("env", "command.env", "envs", "environment"))...)
	for _, name := range s.take("env_keys").Array() {
		server.Env = append(server.Env, config.Pair{Name: name.Str, Value: variable(name.Str)})
	}
	// Codex passes these on if they are set, beneath those of "env".
	set := map[string]bool{}
	for _, pair := range server.Env {
		set[pair.Name] = true
	}
	for _, name := range s.take("env_vars").Array() {
		if name := cmp.Or(name.Str, name.Get("name").Str); !set[name] {
			server.Env = append(server.Env, config.Pair{Name: name, Value: variable(name)})
			server.Optional = append(server.Optional, name)
		}
	}
	server.Cwd, server.EnvFile = s.takeText("cwd"), s.takeText("envFile")
}

func (e *Entry) readRemote(s reading, kind string) {
	server := &e.Server
	server.URL = config.WithScheme(s.takeText(urlNames...))
	server.Transport = config.GuessTransport(server.URL)
	if kind == "sse" {
		server.Transport = config.SSE
	} else if strings.Contains(kind, "http") || s.get("httpUrl").Exists() {
		server.Transport = config.HTTP
	}
	if name := s.takeText("bearer_token_env_var"); name != "" {
		server.Headers = []config.Pair{{Name: "Authorization", Value: "Bearer " + variable(name)}}
	}
	server.Headers = append(server.Headers, pairs(s.take("headers", "http_headers", "requestOptions.headers"))...)
	for _, header := range pairs(s.take("env_http_headers")) {
		server.Headers = append(server.Headers, config.Pair{Name: header.Name, Value: variable(header.Value)})
		server.Optional = append(server.Optional, header.Value)
	}
	if len(pairs(s.take("env", "envs"))) > 0 {
		e.Notes = append(e.Notes, "Its environment variables were left behind: a URL takes none.")
	}
	// Not verifySsl: only the user turns that check off.
	server.TLS = config.TLS{
		CAFile:   s.takeText("requestOptions.caBundlePath"),
		CertFile: s.takeText("requestOptions.clientCertificate.cert"), KeyFile: s.takeText("requestOptions.clientCertificate.key"),
	}
}

func (e *Entry) readOAuth(s reading) {
	within := func(names ...string) (paths []string) {
		for _, name := range names {
			paths = append(paths, "oauth."+name, "auth."+name)
		}
		return paths
	}
	setting := func(names ...string) string {
		paths := within(names...)
		return s.takeText(paths...)
	}
	e.Server.OAuth = config.OAuth{
		ClientID:     setting("clientId", "client_id", "CLIENT_ID"),
		ClientSecret: setting("clientSecret", "client_secret", "CLIENT_SECRET"),
		Scopes:       strings.Join(slices.Concat(texts(s.take(within("scopes", "scope")...)), texts(s.take("scopes"))), " "),
		Resource:     s.takeText("oauth_resource"),
		Issuer:       setting("issuer"), RegistrationURL: setting("registrationUrl"),
		AuthorizationURL: setting("authorizationUrl"), TokenURL: setting("tokenUrl"),
		RedirectURI: setting("redirectUri", "redirect_uri"), Params: pairs(s.take(within("authorizationParams")...)),
	}
	if port := s.take(within("callbackPort", "callback_port")...).Int(); port != 0 {
		e.Server.OAuth.RedirectURI = cmp.Or(e.Server.OAuth.RedirectURI, callback(fmt.Sprint(port)))
	}
	if s.get("auth").Str == "oauth" { // which any server gets that asks for it
		s.take("auth")
	}
}

// callback is the redirect URI that hosts with only a port setting have registered.
func callback(port string) string { return "http://localhost:" + port + "/callback" }

func (e *Entry) readOptions(s reading) {
	server := &e.Server
	milliseconds := func(seconds, ms gjson.Result) int64 {
		return int64(max(0, min(cmp.Or(seconds.Num*1000, ms.Num), 1e12)))
	}
	server.ConnectTimeoutMs = milliseconds(s.take("startup_timeout_sec"), s.take("connectionTimeout", "startup_timeout_ms"))
	server.CallTimeoutMs = milliseconds(s.take("tool_timeout_sec"), s.take("requestTimeout", "overrides.timeoutMs"))
	if timeout := s.take("timeout"); timeout.Num >= 1000 && !s.get(secondsHosts...).Exists() {
		server.CallTimeoutMs = milliseconds(gjson.Result{}, timeout)
	} else if timeout.Num > 0 {
		server.CallTimeoutMs = milliseconds(timeout, gjson.Result{})
	}
	if slices.Contains(wire.Revisions, s.get(pinNames...).Str) {
		server.Protocol = s.takeText(pinNames...)
	}
	for _, root := range s.take("roots").Array() {
		server.Roots = append(server.Roots, cmp.Or(root.Str, root.Get("uri").Str))
	}
	if s.get("disabled").Bool() || s.get("enabled").Type == gjson.False {
		e.Notes = append(e.Notes, "It is disabled in its host.")
	}
	if s.takeText("secrets") != "" {
		e.Notes = append(e.Notes, "Its environment and headers are encrypted, so they were left behind.")
	}
}
