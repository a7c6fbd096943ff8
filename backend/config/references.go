package config

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"patchbay/backend/platform"
	"patchbay/backend/secret"
	"patchbay/backend/wire"
)

// References stay as their host wrote them, and resolve at connect.
const hostReferences = `\$\$\{|` + // stands for ${ itself
	`\$\{\{\s*(?:secrets|env|inputs)\.(?P<variable>\w+)\s*\}\}|` + // Continue
	`\$?\{env:(?P<variable>\w+)\}|\$?\{file:(?P<file>[^}]+)\}|\$\{input:(?P<input>[^}]+)\}|` +
	`\$\{(?P<variable>[A-Za-z_]\w*|/)(?P<default>:-[^}]*)?\}`

var (
	reference     = wire.Pattern(hostReferences)
	withBareNames = wire.Pattern(hostReferences + `|\$(?P<variable>[A-Za-z_]\w*)`)
)

// Reference is something outside a definition that a text in it stands for.
type Reference struct {
	Variable   string
	Default    string
	HasDefault bool
	File       string // a path, in place of a variable
	Input      *Input // or something that the user is asked for
}

func (s Server) referencePattern() *regexp.Regexp {
	pattern := reference()
	if s.BareVariables {
		pattern = withBareNames()
	}
	if len(s.Inputs) == 0 {
		return pattern
	}
	source := pattern.String()
	for _, input := range s.Inputs {
		if input.Placeholder != "" {
			source += "|" + regexp.QuoteMeta(strings.ToValidUTF8(input.Placeholder, ""))
		}
	}
	if extended, err := regexp.Compile(source); err == nil {
		return extended
	}
	return pattern // only past the size that a pattern may have
}

// Expand replaces the references that name places, and leaves each of the
// others to replace. It makes relative paths start at the server's Folder.
func (s Server) Expand(replace func(Reference) string) Server {
	pattern := s.referencePattern()
	home, _ := os.UserHomeDir() // with none, it is looked up like any variable
	places := map[string]string{"userHome": home, "/": string(filepath.Separator), "pathSeparator": string(filepath.Separator)}
	if s.Folder != "" {
		for _, name := range folderVariables {
			places[name] = s.Folder
		}
		places["workspaceFolderBasename"] = filepath.Base(s.Folder)
	}
	bare, bridged := s, s.leftToBridge()
	bare.Inputs = nil // their values are no templates
	expanded := bare.Rewrite(func(text string) string {
		if len(s.Inputs) == 0 && !strings.ContainsAny(text, "${") { // as most are, and the pattern is slow to say so
			return text
		}
		return pattern.ReplaceAllStringFunc(text, func(match string) string {
			if place := slices.IndexFunc(s.Inputs, func(input Input) bool { return input.Placeholder == match }); place >= 0 {
				return replace(Reference{Input: &s.Inputs[place]})
			}
			found := parseReference(pattern, match)
			switch {
			case match == "$${":
				return "${"
			case slices.Contains(bridged, match):
				return match
			case found.Variable != "" && places[found.Variable] != "":
				return places[found.Variable]
			case found.File != "":
				found.File = s.Absolute(found.File)
			}
			return replace(found)
		})
	})
	if expanded.Transport == Stdio {
		expanded = expanded.withHome()
		expanded.Cwd = cmp.Or(expanded.Cwd, s.Folder)
	}
	for _, path := range expanded.Paths() {
		if *path != "" && !strings.Contains(*path, "://") && !reference().MatchString(*path) {
			*path = s.Absolute(*path)
		}
	}
	expanded.BareVariables = false
	return expanded
}

// leftToBridge returns the references that mcp-remote fills in itself, from the variables that it is given.
func (s Server) leftToBridge() (references []string) {
	if !slices.ContainsFunc(append([]string{s.Command}, s.Args...), func(word string) bool { return strings.Contains(word, "mcp-remote") }) {
		return nil
	}
	for _, variable := range s.Env {
		own := "${" + variable.Name + "}"
		if !slices.ContainsFunc(s.Env, func(pair Pair) bool { return strings.Contains(pair.Value, own) }) {
			references = append(references, own)
		}
	}
	return references
}

