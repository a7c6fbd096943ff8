package hosts

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	"patchbay/backend/wire"
)

// reading is settings that remember which of them were taken, so that the rest can be named.
// A value counts as taken only if something came of it.
type reading struct {
	settings
	taken map[string]bool
	left  *[]string // the items that were left of settings that were taken
}

// takeIf takes the first of the names that has a value, if read can use that.
func (r reading) takeIf(names []string, read func(gjson.Result) bool) {
	if path, value := r.find(names...); path != "" && read(value) {
		r.taken[path] = true
	}
}

func (r reading) takeText(names ...string) (taken string) {
	r.takeIf(names, func(value gjson.Result) bool {
		taken = value.Str
		return value.Type == gjson.String
	})
	return taken
}

// takeEach is takeIf for each item of a list. Any other value stands for a list of itself.
func (r reading) takeEach(names []string, read func(gjson.Result) bool) {
	path, list := r.find(names...)
	if !list.IsArray() {
		r.takeIf(names, read)
		return
	}
	r.taken[path] = true
	for i, item := range list.Array() {
		if !read(item) {
			*r.left = append(*r.left, fmt.Sprintf("%s[%d]", path, i))
		}
	}
}

// takeTexts reads a list of texts, each of which may be that member of an object.
func (r reading) takeTexts(member string, names ...string) (all []string) {
	r.takeEach(names, func(item gjson.Result) bool {
		if member != "" && item.IsObject() {
			item = item.Get(member)
		}
		if item.Str != "" {
			all = append(all, item.Str)
		}
		return item.Str != ""
	})
	return all
}

// takeWords reads the words of a command. One text with spaces in it could be one word or several.
func (r reading) takeWords(names ...string) []string {
	var words []string
	r.takeIf(names, func(value gjson.Result) bool {
		if value.IsObject() || strings.ContainsAny(value.Str, " \t\n") {
			return false
		}
		words = texts(value)
		return true
	})
	return words
}

// pairText matches a pair up to its separator, and severalPairs what may start a second one.
var (
	pairText     = wire.Pattern(`^\s*[\w.-]+\s*[=:]`)
	severalPairs = wire.Pattern(`[\r\n]|[\s,;][\w-]+=|[,;]\s*[\w-]+: `)
)

// takePairs reads a map, or a list of names and values, or of texts such as A=1. With no separator it reads no text.
func (r reading) takePairs(separator string, names ...string) (all []config.Pair) {
	value := r.get(names...)
	if value.IsObject() {
		r.takeIf(names, func(gjson.Result) bool { return true })
		for key, item := range value.ForEach {
			if item.Type != gjson.Null {
				all = append(all, config.Pair{Name: key.Str, Value: text(item)})
			}
		}
		return all
	}
	if severalPairs().MatchString(value.Str) {
		return nil
	}
	r.takeEach(names, func(item gjson.Result) bool {
		switch name := (settings{item}).get("name", "key").Str; {
		case item.IsObject() && name != "":
			all = append(all, config.Pair{Name: name, Value: text(item.Get("value"))})
		case separator != "" && strings.HasSuffix(pairText().FindString(item.Str), separator):
			all = append(all, cutPairs([]string{item.Str}, separator)...)
		default:
			return false
		}
		return true
	})
	return all
}

// takeTimeout returns milliseconds. unit is that of a number which names none.
func (r reading) takeTimeout(unit time.Duration, names ...string) (ms int64) {
	r.takeIf(names, func(value gjson.Result) (valid bool) {
		ms, valid = milliseconds(text(value), unit)
		return valid
	})
	return ms
}

// milliseconds reads a number of some unit, or a duration such as 30s.
func milliseconds(written string, unit time.Duration) (ms int64, valid bool) {
	count, err := strconv.ParseFloat(written, 64)
	if err != nil {
		count = 1
		unit, err = time.ParseDuration(written)
	}
	if total := count * float64(unit) / float64(time.Millisecond); err == nil && total >= 0 {
		return int64(min(total, 1e12)), true
	}
	return 0, false
}
