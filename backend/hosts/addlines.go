package hosts

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	"patchbay/backend/textfile"
)

// addOptions are those of `claude mcp add`, `codex mcp add` and `gemini mcp add`
// that take a value, by the setting that each gives.
var addOptions = map[string]string{
	"-t": "transport", "--transport": "transport", "-e": "env", "--env": "env", "-H": "header", "--header": "header",
	"--url": "url", "--bearer-token-env-var": "bearer", "--client-id": "client", "--callback-port": "port",
	"-s": "", "--scope": "", "--timeout": "", "--description": "", "--include-tools": "", "--exclude-tools": "",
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
			entry, err = readAddLine(words[1], command.Args[2:])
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

func readAddLine(verb string, words []string) (Entry, error) {
	operands, options := splitOptions(words)
	last := func(name string) string { return append([]string{""}, options[name]...)[len(options[name])] }
	if address := last("url"); address != "" {
		operands = append(operands, address)
	}
	if len(operands) < 2 {
		return Entry{}, errors.New("it needs a name, and a command or a URL")
	}
	if verb == "add-json" {
		return entryInJSON(operands[0], operands[1])
	}
	server := config.Server{Name: operands[0], Transport: config.Transport(last("transport"))}
	if server.Transport == config.Stdio || server.Transport == "" && !strings.Contains(operands[1], "://") {
		server.Transport, server.Command, server.Args = config.Stdio, operands[1], operands[2:]
		server.Env = cutPairs(options["env"], "=")
		return Entry{Server: server}, nil
	}
	server.URL, server.Transport = operands[1], cmp.Or(server.Transport, config.GuessTransport(operands[1]))
	server.Headers, server.OAuth.ClientID = cutPairs(options["header"], ":"), last("client")
	if name := last("bearer"); name != "" {
		server.Headers = append(server.Headers, config.Pair{Name: "Authorization", Value: "Bearer " + variable(name)})
	}
	if port := last("port"); port != "" {
		server.OAuth.RedirectURI = callback(port)
	}
	return Entry{Server: server}, nil
}

// splitOptions parts the host's options from the name and the command. Once the
// command has begun, an option that the host does not know is the command's.
func splitOptions(words []string) (operands []string, options map[string][]string) {
	options = map[string][]string{}
	previous := ""
	for i := 0; i < len(words); i++ {
		name, value, joined := strings.Cut(words[i], "=")
		setting, known := addOptions[name]
		switch {
		case words[i] == "--":
			return append(operands, words[i+1:]...), options
		case known && !joined && i+1 < len(words):
			i++
			value = words[i]
			fallthrough
		case known:
			options[setting], previous = append(options[setting], value), setting
			continue
		case joined && previous == "env" && !strings.ContainsAny(name, "/-"): // --env takes several
			options[previous] = append(options[previous], words[i])
			continue
		case strings.HasPrefix(name, "-") && len(operands) >= 2 && !strings.Contains(operands[1], "://"):
			return append(operands, slices.DeleteFunc(slices.Clone(words[i:]), func(word string) bool { return word == "--" })...), options
		case !strings.HasPrefix(name, "-"):
			operands = append(operands, words[i])
		}
		previous = ""
	}
	return operands, options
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
