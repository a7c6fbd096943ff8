package document

import (
	"strings"

	"github.com/tidwall/gjson"
)

// A Value is the JSON that a row shows all or a part of.
type Value struct {
	gjson.Result
	// Keys lead to it from the root: strings in objects, numbers in arrays.
	Keys []gjson.Result
}

// ValueAt returns the value on a row: for a bracket, all that it encloses. It
// reports false for text, and for a run of values, which has no one root.
func (d *Document) ValueAt(row int) (Value, bool) {
	if !d.isJSON || row < 0 || row >= d.rows || !gjson.ValidBytes(d.body) {
		return Value{}, false
	}
	at, _ := d.seek(row)
	value := Value{Result: gjson.ParseBytes(d.body)}
	for deeper := true; deeper && value.Type == gjson.JSON; {
		deeper = false
		for key, member := range value.ForEach {
			if at.offset < member.Index+len(member.Raw) {
				// A row that starts before the value is on its key, or else on its parent's bracket.
				if deeper = at.offset > value.Index; deeper {
					value = Value{member, append(value.Keys, key)}
				}
				break
			}
		}
	}
	return value, true
}

// TextAt returns the text on a row, without the space around it.
func (d *Document) TextAt(row int) string {
	var text strings.Builder
	for _, shown := range d.Page(nil, row, 1).Rows {
		for _, token := range shown.Tokens {
			text.WriteString(token.Text)
		}
	}
	return strings.TrimSpace(text.String())
}