var folderVariables = []string{"workspaceFolder", "workspaceRoot", "CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT"}

// WithPlaces writes out the references to the server's folder, if it has one, and to the home folder. It leaves all others.
func (s Server) WithPlaces(folder, home string) Server {
	places := []string{"${userHome}", home, "${HOME}", home}
	if folder != "" {
		for _, name := range folderVariables {
			places = append(places, "${"+name+"}", folder)
		}
	}
	return s.Rewrite(strings.NewReplacer(places...).Replace).withHome()
}

// Absolute makes a path start at the home folder for ~, or else at Folder if there is one.
func (s Server) Absolute(path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(filepath.ToSlash(path)+"/", "~/") {
		return filepath.Join(home, path[1:])
	}
	if s.Folder == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.Folder, path)
}

func parseReference(pattern *regexp.Regexp, match string) (found Reference) {
	for i, part := range pattern.FindStringSubmatch(match) {
		switch name := pattern.SubexpNames()[i]; {
		case part == "":
		case name == "variable":
			found.Variable = part
		case name == "default":
			found.Default, found.HasDefault = part[len(":-"):], true
		case name == "file":
			found.File = part
		case name == "input":
			found.Input = &Input{Name: part, Placeholder: match}
		}
	}
	return found
}

// Resolve replaces each reference by its value. It also returns the values
// that are secret by the name that they had.
func (s Server) Resolve(lookup func(name string) (string, bool), read func(path string) (string, error)) (Server, []Secret, error) {
	lookup, err := s.withVariablesFile(lookup, read)
	if err != nil {
		return Server{}, nil, err
	}
	var secrets []Secret
	var unset []string
	var unreadable error
	resolved := s.WithoutAbsent(lookup).WithoutFallbacks().Expand(func(found Reference) (value string) {
		name, ok := found.Variable, false
		switch {
		case found.Input != nil:
			name, value = found.Input.Name, found.Input.Value
		case found.File != "":
			text, err := read(found.File)
			name, value, unreadable = filepath.Base(found.File), strings.TrimSpace(text), cmp.Or(unreadable, err)
		default:
			if value, ok = lookup(name); value == "" && found.HasDefault {
				return found.Default
			} else if !ok && !slices.Contains(unset, name) {
				unset = append(unset, name)
			}
		}
		if s.SecretByName(name, value) {
			secrets = append(secrets, withParts(secret.Secret{Label: name, Value: value}, false)...)
		}
		return value
	})
	switch missing := s.Missing(); {
	case missing != nil:
		return Server{}, nil, missing
	case unset != nil && s.VariablesFile != "":
		return Server{}, nil, fmt.Errorf("${%s} is not set: give it in the environment, or in %s", strings.Join(unset, "}, ${"), platform.Nearby(s.VariablesFile))
	case unset != nil:
		return Server{}, nil, fmt.Errorf("${%s} is not set, here or in the login shell", strings.Join(unset, "}, ${"))
	case unreadable != nil:
		return Server{}, nil, unreadable
	}
	resolved, err = resolved.withEnvFile(read)
	return resolved, secrets, err
}

// onlyReferences reports whether text holds nothing of its own worth hiding,
// as in "Bearer ${TOKEN}".
func onlyReferences(pattern *regexp.Regexp, text string) bool {
	rest := pattern.ReplaceAllStringFunc(text, func(match string) string { return parseReference(pattern, match).Default })
	return rest != text && strings.TrimSpace(authScheme().ReplaceAllString(rest, "")) == ""
}

// Reads returns the variables and files that the references name, sorted and never nil.
func (s Server) Reads() []string {
	names := []string{}
	s.Expand(func(found Reference) string {
		if found.Input == nil {
			names = append(names, cmp.Or(found.File, found.Variable))
		}
		return ""
	})
	slices.Sort(names)
	return slices.Compact(names)
}
