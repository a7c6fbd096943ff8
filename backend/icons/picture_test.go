package icons

import (
	"bytes"
	"encoding/base64"
	"errors"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"strings"
	"testing"
)

func TestWhatIsDrawn(t *testing.T) {
	square := func(side int) image.Image { return image.NewGray(image.Rect(0, 0, side, side)) }
	var small, wide, photo, moving bytes.Buffer
	if err := errors.Join(png.Encode(&small, square(8)), png.Encode(&wide, square(1025)), jpeg.Encode(&photo, square(8), nil), gif.Encode(&moving, square(8), nil)); err != nil {
		t.Fatal(err)
	}
	encoded := func(kind, data string) string {
		return kind + ";base64," + base64.StdEncoding.EncodeToString([]byte(data))
	}
	svg := func(content string) string {
		return svgType + `,<svg xmlns="http://www.w3.org/2000/svg" width="100%">` + content + `</svg>`
	}
	webp := func(chunk string) string { return encoded("image/webp", "RIFF\x00\x00\x00\x00WEBP"+chunk) }
	for name, test := range map[string]struct {
		address string
		want    error
	}{
		"PNG":                {encoded("image/png", small.String()), nil},
		"JPEG as image/jpg":  {encoded("image/jpg", photo.String()), nil},
		"a generic type":     {encoded("application/octet-stream", small.String()), nil},
		"lossy WebP":         {webp("VP8 \x00\x00\x00\x00\x00\x00\x00\x9d\x01\x2a\x00\x04\x00\x04"), nil},
		"tall lossy WebP":    {webp("VP8 \x00\x00\x00\x00\x00\x00\x00\x9d\x01\x2a\x00\x04\x01\x04"), errSize},
		"lossless WebP":      {webp("VP8L\x00\x00\x00\x00\x2f\xff\xc3\xff\x00"), nil},
		"tall lossless WebP": {webp("VP8L\x00\x00\x00\x00\x2f\x00\x00\x00\x01"), errSize},
		"tall extended WebP": {webp("VP8X\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x04\x00"), errSize},
		"animated PNG":       {encoded("image/png", small.String()+"acTL fcTL"), errAnimated},
		"GIF":                {encoded("image/gif", moving.String()), errType},
		"a page":             {"image/png,<html></html>", errType},
		"another type":       {encoded("image/png", photo.String()), errMismatch},
		"many pixels":        {encoded("image/png", wide.String()), errSize},
		"many bytes":         {encoded("image/png", small.String()+strings.Repeat(" ", mostBytes)), errSize},
		"bad base64":         {"image/png;base64,!", errEncoding},
		"a drawing": {svg(`<style>@media (prefers-color-scheme:dark){path{fill:url( '%23g')}}</style><linearGradient id="g"/>` +
			`<clipPath id="c"><rect/></clipPath><path id="p" clip-path="url(#c)"/><use href="#p"/><note xmlns="urn:editor"/>`), nil},
		"a script":          {svg(`<script>1</script>`), errActive},
		"a handler":         {svg(`<g onload="1"/>`), errActive},
		"HTML":              {svg(`<link xmlns="http://www.w3.org/1999/xhtml"/>`), errActive},
		"a link":            {svg(`<use href="https://other.example/a.svg#a"/>`), errActive},
		"a link in a style": {svg(`<g fill="URL( 'https://other.example/a')"/>`), errActive},
		"an import":         {svg(`<style>@imp<![CDATA[ort "a.css";]]></style>`), errActive},
		"an animation":      {svg(`<animate/>`), errActive},
		"entities":          {strings.Replace(svg(""), "<svg", `<!DOCTYPE svg [<!ENTITY a "b">]><svg`, 1), errActive},
		"many references":   {svg(strings.Repeat(`<use href="#a"/>`, 30)), errComplex},
	} {
		if _, err := embedded(test.address, ""); !errors.Is(err, test.want) {
			t.Errorf("%s: got %v, want %v", name, err, test.want)
		}
	}
}
