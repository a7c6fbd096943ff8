// Package tokens estimates how much of a model's context some text takes.
// Every model has its own tokenizer and every host its own wrapping, so no
// count here is exact.
package tokens

import (
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tiktoken-go/tokenizer/codec"

	"patchbay/backend/wire"
)

// Tokenizer names the vocabulary that counts.
const Tokenizer = "o200k_base"

const (
	// Text is counted in pieces, since the work on one word grows faster than its length.
	pieceSize = 2 << 10
	// Beyond this many, evenly spaced pieces stand for the rest.
	mostPieces = 256
)

var vocabulary = sync.OnceValue(codec.NewO200kBase)

// Count estimates the tokens of a text, in a time that stops growing at 512 KB.
func Count(text string) int {
	pieces := (len(text) + pieceSize - 1) / pieceSize
	taken := min(pieces, mostPieces)
	tokens, counted := 0, 0
	for i := range taken {
		from := i * pieces / taken * pieceSize
		piece := text[cut(text, from):cut(text, from+pieceSize)]
		count, _ := vocabulary().Count(piece) // it fails only on a time limit, and has none
		tokens, counted = tokens+count, counted+len(piece)
	}
	if counted == len(text) {
		return tokens
	}
	return int(float64(tokens) * float64(len(text)) / float64(counted))
}

// cut returns a place at or just before an offset that splits no character and,
// if it can, no word.
func cut(text string, at int) int {
	if at == 0 || at >= len(text) {
		return min(at, len(text))
	}
	const reach = 64
	if space := strings.LastIndexByte(text[at-reach:at], ' '); space >= 0 {
		return at - reach + space
	}
	for least := at - utf8.UTFMax; at > least && !utf8.RuneStart(text[at]); {
		at--
	}
	return at
}

// CountJSON counts JSON as a host writes it: without layout or needless escapes.
func CountJSON(text string) int {
	value := jsontext.Value(text)
	if value.Format() != nil {
		return Count(text)
	}
	return Count(string(value))
}

// Estimate is the cost of a result.
type Estimate struct {
	Tokens int `json:"tokens"`
	// Uncounted is how many images, sounds and files it has. Their cost depends on the model.
	Uncounted int `json:"uncounted"`
}

// Result estimates what a model reads of a result. Structured content counts
// only where there is no text, since the text is meant to repeat it.
func Result(reply *wire.Reply) (estimate Estimate) {
	var texts []string
	hasText := false
	for _, block := range reply.Blocks() {
		hasText = hasText || block.Kind == wire.TextBlock
		if block.Base64 {
			estimate.Uncounted++
			continue
		}
		if text := block.Payload.String(); text != "" || len(texts) > 0 {
			texts = append(texts, text)
		}
	}
	estimate.Tokens = Count(strings.Join(texts, "\n"))
	if !hasText {
		estimate.Tokens += CountJSON(reply.Member("structuredContent").Raw)
	}
	return estimate
}
