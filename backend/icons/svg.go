package icons

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"

	"patchbay/backend/wire"
)

const (
	svgSpace = "http://www.w3.org/2000/svg"
	// mostDrawn bounds the elements that are drawn, with those that are drawn many times.
	mostDrawn = 100_000
)

var (
	errActive  = errors.New("its SVG has more than a plain drawing, such as a script, a link, a filter or an animation")
	errComplex = errors.New("its SVG is too complex")
)

var (
	drawing = strings.Fields(`svg g defs symbol use title desc metadata style path rect circle ellipse line polyline polygon
		text tspan linearGradient radialGradient stop clipPath mask`)
	// The elements of any other namespace, such as an editor's notes, are not drawn.
	liveSpaces = []string{"", svgSpace, "http://www.w3.org/1999/xhtml", "http://www.w3.org/1998/Math/MathML"}
	// activeStyle finds CSS that loads, moves or filters, and an escape, which could spell any of those.
	activeStyle = wire.Pattern(`(?i)\\|@(import|font-face|[\w-]*keyframes|starting-style)|url\(\s*['"]?[^#'"\s]|image-set\(|filter\s*:\s*[^n\s]`)
)

// checkSVG admits only a still drawing that refers to nothing outside itself. An <img> runs no script
// anyway, but this does not lean on the web view alone.
func checkSVG(data []byte) error {
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.CharsetReader = func(charset string, input io.Reader) (io.Reader, error) {
		if !strings.EqualFold(charset, "iso-8859-1") && !strings.EqualFold(charset, "us-ascii") {
			return nil, errType
		}
		return input, nil // editors declare these over plain ASCII
	}
	var walk svgWalk
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && walk.elements > 0 {
			return walk.finish()
		} else if err != nil {
			return errType
		}
		if err := walk.take(token); err != nil {
			return err
		}
	}
}

// svgWalk is what has been read of a drawing.
type svgWalk struct {
	open     []openElement
	elements int
	repeats  []int // by how much each reference could multiply the drawing
	style    strings.Builder
}

type openElement struct {
	name  string
	after int // this many elements
}

func (w *svgWalk) take(token xml.Token) error {
	switch token := token.(type) {
	case xml.StartElement:
		if len(w.open) == 0 && token.Name != (xml.Name{Space: svgSpace, Local: "svg"}) {
			return errType
		}
		if !isPlain(token) || w.inStyle() {
			return errActive
		}
		w.open = append(w.open, openElement{token.Name.Local, w.elements})
		w.elements++
	case xml.EndElement:
		closed := w.open[len(w.open)-1]
		w.open = w.open[:len(w.open)-1]
		switch closed.name {
		case "use":
			w.repeats = append(w.repeats, 2)
		case "mask", "clipPath":
			w.repeats = append(w.repeats, w.elements-closed.after)
		}
	case xml.CharData:
		if w.inStyle() {
			w.style.Write(token)
		}
	case xml.ProcInst:
		if token.Target != "xml" {
			return errActive
		}
	case xml.Directive:
		if bytes.ContainsRune(token, '[') { // it defines entities
			return errActive
		}
	}
	return nil
}

func (w *svgWalk) inStyle() bool { return len(w.open) > 0 && w.open[len(w.open)-1].name == "style" }

func (w *svgWalk) finish() error {
	if activeStyle().MatchString(w.style.String()) {
		return errActive
	}
	drawn := w.elements
	for _, times := range w.repeats {
		if drawn *= times; drawn > mostDrawn {
			return errComplex
		}
	}
	return nil
}

func isPlain(element xml.StartElement) bool {
	if slices.Contains(liveSpaces, element.Name.Space) && (element.Name.Space != svgSpace || !slices.Contains(drawing, element.Name.Local)) {
		return false
	}
	return !slices.ContainsFunc(element.Attr, func(attribute xml.Attr) bool {
		name, value := strings.ToLower(attribute.Name.Local), attribute.Value
		if name == "href" {
			return !strings.HasPrefix(value, "#")
		}
		// Only an attribute with no namespace is read as CSS or as a handler. Path data is long, and is neither.
		return attribute.Name.Space == "" && name != "d" && (strings.HasPrefix(name, "on") || activeStyle().MatchString(name+":"+value))
	})
}
