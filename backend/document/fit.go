package document

const (
	// largestFitted is the most bytes that are indexed again for each width of a pane.
	largestFitted = 2 << 20
	// leastRoom is what a row gets however deep it lies, or long its key is.
	leastRoom = 16
	// deepestIndent is where the window stops indenting rows, by two columns a level.
	deepestIndent = 24
)

// Fit returns the document with its strings and lines wrapped to so many columns.
// A very large one stays as it is, and its pages say so.
func (d *Document) Fit(columns int) *Document {
	if d.IsFixed() || len(d.blocks) == 0 {
		return d
	}
	fitted := &Document{body: d.body, isJSON: d.isJSON, columns: columns}
	fitted.index(d.blocks[0].start)
	return fitted
}

// IsFixed reports whether the document is too large to be fitted.
func (d *Document) IsFixed() bool { return len(d.body) > largestFitted }

// room is how many bytes of a string or a line still go on the row.
func (s *scanner) room() int {
	if s.columns == 0 {
		return rowWidth
	}
	left := s.columns - s.used - 2*min(int(s.depth), deepestIndent) - len(",")
	if s.within == stringValue {
		left -= 2 // a row that continues one is indented further
	}
	return min(max(left, leastRoom), rowWidth)
}
