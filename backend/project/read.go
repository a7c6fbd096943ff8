package project

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"patchbay/backend/check"
	"patchbay/backend/compat"
	"patchbay/backend/config"
	"patchbay/backend/contract"
	"patchbay/backend/flow"
	"patchbay/backend/textfile"
	"patchbay/backend/wire"
)

// The keys of each mapping. A test holds docs/project.schema.json to them.
var (
	projectKeys     = []string{"version", "servers", "exclude", "flows", "snapshots", "envFile", "environments", "check", "fuzz"}
	environmentKeys = []string{"vars", "servers", "envFile"}
	fuzzKeys        = []string{"seed", "calls", "allow", "remote"}
	checkKeys       = []string{"hosts", "ignore", "failOn"}
)

var environmentName = wire.Pattern(`^\w[\w.-]{0,63}$`)

// Read reads the project's file at a full path, and the configs that it points at. Its error is an *Error.
func Read(path string) (*Project, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, &Error{Path: path, Problems: flow.Problems{{Line: 1, Message: err.Error()}}}
	}
	return Parse(path, text)
}

// Parse is Read for a text that the file has, or is about to get.
func Parse(path, text string) (*Project, error) {
	r := &reader{project: &Project{Path: path, Text: text}}
	if root := r.Open(text); root != nil {
		r.read(root)
	}
	if problems := r.Problems(); problems != nil {
		return nil, &Error{path, problems, r.project.Configs}
	}
	return r.project, nil
}

type reader struct {
	flow.Reader
	project *Project
}

func (r *reader) read(root *yaml.Node) {
	p := r.project
	p.Flows.Path, p.Snapshots.Path = r.inRoot("flows"), r.inRoot("snapshots")
	shared := &Environment{EnvFile: r.inRoot(".env")}
	var excluded []*yaml.Node
	versioned := false
	r.Members(root, "a project", projectKeys, func(key string, value *yaml.Node) {
		switch key {
		case "version":
			versioned = true
			if value.Value != "1" {
				r.Fail(value, "this Patchbay reads projects of version 1, not %s", cmp.Or(value.Value, "this"))
			}
		case "servers":
			shared.Servers = r.servers(value)
		case "exclude":
			excluded = r.Items(value, key)
		case "flows":
			p.Flows = r.folder(value, key)
		case "snapshots":
			p.Snapshots = r.folder(value, key)
		case "envFile":
			shared.EnvFile = r.inRoot(r.Text(value, key))
		case "environments":
			r.Members(value, key, nil, r.environment)
		case "check":
			r.check(value)
		case "fuzz":
			r.fuzz(value)
		}
	})
	if !versioned && r.Problems() == nil {
		r.Fail(root, "a project starts with `version: 1`")
	}
	if p.Environments == nil {
		p.Environments = []*Environment{{}}
	}
	if r.Problems() == nil { // a server that could not be read would be missed again
		r.combine(shared, excluded)
	}
}

func (r *reader) inRoot(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(r.project.Root(), path)
}

// folder refuses one elsewhere, since opening a stranger's project lists it and --update writes to it.
func (r *reader) folder(node *yaml.Node, key string) Folder {
	path := r.Text(node, key)
	if path != "" && !filepath.IsLocal(path) {
		r.Fail(node, "%s must be a folder within the project's own, not %s", key, path)
	}
	return Folder{Path: r.inRoot(path), Line: node.Line}
}

func (r *reader) environment(name string, node *yaml.Node) {
	if !environmentName().MatchString(name) {
		r.Fail(node, "%q cannot name an environment: use up to 64 letters, digits, _, . and -", name)
	}
	environment := &Environment{Name: name}
	r.project.Environments = append(r.project.Environments, environment)
	if node.Tag == "!!null" {
		return
	}
	r.Members(node, "an environment", environmentKeys, func(key string, value *yaml.Node) {
		switch key {
		case "vars":
			environment.Vars = r.Vars(value)
		case "servers":
			environment.Servers = r.servers(value)
		case "envFile":
			environment.EnvFile = r.inRoot(r.Text(value, key))
		}
	})
}

