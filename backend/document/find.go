package document

import (
	"bytes"
	"iter"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxMatchRows = 10_000
	// searchWindow is how much of the body is lower-cased at a time.
	searchWindow = 64 << 10
)

// Matches are the rows where a query begins, in order.
type Matches struct {
	// Rows holds each row's Index.
	Rows []int `json:"rows"`
	// More says that the search stopped early, with further matches to come.
	More bool `json:"more"`
}

// Find searches the body for query, ignoring case. A match may run on across
// the rows of a long line or string.
func (d *Document) Find(query string) Matches {
	matches := d.find(query)
	// Rows show a space after each colon that a compact body does not have.
	if compact := strings.ReplaceAll(query, `": `, `":`); d.isJSON && len(matches.Rows) == 0 && compact != query {
		return d.find(compact)
	}
	return matches
}

func (d *Document) find(query string) Matches {
	matches := Matches{Rows: []int{}}
	if query == "" {
		return matches
	}
	// next is the cursor of the row after row.
	row, next := -1, cursor{}
	for offset := range occurrences(d.body, lower(nil, []byte(query))) {
		if offset < max(next.offset, d.blocks[0].start.offset) {
			continue
		}
		if len(matches.Rows) == maxMatchRows {
			matches.More = true
			break
		}
		b := sort.Search(len(d.blocks), func(i int) bool { return d.blocks[i].start.offset > offset }) - 1
		if row < b*blockRows {
			row, next = b*blockRows-1, d.blocks[b].start
		}
		for next.offset <= offset {
			row, next = row+1, d.scan(next, nil)
		}
		matches.Rows = append(matches.Rows, row)
	}
	return matches
}

// occurrences yields, in order, each offset at which the lower-cased body has needle.
func occurrences(body, needle []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		var window []byte
		for start := 0; start < len(body); start += searchWindow {
			// The margins keep whole any character or match that lies across an edge.
			from := max(start-utf8.UTFMax, 0)
			window = lower(window, body[from:min(start+searchWindow+len(needle)+utf8.UTFMax, len(body))])
			for at := start - from; ; at++ {
				found := bytes.Index(window[at:], needle)
				if at += found; found < 0 || from+at >= start+searchWindow {
					break
				}
				if !yield(from + at) {
					return
				}
			}
		}
	}
}

// lower copies text into buffer in lower case. Unlike bytes.ToLower it keeps
// every offset, by leaving alone what would change its length.
func lower(buffer, text []byte) []byte {
	buffer = append(buffer[:0], text...)
	for i := 0; i < len(buffer); i++ {
		if b := buffer[i]; 'A' <= b && b <= 'Z' {
			buffer[i] += 'a' - 'A'
		} else if b >= utf8.RuneSelf {
			r, size := utf8.DecodeRune(buffer[i:])
			if small := unicode.ToLower(r); utf8.RuneLen(small) == size {
				utf8.EncodeRune(buffer[i:], small)
			}
			i += size - 1
		}
	}
	return buffer
}
