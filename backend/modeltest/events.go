package modeltest

import (
	"fmt"
	"iter"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// events writes one turn's stream.
type events struct {
	to   http.ResponseWriter
	gone <-chan struct{}
	turn Turn
}

func (e *events) send(name, data string) {
	if name != "" {
		_, _ = fmt.Fprintf(e.to, "event: %s\n", name)
	}
	_, _ = fmt.Fprintf(e.to, "data: %s\n\n", data)
	_ = http.NewResponseController(e.to).Flush()
}

// words yields a text a word at a time, at the turn's pace.
func (e *events) words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for word := range strings.SplitAfterSeq(text, " ") {
			if word == "" {
				return
			}
			select {
			case <-time.After(e.turn.Pace):
			case <-e.gone:
				return
			}
			if !yield(word) {
				return
			}
		}
	}
}

// goesOn does what the turn asks for after its text, and reports whether the rest is to follow.
func (e *events) goesOn(errorEvent, errorBody string) bool {
	_ = http.NewResponseController(e.to).Flush()
	if e.turn.Hold != nil {
		select {
		case <-e.turn.Hold:
		case <-e.gone:
			return false
		}
	}
	if e.turn.Break {
		panic(http.ErrAbortHandler)
	}
	if e.turn.Error != "" {
		e.send(errorEvent, errorBody)
	}
	return e.turn.Error == ""
}

// halves splits arguments as a stream does, between characters.
func halves(text string) []string {
	runes := []rune(text)
	return []string{string(runes[:len(runes)/2]), string(runes[len(runes)/2:])}
}

func optionalNumber(value gjson.Result) *float64 {
	if !value.Exists() {
		return nil
	}
	return &value.Num
}

// textOf reads content that is a string or a list of parts.
func textOf(content gjson.Result) string {
	var text strings.Builder
	for _, part := range content.Array() {
		text.WriteString(part.Str + part.Get("text").Str)
	}
	return text.String()
}
