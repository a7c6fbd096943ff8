package hosts

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	"patchbay/backend/textfile"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// addOptions are those of `claude mcp add`, `codex mcp add` and `gemini mcp add`
// that take a value, by the setting that each gives. "" has no bearing on connecting.
var addOptions = map[string]string{
	"-t": "transport", "--transport": "transport", "-e": "env", "--env": "env", "-H": "header", "--header": "header",
	"--url": "url", "--bearer-token-env-var": "bearer", "--callback-port": "port", "--client-id": "client",
	"--oauth-client-id": "client", "--oauth-client-secret": "secret", "--oauth-resource": "resource", "--oauth-client-registration": "other",
	"-s": "", "--scope": "", "--description": "", "--include-tools": "", "--exclude-tools": "",
	"--type": "transport", "--timeout": "timeout", "-c": "other", "--config": "other", "--enable": "", "--disable": "",
}

// addSwitches are those that take none.
var addSwitches = map[string]string{"--client-secret": "askSecret", "--trust": ""}

// amongArguments are the options that a host still takes as its own once the command has begun. Codex takes none.
var amongArguments = map[string][]string{
	"claude": strings.Fields("-s --scope -t --transport -e --env -H --header --client-id --callback-port"),
	"gemini": strings.Fields("-s --scope -t --transport --type -e --env -H --header --timeout --description --include-tools --exclude-tools"),
	"codex":  nil,
}

// takesAmongArguments holds any other host to what Claude Code and Gemini CLI have in common.
func takesAmongArguments(host, option string) bool {
	host, _, _ = strings.Cut(strings.ToLower(host), ".") // claude.exe
	if own, listed := amongArguments[host]; listed {
		return slices.Contains(own, option)
	}
	return slices.Contains(amongArguments["claude"], option) && slices.Contains(amongArguments["gemini"], option)
}

var headerLine = wire.Pattern(`^[\w-]+:`)

// option is one of an add line's. An unknown one is its own setting.
type option struct{ name, setting, value string }

func (o option) isUnknown() bool { return o.setting == o.name }

// options hands out each setting once, so that the rest can be named.
type options []option

func (o *options) take(setting string) (values []string) {
	*o = slices.DeleteFunc(*o, func(given option) bool {
		if given.setting == setting {
			values = append(values, given.value)
		}
		return given.setting == setting
	})
	return values
}

func (o *options) last(setting string) string {
	values := o.take(setting)
	return append([]string{""}, values...)[len(values)]
}

// readAddLines reads the commands with which hosts add a server.
func readAddLines(text string) (entries []Entry, err error) {
	// What comes first is prose or a build step, which need not be a plain command.
	commands, err := config.SplitCommands(keepingLines(text, addLine().FindStringIndex(text)[0], len(text)))
	if err != nil {
		return nil, err
	}
	for _, command := range commands {
		var entry Entry
		switch words := slices.Concat(command.Args, []string{"", ""}); {
		case words[0] == "--add-mcp":
			entry, err = entryInJSON("", words[1])
		case words[0] == "mcp" && (words[1] == "add" || words[1] == "add-json"):
			entry, err = readAddLine(command)
		default:
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("%s %s %s: %w", command.Command, command.Args[0], cmp.Or(entry.Server.Name, "..."), err)
		}
		entry.Server.BareVariables = entry.Server.BareVariables || command.BareVariables
		entries = append(entries, entry)
	}
	if entries == nil {
		return nil, ErrNoServers
	}
	return entries, nil
}

func entryInJSON(name, text string) (Entry, error) {
	converted, err := textfile.JSON(text)
	return readEntry(cmp.Or(name, gjson.Get(converted, "name").Str), gjson.Parse(converted)), err
}

