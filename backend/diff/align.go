package diff

import (
	"slices"
	"sort"

	"github.com/tidwall/gjson"
)

var identityKeys = []string{"id", "uuid", "sku", "key", "uri", "path", "name"}

// identityKey returns a member that names every item of both arrays, or "".
func identityKey(before, after []gjson.Result) string {
	for _, key := range identityKeys {
		lacks := func(item gjson.Result) bool { return !item.IsObject() || !item.Get(key).Exists() }
		if !slices.ContainsFunc(before, lacks) && !slices.ContainsFunc(after, lacks) {
			return key
		}
	}
	return ""
}

func identities(items []gjson.Result, key string) []string {
	names := make([]string, len(items))
	for i, item := range items {
		if names[i] = item.Raw; key != "" {
			names[i] = item.Get(key).Raw
		}
	}
	return names
}

type match struct{ before, after int }

// pair visits every position of both lists once and in order, with -1 for no
// partner. Between equal items the rest are paired by position; items with names
// of their own only where the counts agree, as when each run makes up new ids.
func pair(before, after []string, named bool, visit func(i, j int)) {
	i, j := 0, 0
	aligner := aligner{before: before, after: after, budget: mostSteps}
	aligner.align(match{}, match{len(before), len(after)})
	for _, next := range append(aligner.matches, match{len(before), len(after)}) {
		for paired := !named || next.before-i == next.after-j; paired && i < next.before && j < next.after; i, j = i+1, j+1 {
			visit(i, j)
		}
		for ; i < next.before; i++ {
			visit(i, -1)
		}
		for ; j < next.after; j++ {
			visit(-1, j)
		}
		if i < len(before) {
			visit(i, j)
			i, j = i+1, j+1
		}
	}
}

const (
	largestTable = 1 << 16
	// Past this much work the diff stays right, but may be longer than it need be.
	mostSteps = 1 << 25
)

type aligner struct {
	before, after []string
	matches       []match
	budget        int
}

// align finds equal items within a range: at its ends, then exactly if it is
// small, and else around anchors.
func (a *aligner) align(from, to match) {
	for from.before < to.before && from.after < to.after && a.before[from.before] == a.after[from.after] {
		a.matches = append(a.matches, from)
		from = match{from.before + 1, from.after + 1}
	}
	end := to
	for from.before < to.before && from.after < to.after && a.before[to.before-1] == a.after[to.after-1] {
		to = match{to.before - 1, to.after - 1}
	}
	switch rows, columns := to.before-from.before, to.after-from.after; {
	case rows == 0 || columns == 0 || a.budget < 0:
	case rows*columns <= largestTable:
		a.budget -= rows * columns
		a.longestCommon(from, rows, columns)
	default:
		a.budget -= rows + columns
		anchors := a.anchors(from, to)
		for _, anchor := range anchors {
			a.align(from, anchor)
			a.matches = append(a.matches, anchor)
			from = match{anchor.before + 1, anchor.after + 1}
		}
		if len(anchors) > 0 {
			a.align(from, to)
		}
	}
	for ; to != end; to = (match{to.before + 1, to.after + 1}) {
		a.matches = append(a.matches, to)
	}
}

func (a *aligner) longestCommon(from match, rows, columns int) {
	before, after, width := a.before[from.before:], a.after[from.after:], columns+1
	lengths := make([]uint16, (rows+1)*width)
	for i := rows - 1; i >= 0; i-- {
		for j := columns - 1; j >= 0; j-- {
			if at := i*width + j; before[i] == after[j] {
				lengths[at] = lengths[at+width+1] + 1
			} else {
				lengths[at] = max(lengths[at+width], lengths[at+1])
			}
		}
	}
	for i, j := 0, 0; i < rows && j < columns; {
		switch at := i*width + j; {
		case before[i] == after[j]:
			a.matches = append(a.matches, match{from.before + i, from.after + j})
			i, j = i+1, j+1
		case lengths[at+width] >= lengths[at+1]:
			i++
		default:
			j++
		}
	}
}

// anchors returns the longest run, in order on both sides, of the items that
// each side has exactly once.
func (a *aligner) anchors(from, to match) (run []match) {
	type tally struct{ before, after, at int }
	tallies := make(map[string]tally, to.before-from.before)
	for _, item := range a.before[from.before:to.before] {
		tallies[item] = tally{before: tallies[item].before + 1}
	}
	for j := from.after; j < to.after; j++ {
		if seen := tallies[a.after[j]]; seen.before == 1 {
			tallies[a.after[j]] = tally{1, seen.after + 1, j}
		}
	}
	var unique []match
	var previous, tails []int // indexes into unique; tails[n] ends the best run of n+1
	for i := from.before; i < to.before; i++ {
		seen := tallies[a.before[i]]
		if seen.after != 1 {
			continue
		}
		length, link := sort.Search(len(tails), func(n int) bool { return unique[tails[n]].after > seen.at }), -1
		if length > 0 {
			link = tails[length-1]
		}
		if length == len(tails) {
			tails = append(tails, 0)
		}
		tails[length] = len(unique)
		unique, previous = append(unique, match{i, seen.at}), append(previous, link)
	}
	if len(tails) == 0 {
		return nil
	}
	for at := tails[len(tails)-1]; at >= 0; at = previous[at] {
		run = append(run, unique[at])
	}
	slices.Reverse(run)
	return run
}