func (r *reader) check(node *yaml.Node) {
	if node.Tag == "!!null" {
		return
	}
	settings := &r.project.Check
	r.Members(node, "check", checkKeys, func(key string, value *yaml.Node) {
		if key == "failOn" {
			settings.FailsOnWarning = value.Value == "warning"
			if !settings.FailsOnWarning && value.Value != "error" {
				r.Fail(value, "failOn takes error or warning")
			}
			return
		}
		for _, item := range r.Items(value, key) {
			id := r.Text(item, "each of "+key)
			_, unknownHost := config.FindHost(id)
			switch {
			case id == "":
			case key == "hosts" && unknownHost != nil:
				r.Fail(item, "%v", unknownHost)
			case key == "hosts":
				settings.Hosts = append(settings.Hosts, id)
			case !IsRule(id):
				r.Fail(item, "there is no rule called %q", id)
			default:
				settings.Ignore = append(settings.Ignore, id)
			}
		}
	})
}

// shortFuzz is how many calls the tests give the fuzzer.
const shortFuzz = 1500

func (r *reader) fuzz(node *yaml.Node) {
	settings := &Fuzz{Calls: shortFuzz}
	if node.Tag == "!!bool" {
		if strings.EqualFold(node.Value, "true") {
			r.project.Fuzz = settings
		}
		return
	}
	r.project.Fuzz = settings
	r.Members(node, "fuzz", fuzzKeys, func(key string, value *yaml.Node) {
		switch key {
		case "seed":
			if value.Tag != "!!int" || value.Decode(&settings.Seed) != nil {
				r.Fail(value, "seed takes a whole number from 0")
			}
		case "calls":
			if value.Tag != "!!int" || value.Decode(&settings.Calls) != nil || settings.Calls < 1 {
				r.Fail(value, "calls takes a whole number from 1")
			}
		case "allow":
			for _, glob := range r.Items(value, key) {
				settings.Allow = append(settings.Allow, r.Text(glob, "each of allow"))
			}
		case "remote":
			if value.Tag != "!!bool" || value.Decode(&settings.MayBeRemote) != nil {
				r.Fail(value, "remote takes true or false")
			}
		}
	})
}

// IsRule reports whether a check can ignore something of this id.
func IsRule(id string) bool { return check.IsRule(id) || contract.IsRule(id) || compat.IsRule(id) }

// combine lays each environment over what all share.
func (r *reader) combine(shared *Environment, excluded []*yaml.Node) {
	environments := r.project.Environments
	for _, environment := range environments {
		for _, server := range environment.Servers {
			// A mistyped name would leave the tests of one environment on the server of another.
			lacksIt := func(other *Environment) bool { return other.place(server.Name) < 0 }
			if shared.Servers != nil && lacksIt(shared) && slices.ContainsFunc(environments, lacksIt) {
				r.FailAt(server.Line, fmt.Sprintf("the project has no server %q to replace; it has: %s", server.Name, strings.Join(shared.names(), ", ")))
			}
		}
	}
	unused := slices.Clone(excluded)
	for _, environment := range environments {
		own := environment.Servers
		environment.Servers, environment.EnvFile = slices.Clone(shared.Servers), cmp.Or(environment.EnvFile, shared.EnvFile)
		for _, server := range own {
			if place := environment.place(server.Name); place >= 0 {
				environment.Servers[place] = server
			} else {
				environment.Servers = append(environment.Servers, server)
			}
		}
		unused = slices.DeleteFunc(unused, func(name *yaml.Node) bool { return environment.place(name.Value) >= 0 })
		environment.Servers = slices.DeleteFunc(environment.Servers, func(server Server) bool {
			return slices.ContainsFunc(excluded, func(name *yaml.Node) bool { return name.Value == server.Name })
		})
		r.checkServers(environment)
	}
	for _, name := range unused {
		r.Fail(name, "the project has no server %q to exclude", name.Value)
	}
}
