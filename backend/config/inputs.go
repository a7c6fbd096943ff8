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

// Missing returns the inputs that are still in use and have no value.
func (s Server) Missing() (missing MissingInputs) {
	s.Expand(func(found Reference) string {
		if found.Input != nil && found.Input.Value == "" && !slices.Contains(missing, *found.Input) {
			missing = append(missing, *found.Input)
		}
		return ""
	})
	return missing
}

// CheckInputs reports a given input that none of the servers has.
func CheckInputs(given []Input, servers ...Server) error {
	var names []string
	for _, server := range servers {
		for _, input := range server.Inputs {
			names = append(names, input.Name)
		}
	}
	for _, input := range given {
		if !slices.Contains(names, input.Name) {
			known := strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", ")
			return fmt.Errorf("there is no input called %q; the inputs are: %s", input.Name, cmp.Or(known, "none"))
		}
	}
	return nil
}

// uses reports whether any text of the definition holds part.
func (s Server) uses(part string) bool {
	return slices.ContainsFunc(s.fields(), func(f field) bool { return strings.Contains(*f.text, part) })
}

// HasReferences reports whether connecting reads a variable or a file of ours.
func (s Server) HasReferences() bool { return len(s.Reads()) > 0 }
