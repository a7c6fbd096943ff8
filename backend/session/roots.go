package session

import (
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"patchbay/backend/wire"
)

// roots is the result of `roots/list`.
func (s *Session) roots() string {
	var roots []string
	for _, root := range s.setup.Server.Roots {
		if absolute, err := filepath.Abs(root); err == nil && !strings.Contains(root, "://") {
			root = (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/")}).String()
		}
		name, _ := url.PathUnescape(path.Base(root))
		roots = append(roots, wire.Object("uri", wire.Quote(root), "name", wire.Quote(name)))
	}
	return wire.Object("roots", wire.Array(roots))
}
