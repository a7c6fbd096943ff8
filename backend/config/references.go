package config

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// reference matches ${NAME} and ${NAME:-default}, and $${...}, which stands
// for the text ${...} itself.
var reference = regexp.MustCompile(`\$?\$\{([A-Za-z_]\w*)(:-[^}]*)?\}`)

// Resolve replaces each reference by its value. It also returns the values
// that are secret by the name of their variable.
func (s Server) Resolve(lookup func(name string) (string, bool)) (Server, []Secret, error) {
	var secrets []Secret
	var unset []string
	resolved := s.Rewrite(func(text string) string {
		return reference.ReplaceAllStringFunc(text, func(match string) string {
			if strings.HasPrefix(match, "$$") {
				return match[1:]
			}
			parts := reference.FindStringSubmatch(match)
			name, fallback := parts[1], parts[2]
			value, ok := lookup(name)
			switch {
			case value == "" && fallback != "":
				return strings.TrimPrefix(fallback, ":-")
			case !ok && !slices.Contains(unset, name):
				unset = append(unset, name)
			case s.SecretByName(name, value):
				secrets = append(secrets, Secret{Label: name, Value: value})
			}
			return value
		})
	})
	if len(unset) > 0 {
		return Server{}, nil, fmt.Errorf("${%s} is not set, here or in the login shell", strings.Join(unset, "}, ${"))
	}
	return resolved, secrets, nil
}

// onlyReferences reports whether text holds nothing of its own worth hiding,
// as in "Bearer ${TOKEN}".
func onlyReferences(text string) bool {
	for _, match := range reference.FindAllStringSubmatch(text, -1) {
		if len(match[2]) > len(":-") {
			return false
		}
	}
	rest := reference.ReplaceAllString(text, "")
	return rest != text && strings.TrimSpace(authScheme.ReplaceAllString(rest, "")) == ""
}
