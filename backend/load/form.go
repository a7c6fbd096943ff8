package load

import (
	"cmp"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	mostPerForm  = 8
	mostStatuses = 64 // the limit for messages that differ in statuses alone
)

// varying matches ids, times, amounts and statuses: the words that may differ between messages of one form.
var varying = regexp.MustCompile(`[\w-]*\d[\w-]*`)

// form counts the messages that differ only in varying words. A word with few
// values, or a status, tells causes apart. One with many, such as an id, is left out.
type form struct {
	leftOut map[place]bool
	counts  map[string]tally
}

// tally counts the faults that are shown as one message.
type tally struct {
	count  int
	first  uint64 // a hash of the first one's code and whole message
	merged bool   // not all are like the first
}

func (t tally) plus(other tally) tally {
	if t.count == 0 {
		return other
	}
	return tally{t.count + other.count, t.first, t.merged || other.merged || t.first != other.first}
}

// place is one of a message's varying words, and one of that word's parts between hyphens.
type place struct{ word, part int }

// whole stands for all parts of a word.
const whole = -1

func (f *form) add(message string, one tally) {
	message = f.replace(message, "0")
	f.counts[message] = f.counts[message].plus(one)
	if f.counts[message].count > 1 {
		return
	}
	for len(f.counts) > mostPerForm {
		most, found := f.mostVaried()
		if !found {
			return
		}
		f.leftOut[most] = true
		merged := map[string]tally{}
		for message, counted := range f.counts {
			message = f.replace(message, "0")
			merged[message] = merged[message].plus(counted)
		}
		f.counts = merged
	}
}

// replace puts filler in place of what is left out.
func (f *form) replace(message, filler string) string {
	at := -1
	return varying.ReplaceAllStringFunc(message, func(word string) string {
		at++
		if f.leftOut[place{at, whole}] {
			return filler
		}
		parts := strings.Split(word, "-")
		for part := range parts {
			if f.leftOut[place{at, part}] {
				parts[part] = filler
			}
		}
		word = strings.Join(parts, "-")
		if !varying.MatchString(word) { // no digit is left, so the rest tells nothing
			return filler
		}
		return word
	})
}

// mostVaried returns the place with the most values, sparing statuses while there is room for them.
func (f *form) mostVaried() (most place, found bool) {
	values := f.values()
	maps.DeleteFunc(values, func(_ place, seen map[string]bool) bool {
		return len(seen) == 1 || len(f.counts) <= mostStatuses && allStatuses(seen)
	})
	if len(values) == 0 {
		return place{}, false
	}
	return slices.MinFunc(slices.Collect(maps.Keys(values)), func(a, b place) int {
		return cmp.Or(len(values[b])-len(values[a]), a.word-b.word, a.part-b.part)
	}), true
}

// values returns what each place has held. A word whose number of parts varies counts as a whole.
func (f *form) values() map[place]map[string]bool {
	words := map[int][]string{}
	for message := range f.counts {
		for at, word := range varying.FindAllString(message, -1) {
			words[at] = append(words[at], word)
		}
	}
	values := map[place]map[string]bool{}
	note := func(at place, value string) {
		if values[at] == nil {
			values[at] = map[string]bool{}
		}
		values[at][value] = true
	}
	for at, seen := range words {
		hyphens := strings.Count(seen[0], "-")
		uneven := slices.ContainsFunc(seen, func(word string) bool { return strings.Count(word, "-") != hyphens })
		for _, word := range seen {
			if uneven {
				note(place{at, whole}, word)
				continue
			}
			for part, value := range strings.Split(word, "-") {
				note(place{at, part}, value)
			}
		}
	}
	return values
}

func allStatuses(values map[string]bool) bool {
	for value := range values {
		code, _ := strconv.Atoi(value)
		if http.StatusText(code) == "" && code/100 != 5 { // proxies add their own in the 500s
			return false
		}
	}
	return true
}
