package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// Input is a gap in a definition that the user is asked to fill.
type Input struct {
	Name        string `json:"name"`
	Placeholder string `json:"placeholder"` // the text that stands for it
	Description string `json:"description"`
	Value       string `json:"value"` // empty until given
	// These are left out when empty, so that a definition from before them has the digest that was approved.
	Choices  []string `json:"choices,omitempty"`
	Optional bool     `json:"optional,omitempty"` // it may stay empty
	Offered  bool     `json:"offered,omitempty"`  // Value is a default, which holds unless the user gives another
	Group    string   `json:"group,omitempty"`    // servers that were imported together share one answer
}

func (i Input) isMissing() bool { return i.Value == "" && !i.Optional }

// IsOpen reports whether the user is yet to be asked.
func (i Input) IsOpen() bool { return i.Offered || i.isMissing() }

// IsNamed reports whether the input means the same throughout its file, as a <PLACEHOLDER> need not.
func (i Input) IsNamed() bool { return strings.HasPrefix(i.Placeholder, "${input:") }

// Check reports a value that is not one of the choices.
func (i Input) Check(value string) error {
	if value != "" && len(i.Choices) > 0 && !slices.Contains(i.Choices, value) {
		return fmt.Errorf("the input %s takes one of: %s", i.Name, strings.Join(i.Choices, ", "))
	}
	return nil
}

// MissingInputs is the error of a server that still has gaps.
type MissingInputs []Input

func (m MissingInputs) Error() string {
	return "the server needs a value for " + strings.Join(xslices.Map(m, func(input Input) string { return input.Name }), ", ")
}

// gapPattern matches what READMEs and hosts write in place of a value.
const gapPattern = `\$\{input:[^}]+\}|<[A-Z][A-Z0-9_ -]{2,}>|(?i:<(?:your|insert|enter|path)[\w /-]*>|<[\w -]*(?:key|token|secret|password)>|` +
	`\byour[_-][\w-]*(?:key|token|secret|password|here)\b)`

var (
	gap        = wire.Pattern(gapPattern)
	folderGap  = wire.Pattern(`\$\{workspace(Folder|Root|FolderBasename)\}`)
	notInInput = wire.Pattern(`^\$\{(input:)?|^<|[>}]$`)
)

// mostInputs keeps a file of nothing but gaps from costing more than its size.
const mostInputs = 100

// WithGaps returns the server with an Input for each gap in its texts.
func (s Server) WithGaps() Server {
	s = s.Clone()
	bare := s
	bare.Inputs = nil
	for _, field := range bare.fields() {
		// A reference such as ${YOUR_KEY} is no gap.
		text := reference().ReplaceAllStringFunc(*field.text, func(match string) string {
			if strings.HasPrefix(match, "${input:") {
				return match
			}
			return " "
		})
		found := gap().FindAllString(text, mostInputs)
		if s.Folder == "" {
			found = append(found, folderGap().FindAllString(*field.text, mostInputs)...)
		}
		for _, placeholder := range found {
			input := Input{Name: strings.ReplaceAll(notInInput().ReplaceAllString(placeholder, ""), " ", "_"), Placeholder: placeholder}
			s.AddInput(input, s.WantsSecret(field.name))
		}
	}
	return s
}

// AddInput adds an input, unless its placeholder has one.
func (s *Server) AddInput(input Input, secret bool) {
	if len(s.Inputs) == mostInputs || slices.ContainsFunc(s.Inputs, func(other Input) bool { return other.Placeholder == input.Placeholder }) {
		return
	}
	if s.Inputs = append(s.Inputs, input); secret {
		s.Secret = append(s.Secret, input.Name)
	}
}

// Missing returns the inputs without which the server cannot connect.
func (s Server) Missing() MissingInputs { return s.inputsInUse(Input.isMissing) }

// OpenInputs returns what to ask a person for: the missing inputs, and those that are offered.
func (s Server) OpenInputs() []Input { return s.inputsInUse(Input.IsOpen) }

func (s Server) inputsInUse(wanted func(Input) bool) (inputs []Input) {
	seen := map[string]bool{}
	s.Expand(func(found Reference) string {
		if input := found.Input; input != nil && wanted(*input) && !seen[input.Placeholder] {
			inputs, seen[input.Placeholder] = append(inputs, *input), true
		}
		return ""
	})
	return inputs
}

// CheckInputs reports a given input that none of the servers has, or that one does not take.
func CheckInputs(given []Input, servers ...Server) error {
	var all []Input
	for _, server := range servers {
		all = append(all, server.Inputs...)
	}
	names := xslices.Map(all, func(input Input) string { return input.Name })
	for _, answer := range given {
		if !slices.Contains(names, answer.Name) {
			known := strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", ")
			return fmt.Errorf("there is no input called %q; the inputs are: %s", answer.Name, cmp.Or(known, "none"))
		}
		for _, input := range all {
			if err := input.Check(answer.Value); input.Name == answer.Name && err != nil {
				return err
			}
		}
	}
	return nil
}

// WithoutAbsent leaves out each variable and header that is just something optional with no value.
func (s Server) WithoutAbsent(lookup func(name string) (string, bool)) Server {
	absent := func(pair Pair) bool {
		text := authScheme().ReplaceAllString(pair.Value, "")
		if at := slices.IndexFunc(s.Optional, func(name string) bool { return pair.Value == "${"+name+"}" }); at >= 0 {
			value, _ := lookup(s.Optional[at])
			return strings.TrimSpace(value) == ""
		}
		return slices.ContainsFunc(s.Inputs, func(input Input) bool { return input.Placeholder == text && input.Optional && input.Value == "" })
	}
	s = s.Clone()
	s.Env, s.Headers = slices.DeleteFunc(s.Env, absent), slices.DeleteFunc(s.Headers, absent)
	return s
}

// WithoutFallbacks leaves out each header whose name also has an optional variable, which takes its place as in Codex.
// Call it after WithoutAbsent.
func (s Server) WithoutFallbacks() Server {
	optional := func(pair Pair) bool {
		return slices.ContainsFunc(s.Optional, func(name string) bool { return pair.Value == "${"+name+"}" })
	}
	preferred := xslices.Filter(s.Headers, optional)
	s = s.Clone()
	s.Headers = slices.DeleteFunc(s.Headers, func(pair Pair) bool {
		return !optional(pair) && slices.ContainsFunc(preferred, func(other Pair) bool { return strings.EqualFold(other.Name, pair.Name) })
	})
	return s
}

// uses reports whether any text of the definition holds part.
func (s Server) uses(part string) bool {
	return slices.ContainsFunc(s.fields(), func(f field) bool { return strings.Contains(*f.text, part) })
}

// HasReferences reports whether connecting reads a variable or a file of ours.
func (s Server) HasReferences() bool { return len(s.Reads()) > 0 }
