package bridge

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"time"

	"patchbay/backend/core"
	"patchbay/backend/viewer"
	"patchbay/backend/wire"
)

const mediaPath = "/media"

var mediaType = regexp.MustCompile(`^(?i)(image|audio)/[\w.+-]+`)

// mediaURL returns where the page can load an image or a sound, or "" for
// other bytes.
func mediaURL(source viewer.Source, block wire.Block) string {
	kind := mediaType.FindString(block.MimeType)
	if kind == "" && block.Kind == wire.ResourceBlock {
		return ""
	}
	encoded, _ := json.Marshal(source) // plain fields always encode
	return mediaPath + "?" + url.Values{"source": {string(encoded)}, "type": {kind}}.Encode()
}

// Media serves icons and what mediaURL names, which spares large images the bridge.
func Media(c *core.Core) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == iconPath {
			serveIcon(c, w, r)
			return
		}
		var source viewer.Source
		if r.URL.Path != mediaPath || json.Unmarshal([]byte(r.FormValue("source")), &source) != nil || !source.Base64 {
			http.NotFound(w, r)
			return
		}
		data, err := c.Viewer.Bytes(r.Context(), source)
		if err != nil {
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
			return
		}
		serveBytes(w, r, cmp.Or(mediaType.FindString(r.FormValue("type")), "application/octet-stream"), data)
	})
}

func serveBytes(w http.ResponseWriter, r *http.Request, contentType string, data []byte) {
	// An SVG is a document too; it must stay a picture.
	w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:")
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Cache-Control", "no-store")
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
}
