package document

import (
	"mime"
	"net/http"
	"strings"

	"patchbay/backend/wire"
)

// Extension returns the ending for a file of a body. It comes from the bytes,
// since a name from the server is not to be trusted.
func Extension(data []byte) string {
	kind, _, _ := mime.ParseMediaType(http.DetectContentType(data))
	switch family, subtype, _ := strings.Cut(kind, "/"); {
	case wire.IsObjectOrArray(string(data)):
		return ".json"
	case family == "text":
		return ".txt"
	case subtype == "wave":
		return ".wav"
	case kind == "audio/mpeg":
		return ".mp3"
	case family == "image" || subtype == "pdf" || subtype == "zip" || subtype == "ogg":
		return "." + subtype
	}
	return ".bin"
}