func readAddLine(command config.Server) (entry Entry, err error) {
	operands, given := splitOptions(command.Command, command.Args[2:])
	if address := given.last("url"); address != "" && len(operands) > 0 {
		operands = slices.Insert(operands, 1, address)
	}
	unknown := xslices.Filter(given, option.isUnknown)
	switch {
	case len(operands) < 2:
		return Entry{}, errors.New("it needs a name, and a command or a URL")
	case command.Args[1] == "add-json":
		entry, err = entryInJSON(operands[0], operands[1])
	default:
		entry.Server = addedServer(operands, &given)
	}
	if entry.Server.URL != "" && len(operands) > 2+len(unknown) { // each of those may have had a value
		entry.Notes = append(entry.Notes, "Its command or arguments were left behind: a URL takes none.")
	}
	if auth := &entry.Server.OAuth; auth.ClientID != "" && given.take("askSecret") != nil {
		auth.ClientSecret = "<CLIENT_SECRET>" // Claude Code asks for it too, unless it has this variable
		if at := slices.IndexFunc(command.Env, func(pair config.Pair) bool { return pair.Name == "MCP_CLIENT_SECRET" }); at >= 0 {
			auth.ClientSecret = command.Env[at].Value
		}
	}
	given.take("")
	entry.noteLeft("These options", xslices.Unique(xslices.Map(given, func(left option) string { return left.name })))
	return entry, err
}

func addedServer(operands []string, given *options) config.Server {
	server := config.Server{Name: operands[0], Transport: config.Transport(given.last("transport"))}
	if timeout := given.last("timeout"); timeout != "" {
		var valid bool
		if server.CallTimeoutMs, valid = milliseconds(timeout, time.Millisecond); !valid {
			*given = append(*given, option{name: "--timeout", setting: "other"})
		}
	}
	if server.Transport == config.Stdio || server.Transport == "" && !isAddress(operands[1]) {
		server.Transport, server.Command, server.Args = config.Stdio, operands[1], operands[2:]
		server.Env = cutPairs(given.take("env"), "=")
		return server
	}
	server.URL, server.Transport = config.WithScheme(operands[1]), cmp.Or(server.Transport, config.GuessTransport(operands[1]))
	server.Headers = cutPairs(given.take("header"), ":")
	server.OAuth = config.OAuth{ClientID: given.last("client"), ClientSecret: given.last("secret"), Resource: given.last("resource")}
	if name := given.last("bearer"); name != "" {
		server.Headers = append(server.Headers, config.Pair{Name: "Authorization", Value: "Bearer " + variable(name)})
	}
	if port := given.last("port"); port != "" {
		server.OAuth.RedirectURI = callback(port)
	}
	return server
}

func isAddress(word string) bool { return strings.Contains(config.WithScheme(word), "://") }

// splitOptions parts the host's options from the name and the command. Once the
// command has begun, an option that the host does not know is the command's.
func splitOptions(host string, words []string) (operands []string, given options) {
	var previous option
	afterUnknown := false // the latest operand came straight after an unknown option
	for i := 0; i < len(words); i++ {
		name, value, joined := strings.Cut(words[i], "=")
		setting, known := addOptions[name]
		switched, isSwitch := addSwitches[name]
		inCommand := len(operands) >= 2 && !isAddress(operands[1]) && !slices.ContainsFunc(given, func(o option) bool {
			return o.setting == "url" || o.setting == "transport" && o.value != "stdio"
		})
		if inCommand && !takesAmongArguments(host, name) {
			// What reads as the command may be an unknown option's value.
			known = name == "--url" && len(operands) == 2 && afterUnknown
		}
		switch {
		case words[i] == "--":
			return append(operands, words[i+1:]...), given
		case known && !joined && i+1 < len(words):
			i++
			value = words[i]
			fallthrough
		case known:
			previous = option{name, setting, value}
			given = append(given, previous)
			continue
		case joined && previous.setting == "env" && !strings.ContainsAny(name, "/-"), // these two take several
			previous.setting == "header" && len(operands) >= 2 && !inCommand && headerLine().MatchString(words[i]):
			given = append(given, option{previous.name, previous.setting, words[i]})
			continue
		case !strings.HasPrefix(name, "-"):
			operands = append(operands, words[i])
			afterUnknown = len(given) > 0 && given[len(given)-1].isUnknown() && given[len(given)-1].name == words[i-1]
		case inCommand:
			return append(operands, slices.DeleteFunc(slices.Clone(words[i:]), func(word string) bool { return word == "--" })...), given
		case isSwitch:
			given = append(given, option{name: name, setting: switched})
		default:
			given = append(given, option{name: name, setting: name})
		}
		previous = option{}
	}
	return operands, given
}

func cutPairs(texts []string, separator string) (all []config.Pair) {
	for _, text := range texts {
		name, value, _ := strings.Cut(text, separator)
		if separator == ":" {
			value = strings.TrimSpace(value)
		}
		all = append(all, config.Pair{Name: strings.TrimSpace(name), Value: value})
	}
	return all
}
