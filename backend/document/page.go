package document

import "slices"

const maxPageRows = 1000

// A Page is a run of the rows that are left after folding.
type Page struct {
	// Total counts the visible rows of the whole document.
	Total int   `json:"total"`
	JSON  bool  `json:"json"`
	Rows  []Row `json:"rows"`
	// Fixed says that the document is too large to be fitted to a pane.
	Fixed bool `json:"fixed,omitempty"`
}

// A Row is one fixed-height line on screen.
type Row struct {
	// Index is the row's position with nothing folded. Folds and matches name rows by it.
	Index int `json:"index"`
	// Line counts from 1, and is 0 where a row continues the one before.
	Line     int     `json:"line"`
	Depth    int     `json:"depth"`
	Tokens   []Token `json:"tokens"`
	Foldable bool    `json:"foldable"`
	// Hidden counts the rows between the brackets of a folded row, else 0.
	Hidden int `json:"hidden"`
	// Closing holds the closing bracket, and any comma, of a folded row.
	Closing string `json:"closing"`
}

// A Token is a piece of the body, as written there.
type Token struct {
	Kind TokenKind `json:"kind"`
	Text string    `json:"text"`
}

// A fold hides the rows after open, up to and including end.
type fold struct{ open, end int }

// Page returns up to count rows, starting at visible position from, with the
// rows named in folded collapsed. Indexes that cannot fold are ignored.
func (d *Document) Page(folded []int, from, count int) Page {
	folds := d.outermostFolds(folded)
	page := Page{Total: d.rows, JSON: d.isJSON, Rows: []Row{}, Fixed: d.IsFixed()}
	index := min(max(from, 0), d.rows)
	for _, f := range folds {
		page.Total -= f.end - f.open
		if f.open < index {
			index += f.end - f.open
			folds = folds[1:]
		}
	}
	if index >= d.rows {
		return page
	}
	at, lines := d.seek(index)
	for ; index < d.rows && len(page.Rows) < min(count, maxPageRows); index++ {
		row := Row{Index: index}
		if at.within == none {
			lines++
			row.Line = lines
		}
		next := d.scan(at, &row.Tokens)
		row.Depth, row.Foldable = int(min(at.depth, next.depth)), next.depth > at.depth
		at = next
		if len(folds) > 0 && folds[0].open == index {
			index, folds = folds[0].end, folds[1:]
			row.Hidden = index - row.Index - 1
			var closing []Token
			at, lines = d.seek(index)
			at, lines = d.scan(at, &closing), lines+1
			for _, token := range closing {
				row.Closing += token.Text
			}
		}
		page.Rows = append(page.Rows, row)
	}
	return page
}

func (d *Document) outermostFolds(folded []int) []fold {
	var folds []fold
	hiddenTo := -1
	for _, open := range slices.Sorted(slices.Values(folded)) {
		if open <= hiddenTo || open >= d.rows {
			continue
		}
		at, _ := d.seek(open)
		if inside := d.scan(at, nil); inside.depth > at.depth {
			hiddenTo = d.closingRow(open+1, inside)
			folds = append(folds, fold{open, hiddenTo})
		}
	}
	return folds
}

// closingRow finds the first row, from the one at the cursor, that leaves the
// cursor's depth. The body is valid JSON, so there is one.
func (d *Document) closingRow(row int, at cursor) int {
	for depth := at.depth; ; row++ {
		if row%blockRows == 0 {
			for d.blocks[row/blockRows].floor >= depth {
				row += blockRows
			}
			at = d.blocks[row/blockRows].start
		}
		if at = d.scan(at, nil); at.depth < depth {
			return row
		}
	}
}
