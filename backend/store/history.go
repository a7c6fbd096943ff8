package store

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"patchbay/backend/reject"
	"patchbay/backend/wire"
)

// ErrNoWords means that a search holds nothing that is ever indexed.
var ErrNoWords = errors.New("a search needs a letter or a digit")

// Filter picks calls; an empty field matches all.
type Filter struct {
	Server      string       `json:"server"`
	Environment string       `json:"environment,omitempty"`
	Method      string       `json:"method"`
	Name        string       `json:"name"`
	Search      string       `json:"search,omitempty"` // how words begin in the name, the arguments or the answer
	Outcome     wire.Outcome `json:"outcome,omitempty" ts_type:"string"`
	Source      wire.Source  `json:"source,omitempty" ts_type:"string"`
	Since       int64        `json:"since,omitempty"` // started at or after, in Unix milliseconds
	Until       int64        `json:"until,omitempty"` // started before
	Pinned      bool         `json:"pinned,omitempty"`
	Before      int64        `json:"before"` // only calls with a lower id
	Limit       int          `json:"limit"`
}

func (f Filter) conditions() (where conditions) {
	where.addIf(f.Server != "", "server = ?", f.Server)
	where.addIf(f.Environment != "", "environment = ?", f.Environment)
	where.addIf(f.Method != "", "method = ?", f.Method)
	where.addIf(f.Name != "", "name = ?", f.Name)
	where.addIf(f.Outcome != "", "outcome = ?", f.Outcome)
	where.addIf(f.Source != "", "source = ?", f.Source)
	where.addIf(f.Since != 0, "started_at >= ?", f.Since*1000)
	where.addIf(f.Until != 0, "started_at < ?", f.Until*1000)
	where.addIf(f.Pinned, "pinned")
	return where
}

// Matching returns matching calls, the last added first, without arguments or failures.
func (c *Calls) Matching(filter Filter) ([]wire.Call, error) {
	wanted := phrases(filter.Search)
	if len(wanted) == 0 && strings.TrimSpace(filter.Search) != "" {
		return nil, ErrNoWords
	}
	first, last, err := c.idRange(filter)
	if err != nil {
		return nil, err
	}
	if last == 0 || last < first {
		return []wire.Call{}, nil // which spares a search its words
	}
	where := filter.conditions()
	where.addIf(true, "id BETWEEN ? AND ?", first, last)
	from := "calls"
	if filter.Pinned {
		from += " INDEXED BY calls_pinned"
	}
	hasOwnIndex := filter.Pinned || filter.Outcome == "" && filter.Source == "" && (filter.Name+filter.Method == "" || filter.Server != "" && filter.Name != "")
	if len(wanted) == 0 && hasOwnIndex {
		return c.listCalls(from, where, "id", filter.Limit)
	}

	// In this order, a call that is indexed in between is seen twice and not missed.
	unindexed, err := c.scanUnindexed(where, wanted, filter.Limit)
	if err != nil {
		return nil, err
	}
	query, err := c.matchQuery(wanted, facets(filter.Server, filter.Method, filter.Name, filter.Outcome, filter.Source))
	if err != nil {
		return nil, err
	}
	where.addIf(true, "call_words MATCH ? AND call_words.rowid = id", query)
	order := "id"
	if filter.Pinned {
		from += " CROSS JOIN call_words"
	} else {
		from, order = "call_words CROSS JOIN calls", "call_words.rowid"
		where.addIf(true, "call_words.rowid BETWEEN ? AND ?", first, last)
	}
	calls, err := c.listCalls(from, where, order, filter.Limit)
	calls = append(calls, unindexed...)
	slices.SortFunc(calls, func(a, b wire.Call) int { return cmp.Compare(b.ID, a.ID) })
	calls = slices.CompactFunc(calls, func(a, b wire.Call) bool { return a.ID == b.ID })
	return calls[:min(len(calls), max(0, filter.Limit))], err
}

func (c *Calls) listCalls(from string, where conditions, order string, limit int) ([]wire.Call, error) {
	return all(c.reader, func(source scanner) (wire.Call, error) { return scanCall(source) },
		"SELECT "+callColumns+" FROM "+from+where.sql+" ORDER BY "+order+" DESC LIMIT ?", slices.Concat(where.args, []any{limit})...)
}

// scanUnindexed reads the calls that the index lacks, newest first, until it has enough.
func (c *Calls) scanUnindexed(where conditions, wanted []string, limit int) (found []wire.Call, err error) {
	const from = "calls INDEXED BY calls_unindexed"
	where.addIf(true, "NOT indexed")
	if len(wanted) == 0 {
		return c.listCalls(from, where, "id", limit)
	}
	ids, err := all(c.reader, column[int64], "SELECT id FROM "+from+where.sql+" ORDER BY id DESC", where.args...)
	for ; err == nil && len(ids) > 0 && len(found) < limit; ids = ids[1:] {
		call, text, err := c.searchable(ids[0])
		if errors.Is(err, reject.ErrNotFound) {
			continue // pruned meanwhile
		} else if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(wanted, func(phrase string) bool { return !strings.Contains(text.String(), phrase) }) {
			call.Arguments, call.Meta, call.AsTask, call.Failure = "", "", false, nil
			found = append(found, call.Call)
		}
	}
	return found, err
}

// matchQuery writes FTS5's query. Phrases hold only words, and so no syntax.
func (c *Calls) matchQuery(wanted, facets []string) (string, error) {
	for _, phrase := range wanted {
		lastWord := strings.LastIndexByte(phrase, ' ') + 1
		endings, err := c.completions(phrase[lastWord:])
		if err != nil {
			return "", err
		}
		choices := `"` + phrase + `"*`
		if len(endings) > 0 {
			start := `"` + phrase[:lastWord]
			choices = "(" + start + strings.Join(endings, `" OR `+start) + `")`
		}
		facets = append(facets, choices)
	}
	return strings.Join(facets, " AND "), nil
}

// completions returns the indexed words that begin with a prefix, if they are
// few. FTS5 reads every match of a prefix, but only a page's worth of a word's.
func (c *Calls) completions(prefix string) (found []string, err error) {
	const few = 24
	for from := prefix; len(found) <= few; {
		word, err := column[string](row(c.reader, "SELECT term FROM call_vocabulary WHERE term >= ? LIMIT 1", from))
		if err != nil || !strings.HasPrefix(word, prefix) {
			return found, unlessMissing(err)
		}
		found, from = append(found, word), word+"\x01"
	}
	return nil, nil
}
