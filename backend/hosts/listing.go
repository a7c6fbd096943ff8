package hosts

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	"patchbay/backend/wire"
)

// runner is how a package registry's packages are started.
type runner struct {
	command   string
	before    []string
	versioned string // what joins a package and its version
}

var runners = map[string]runner{
	"npm": {"npx", []string{"-y"}, "@"}, "pypi": {"uvx", nil, "@"}, "nuget": {"dnx", []string{"--yes"}, "@"},
	"oci": {"docker", []string{"run", "-i", "--rm"}, ":"},
}

// isListing reports whether a document is an MCP registry's server.json.
func isListing(document gjson.Result) bool {
	return document.Get("name").Exists() && (document.Get("packages").IsArray() || document.Get("remotes").IsArray())
}

// readListing gives a server for each package and remote.
func readListing(listing gjson.Result) (entries []Entry) {
	name := path.Base(listing.Get("name").Str)
	for _, described := range listing.Get("packages").Array() {
		entries = append(entries, readPackage(name, settings{described}))
	}
	for _, remote := range listing.Get("remotes").Array() {
		entry := readEntry(name, gjson.Parse(wire.Object("type", remote.Get("type").Raw, "url", remote.Get("url").Raw)))
		server := &entry.Server
		declareVariables(server, remote, false)
		for _, header := range remote.Get("headers").Array() {
			if value, ok := entry.valueOf(header, "header"); ok {
				server.Headers = append(server.Headers, config.Pair{Name: header.Get("name").Str, Value: value})
			}
		}
		entries = append(entries, entry)
	}
	return entries
}

func readPackage(name string, described settings) Entry {
	entry := Entry{Server: config.Server{Name: name, Transport: config.Stdio}}
	registry := described.get("registryType", "registry_type").Str
	run, known := runners[registry]
	if kind := described.get("type").Str; !known || kind != "" && kind != "stdio" {
		entry.Skipped = "only a stdio package from npm, PyPI, NuGet or an OCI registry can be started; run this one yourself and add its URL or command"
		return entry
	}
	server, identifier := &entry.Server, described.get("identifier").Str
	if version := described.get("version").Str; version != "" && (registry != "oci" || !strings.ContainsAny(path.Base(identifier), ":@")) {
		identifier += run.versioned + version
	}
	// Older listings name an image's registry apart from it.
	if base, err := url.Parse(described.get("registryBaseUrl", "registry_base_url").Str); err == nil && registry == "oci" && !strings.HasPrefix(identifier, base.Host) {
		identifier = base.Host + "/" + identifier
	}
	var passed []string
	for _, declared := range described.get("environmentVariables", "environment_variables").Array() {
		variableName := declared.Get("name").Str
		value, ok := variable(variableName), true
		if !declared.Get("isRequired").Bool() || (settings{declared}).get("value", "default", "choices").Exists() {
			value, ok = entry.valueOf(declared, "variable")
		}
		if !ok {
			continue
		}
		if server.Env = append(server.Env, config.Pair{Name: variableName, Value: value}); declared.Get("isSecret").Bool() {
			server.Secret = append(server.Secret, variableName)
		}
		if registry == "oci" {
			passed = append(passed, "-e", variableName)
		}
	}
	runtime := slices.DeleteFunc(entry.arguments(described.get("runtimeArguments")), func(word string) bool { return slices.Contains(run.before, word) })
	own := entry.arguments(described.get("packageArguments"))
	if registry == "nuget" && own != nil {
		own = append([]string{"--"}, own...)
	}
	server.Command, server.Args = run.command, slices.Concat(run.before, runtime, passed, []string{identifier}, own)
	return entry
}

func (e *Entry) arguments(list gjson.Result) (words []string) {
	for _, argument := range list.Array() {
		value, ok := e.valueOf(argument, "argument")
		if ok && argument.Get("type").Str == "named" {
			words = append(words, argument.Get("name").Str)
		}
		if ok {
			words = append(words, value)
		}
	}
	return words
}

// valueOf returns what a header, a variable or an argument is set to. One that is
// required and has no value becomes a gap; an optional one is left out, with a note.
func (e *Entry) valueOf(declared gjson.Result, kind string) (value string, ok bool) {
	required := declared.Get("isRequired").Bool()
	declareVariables(&e.Server, declared, !required && kind != "argument") // an empty argument would still be passed
	if value = text(settings{declared}.get("value", "default")); value != "" {
		return value, true
	}
	name := cmp.Or(declared.Get("valueHint").Str, declared.Get("name").Str, "value")
	if !required {
		e.Notes = append(e.Notes, "It also takes the optional "+kind+" "+cmp.Or(declared.Get("name").Str, name)+".")
		return "", false
	}
	name = strings.TrimLeft(name, "-")
	declare(&e.Server, name, declared, false)
	return "{" + name + "}", true
}

func declareVariables(server *config.Server, holder gjson.Result, mayBeEmpty bool) {
	for name, declared := range holder.Get("variables").ForEach {
		declare(server, name.Str, declared, mayBeEmpty && !declared.Get("isRequired").Bool())
	}
}

func declare(server *config.Server, name string, declared gjson.Result, optional bool) {
	input := config.Input{
		Name: name, Placeholder: "{" + name + "}", Description: declared.Get("description").Str,
		Value: text(settings{declared}.get("value", "default")), Choices: texts(declared.Get("choices")), Optional: optional,
	}
	input.Offered = text(declared.Get("value")) == "" && (optional || input.Value != "")
	server.AddInput(input, declared.Get("isSecret").Bool())
}
