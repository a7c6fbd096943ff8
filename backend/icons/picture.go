package icons

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"net/http"
	"net/url"
	"strings"

	"patchbay/backend/wire"
)

const (
	mostBytes  = 256 << 10
	mostPixels = 1024 // on a side

	svgType = "image/svg+xml"
)

// Why an icon is not shown. None repeats a server's text.
var (
	errScheme   = errors.New("its address is neither a data: nor an https: URI")
	errEncoding = errors.New("its data: address cannot be decoded")
	errSize     = errors.New("it is larger than 256 KiB, or than 1,024 pixels on a side")
	errType     = errors.New("it is not a PNG, JPEG, WebP or SVG image")
	errMismatch = errors.New("its content is not of the type that it declares")
	errAnimated = errors.New("it is animated")
)

// Picture is an icon that is safe to draw.
type Picture struct {
	Type string // as its bytes show
	Data []byte
}

var rasters = map[string]func(io.Reader) (image.Config, error){
	"image/png": png.DecodeConfig, "image/jpeg": jpeg.DecodeConfig, "image/webp": webpSize,
}

// pictureOf judges bytes by what they are. declared are the types that were claimed for them.
func pictureOf(data []byte, declared ...string) (Picture, error) {
	if len(data) > mostBytes {
		return Picture{}, errSize
	}
	picture := Picture{Type: http.DetectContentType(data), Data: data}
	var err error
	if rasters[picture.Type] != nil {
		err = checkRaster(picture)
	} else {
		picture.Type, err = svgType, checkSVG(data)
	}
	if err != nil {
		return Picture{}, err
	}
	for _, claim := range declared {
		claim, _, _ = strings.Cut(strings.ToLower(claim), ";")
		claim = strings.Replace(strings.TrimSpace(claim), "image/jpg", "image/jpeg", 1)
		if claim != "" && claim != "application/octet-stream" && claim != picture.Type {
			return Picture{}, errMismatch
		}
	}
	return picture, nil
}

func checkRaster(picture Picture) error {
	size, err := rasters[picture.Type](bytes.NewReader(picture.Data))
	switch {
	case isAnimated(picture):
		return errAnimated
	case err != nil:
		return errType
	case max(size.Width, size.Height) > mostPixels:
		return errSize
	}
	return nil
}

// webpSize reads the first chunk of a WebP, in each of its three forms.
func webpSize(file io.Reader) (image.Config, error) {
	head := make([]byte, 31)
	_, _ = io.ReadFull(file, head) // the smallest file ends sooner, and zeros stand for the rest
	bits := func(at, skip, count int) int {
		return int(binary.LittleEndian.Uint32(head[at:]) >> skip & (1<<count - 1))
	}
	switch string(head[12:16]) {
	case "VP8 ":
		return image.Config{Width: bits(26, 0, 14), Height: bits(26, 16, 14)}, nil
	case "VP8L":
		return image.Config{Width: bits(21, 0, 14) + 1, Height: bits(21, 14, 14) + 1}, nil
	case "VP8X":
		return image.Config{Width: bits(24, 0, 24) + 1, Height: bits(27, 0, 24) + 1}, nil
	}
	return image.Config{}, errType
}

// isAnimated looks for the chunk that each frame of an animation starts with.
func isAnimated(picture Picture) bool {
	has := func(chunk string) bool { return bytes.Contains(picture.Data, []byte(chunk)) }
	return picture.Type == "image/png" && has("acTL") && has("fcTL") || picture.Type == "image/webp" && has("ANIM") && has("ANMF")
}

// percentEscape leaves a bare % to stand for itself, as in width="100%".
var percentEscape = wire.Pattern(`%[[:xdigit:]]{2}`)

// embedded reads the part of a data: address after the scheme.
func embedded(address, declared string) (Picture, error) {
	const longestEncoding = 3 * mostBytes // every byte as %XX
	if len(address) > longestEncoding {
		return Picture{}, errSize
	}
	mediaType, text, found := strings.Cut(address, ",")
	text = percentEscape().ReplaceAllStringFunc(text, func(escape string) string {
		char, _ := url.PathUnescape(escape) // the pattern has only valid ones
		return char
	})
	data := []byte(text)
	var err error
	if strings.HasSuffix(strings.ToLower(mediaType), ";base64") {
		data, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "=\r\n"))
	}
	if !found || err != nil {
		return Picture{}, errEncoding
	}
	return pictureOf(data, mediaType, declared)
}
