package config

import (
	"strings"

	"patchbay/backend/wire"
)

// field is one text of a definition, with the name that it goes by.
type field struct {
	text *string
	name string // the variable, the header, or the option before an argument
	// withheld marks what is for an authorization server, never for the MCP server.
	withheld bool
	whole    bool // a value that is hidden whole, such as a header's
}

var optionName = wire.Pattern(`^--?([A-Za-z][\w-]*)$`)

// Paths returns the settings that name a file or a folder.
func (s *Server) Paths() []*string {
	paths := []*string{&s.Cwd, &s.EnvFile, &s.TLS.CAFile, &s.TLS.CertFile, &s.TLS.KeyFile, &s.OAuth.PrivateKeyFile}
	for i := range s.Roots {
		paths = append(paths, &s.Roots[i])
	}
	return paths
}

func (s *Server) fields() []field {
	fields := []field{{text: &s.Command}, {text: &s.URL}}
	for _, path := range s.Paths() {
		fields = append(fields, field{text: path})
	}
	for _, pairs := range [][]Pair{s.Env, s.Headers} {
		for i := range pairs {
			fields = append(fields, field{text: &pairs[i].Value, name: pairs[i].Name, whole: true})
		}
	}
	for i := range s.Inputs {
		fields = append(fields, field{text: &s.Inputs[i].Value, name: s.Inputs[i].Name, whole: true})
	}
	for i := range s.Args {
		argument := field{text: &s.Args[i]}
		if i > 0 && !strings.HasPrefix(s.Args[i], "--") {
			if option := optionName().FindStringSubmatch(s.Args[i-1]); option != nil {
				argument.name = option[1]
			}
		}
		fields = append(fields, argument)
	}
	return append(fields, s.OAuth.fields()...)
}
