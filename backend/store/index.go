package store

import (
	"context"
	"errors"
	"math"
	"os"

	"github.com/tidwall/gjson"

	"patchbay/backend/reject"
	"patchbay/backend/wire"
)

// One transaction indexes this much at most, or one call, since others wait for it.
const (
	indexBatchCalls = 200
	indexBatchBytes = 256 << 10
)

// facet is the word that stands for a field's value in the index, so that a
// common word and a rare filter meet there. No text yields a word with a §.
func facet(field, value string) string { return "§" + digest(field, " ", value)[:12] }

func facets(server, method, name string, outcome wire.Outcome, source wire.Source) (found []string) {
	for _, field := range [][2]string{{"server", server}, {"method", method}, {"name", name}, {"outcome", string(outcome)}, {"source", string(source)}} {
		if field[1] != "" {
			found = append(found, facet(field[0], field[1]))
		}
	}
	return found
}

// searchable returns a call with the words of its name, arguments and answer.
func (c *Calls) searchable(id int64) (Call, *words, error) {
	call, err := c.Get(id)
	if err != nil {
		return call, nil, err
	}
	var text words
	text.addText(call.Name)
	text.addJSON(call.Arguments, 0)
	if call.Failure != nil {
		text.addText(call.Failure.Message)
	}
	if call.ReplyFrame != 0 {
		reply, err := c.frames.Get(call.ReplyFrame)
		if err != nil && !errors.Is(err, reject.ErrNotFound) && !errors.Is(err, os.ErrNotExist) && !errors.Is(err, errBodyDamaged) {
			return call, nil, err
		}
		if answer := gjson.Get(reply.Body, call.ReplyPath); answer.Exists() {
			reply.Body = answer.Raw
		}
		text.addJSON(reply.Body, 0)
	}
	return call, &text, nil
}

// Index adds a batch of finished calls to the search index, and reports whether
// there were any. It only makes searches faster: they read what it has yet to reach.
// It passes over answers of more than largest bytes.
func (c *Calls) Index(largest int) (progressed bool, err error) {
	ids, err := all(c.reader, column[int64], "SELECT id FROM calls INDEXED BY calls_unindexed WHERE NOT indexed AND owner IS NULL AND size <= ? ORDER BY id LIMIT ?", largest, indexBatchCalls)
	if err != nil || len(ids) == 0 {
		return false, err
	}
	var calls []Call
	var texts []string
	for size := 0; len(ids) > 0 && size < indexBatchBytes; ids = ids[1:] {
		call, text, err := c.searchable(ids[0])
		if errors.Is(err, reject.ErrNotFound) {
			continue // pruned meanwhile
		} else if err != nil {
			return false, err
		}
		for _, word := range facets(call.Server, call.Method, call.Name, call.Outcome, call.Source) {
			text.WriteString(" " + word)
		}
		calls, texts, size = append(calls, call), append(texts, text.String()), size+text.Len()
	}
	return true, c.write(func(tx transaction) error { return writeIndex(tx, calls, texts) })
}

// writeIndex marks all and then inserts all, as FTS5 flushes at each other statement.
func writeIndex(tx transaction, calls []Call, texts []string) error {
	var claimed []int
	for i, call := range calls {
		// Another process may have indexed, renamed or pruned it since it was read.
		result, err := tx.ExecContext(context.Background(), "UPDATE calls SET indexed = 1 WHERE id = ? AND NOT indexed AND server = ? AND arguments = ?", call.ID, call.Server, call.Arguments)
		if err != nil {
			return err
		}
		if changed, _ := result.RowsAffected(); changed > 0 {
			claimed = append(claimed, i)
		}
	}
	for _, i := range claimed {
		if err := execIn(tx, "INSERT OR REPLACE INTO call_words (rowid, words) VALUES (?, ?)", calls[i].ID, texts[i]); err != nil {
			return err
		}
	}
	return nil
}

// idRange returns bounds on the ids of the calls that a filter's times and Before allow.
func (c *Calls) idRange(filter Filter) (first, last int64, err error) {
	last = math.MaxInt64
	if filter.Since != 0 || filter.Until != 0 {
		until := filter.Until
		if until == 0 {
			until = math.MaxInt64
		}
		err = row(c.reader, "SELECT coalesce(min(first_id), 0), coalesce(max(last_id), 0) FROM call_hours WHERE hour BETWEEN ? AND ?",
			filter.Since/hourMs, until/hourMs).Scan(&first, &last)
	}
	if filter.Before != 0 {
		last = min(last, filter.Before-1)
	}
	return first, last, err
}
