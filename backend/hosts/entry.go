package hosts

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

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

func variable(name string) string { return "${" + name + "}" }

func readEntry(name string, value gjson.Result) Entry {
	entry, s := Entry{Server: config.Server{Name: name}}, reading{settings{value}, map[string]bool{}, new([]string)}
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
	s.takeIf([]string{"inputs"}, func(inputs gjson.Result) bool {
		describeInputs(server, inputsOf(inputs))
		return inputs.IsArray()
	})
	if entry.Skipped == "" {
		entry.noteLeft("These settings", append(leftovers(value, "", s.taken), *s.left...))
	}
	return entry
}

func (e *Entry) readStdio(s reading) {
	server := &e.Server
	words := s.takeWords(commandNames...)
	if command := s.takeText(commandNames...); command != "" {
		words = []string{command}
	}
	words = append(words, s.takeWords("args", "command.args")...)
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
	server.Env = append(server.Env, s.takePairs("=", "env", "command.env", "envs", "environment")...)
	for _, name := range s.takeTexts("", "env_keys") {
		server.Env = append(server.Env, config.Pair{Name: name, Value: variable(name)})
	}
	// Codex passes these on if they are set, beneath those of "env".
	set := map[string]bool{}
	for _, pair := range server.Env {
		set[pair.Name] = true
	}
	for _, name := range s.takeTexts("name", "env_vars") {
		if !set[name] {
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
	server.Headers = s.takePairs(":", "headers", "http_headers", "requestOptions.headers")
	for _, header := range s.takePairs("", "env_http_headers") {
		server.Headers = append(server.Headers, config.Pair{Name: header.Name, Value: variable(header.Value)})
		server.Optional = append(server.Optional, header.Value)
	}
	if name := s.takeText("bearer_token_env_var"); name != "" {
		others := xslices.Filter(server.Headers, func(header config.Pair) bool { return !strings.EqualFold(header.Name, "Authorization") })
		if len(others) < len(server.Headers) {
			e.Notes = append(e.Notes, "Its Authorization header was left behind: bearer_token_env_var takes its place.")
		}
		server.Headers = append([]config.Pair{{Name: "Authorization", Value: "Bearer " + variable(name)}}, others...)
	}
	if len(s.takePairs("=", "env", "envs")) > 0 {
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
		Scopes:       strings.Join(slices.Concat(s.takeTexts("", within("scopes", "scope")...), s.takeTexts("", "scopes")), " "),
		Resource:     s.takeText("oauth_resource"),
		Issuer:       setting("issuer"), RegistrationURL: setting("registrationUrl"),
		AuthorizationURL: setting("authorizationUrl"), TokenURL: setting("tokenUrl"),
		RedirectURI: setting("redirectUri", "redirect_uri"), Params: s.takePairs("", within("authorizationParams")...),
	}
	s.takeIf(within("callbackPort", "callback_port"), func(value gjson.Result) bool {
		port, err := strconv.ParseUint(text(value), 10, 16)
		if err == nil && port != 0 {
			e.Server.OAuth.RedirectURI = cmp.Or(e.Server.OAuth.RedirectURI, callback(fmt.Sprint(port)))
		}
		return err == nil
	})
	if s.get("auth").Str == "oauth" { // which any server gets that asks for it
		s.takeText("auth")
	}
}

// callback is the redirect URI that hosts with only a port setting have registered.
func callback(port string) string { return "http://localhost:" + port + "/callback" }

func (e *Entry) readOptions(s reading) {
	server := &e.Server
	server.ConnectTimeoutMs = cmp.Or(s.takeTimeout(time.Second, "startup_timeout_sec"), s.takeTimeout(time.Millisecond, "connectionTimeout", "startup_timeout_ms"))
	unit := time.Second
	if s.get("timeout").Float() >= 1000 && !s.get(secondsHosts...).Exists() {
		unit = time.Millisecond
	}
	server.CallTimeoutMs = cmp.Or(s.takeTimeout(unit, "timeout"), s.takeTimeout(time.Second, "tool_timeout_sec"),
		s.takeTimeout(time.Millisecond, "requestTimeout", "overrides.timeoutMs"))
	if slices.Contains(wire.Revisions, s.get(pinNames...).Str) {
		server.Protocol = s.takeText(pinNames...)
	}
	server.Roots = s.takeTexts("uri", "roots")
	if s.get("disabled").Bool() || s.get("enabled").Type == gjson.False {
		e.Notes = append(e.Notes, "It is disabled in its host.")
	}
	if s.takeText("secrets") != "" {
		e.Notes = append(e.Notes, "Its environment and headers are encrypted, so they were left behind.")
	}
}
