// Package document shows a large body a page of rows at a time. JSON is laid
// out in place, one value to a row; anything else is split into lines. Bytes
// are only ever sliced, so what a row shows is what the server sent.
package document

import (
	"math"
	"unsafe"

	"github.com/tidwall/gjson"
)

const (
	// rowWidth is the most bytes of one line or token that share a row.
	rowWidth = 120
	// blockRows is the distance between index entries. Rows in between are
	// scanned again when asked for, which keeps the index far smaller than
	// the body even when every row is two bytes long.
	blockRows = 64
	// maxDepth bounds the validator's recursion; deeper JSON is shown as text.
	maxDepth = 4096
)

// A Document is an indexed body. It never changes, so it is safe for
// concurrent use.
type Document struct {
	body   []byte
	isJSON bool
	rows   int
	blocks []block
	// columns is the width that it was fitted to, or 0.
	columns int
}

// A cursor is all that is needed to resume scanning at the start of a row.
type cursor struct {
	offset int
	depth  int16
	// within is the kind of token, or textLine, that the previous row cut short.
	within kind
}

type block struct {
	start cursor
	// lines counts the lines that begin before this block.
	lines uint32
	// floor is the least depth that any of its rows ends at, which lets the
	// search for a closing bracket step over whole blocks.
	floor int16
}

// New indexes body, which it keeps and which must not change afterwards. A
// JSON object or array, or a run of values that starts with one, becomes
// foldable rows.
func New(body []byte) *Document {
	if first := skipSpace(body, 0); first < len(body) && isOpener(body[first]) {
		d := &Document{body: body, isJSON: true}
		if d.index(cursor{offset: first}) {
			return d
		}
	}
	d := &Document{body: body}
	d.index(cursor{})
	return d
}

// Size is the number of bytes that the document keeps alive.
func (d *Document) Size() int {
	return len(d.body) + cap(d.blocks)*int(unsafe.Sizeof(block{}))
}

// index scans every row once. It reports false if JSON turns out malformed.
func (d *Document) index(at cursor) bool {
	var lines uint32
	valueStart := at.offset
	for ; at.offset < len(d.body); d.rows++ {
		if d.rows%blockRows == 0 {
			d.blocks = append(d.blocks, block{start: at, lines: lines, floor: math.MaxInt16})
		}
		if at.within == none {
			lines++
		}
		at = d.scan(at, nil)
		last := &d.blocks[len(d.blocks)-1]
		last.floor = min(last.floor, at.depth)
		if at.depth < 0 || at.depth > maxDepth {
			return false
		}
		if d.isJSON && at.depth == 0 && at.within == none {
			if !gjson.ValidBytes(d.body[valueStart:at.offset]) {
				return false
			}
			valueStart = at.offset
		}
	}
	return !d.isJSON || valueStart == len(d.body)
}

// scan reads the row at a cursor, appending its tokens to out unless that is
// nil, and returns the cursor of the next row.
func (d *Document) scan(at cursor, out *[]Token) cursor {
	s := scanner{body: d.body, cursor: at, out: out, columns: d.columns}
	if d.isJSON {
		s.jsonRow()
	} else {
		s.textRow()
	}
	return s.cursor
}

// seek returns the cursor of a row and the number of lines begun before it.
func (d *Document) seek(row int) (at cursor, lines int) {
	b := d.blocks[row/blockRows]
	at, lines = b.start, int(b.lines)
	for range row % blockRows {
		if at.within == none {
			lines++
		}
		at = d.scan(at, nil)
	}
	return at, lines
}
