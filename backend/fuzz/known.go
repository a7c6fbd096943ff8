package fuzz

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/registry"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

const (
	mostPerName  = 40
	mostNames    = 2000
	longestKnown = 200
	// mostHarvested bounds what is read of one result, in bytes.
	mostHarvested = 256 << 10
)

// known is a value that the server has shown.
type known struct {
	value  string // JSON
	madeBy *maker // the call of a tool that creates, if the value was first seen in its result
}

// knownValues holds them by their names, such as "id" and "order id". The same calls give the same values in the same order.
type knownValues struct {
	mask   func(string) string
	byName map[string][]known
	names  []string
	seen   map[string]*maker // madeBy, by value
}

func newKnownValues(mask func(string) string) *knownValues {
	return &knownValues{mask: mask, byName: map[string][]known{}, seen: map[string]*maker{}}
}

func singular(word string) string {
	switch {
	case strings.HasSuffix(word, "ies"):
		return word[:len(word)-3] + "y"
	case strings.HasSuffix(word, "ss"), strings.HasSuffix(word, "us"):
		return word
	}
	return strings.TrimSuffix(word, "s")
}

func nameOf(words []string) string { return strings.Join(xslices.Map(words, singular), " ") }

// nounsOf returns what a subject may be about: its name's words, but for the verb.
func nounsOf(name string) []string {
	verbs := strings.Fields("get list search find read fetch show lookup create add new update delete remove set all by for of the")
	return slices.DeleteFunc(xslices.Map(wordsOf(notInWord().ReplaceAllString(name, " ")), singular), func(word string) bool { return slices.Contains(verbs, word) })
}

var (
	labelled = wire.Pattern(`(?m)\b([A-Za-z][\w ]{0,24}?)['"*]* ?[:=#] *['"*]*([\w./@:-]*\w)`)
	idLike   = wire.Pattern(`\b([A-Za-z]+[-_]?\d[\w-]*|[0-9a-f]{7,}(-[0-9a-f]+)*)\b|#(\d+)`)
	fileLike = wire.Pattern(`[\w./-]*\w\.[a-z]{2,4}\b|(^|\s)/[\w./-]+`)
	listed   = wire.Pattern(`(?m)^\W*([\pL\pN][^\n:(]{0,40}?) *($|[:(]| - )`)
)

func (k *knownValues) add(name string, value gjson.Result, madeBy *maker) {
	isPlain := value.Type == gjson.Number || value.Type == gjson.String && value.Str != "" && !strings.Contains(value.Str, "\n")
	values, isNamed := k.byName[name]
	switch {
	case !isPlain, name == "", len(value.Raw) > longestKnown, len(values) >= mostPerName, !isNamed && len(k.names) >= mostNames:
	case slices.ContainsFunc(values, func(other known) bool { return other.value == value.Raw }):
	case isRealAddress(name, value.Str):
	case wire.MaskPattern.MatchString(k.mask(wire.Object(strings.ReplaceAll(name, " ", "_"), value.Raw))):
	default:
		if _, isOld := k.seen[value.Raw]; !isOld {
			k.seen[value.Raw] = madeBy
			if madeBy != nil && hasValue(madeBy.Arguments, value) != "" { // it has only come back
				k.seen[value.Raw] = nil
			}
		}
		if !isNamed {
			k.names = append(k.names, name)
		}
		k.byName[name] = append(values, known{value.Raw, k.seen[value.Raw]})
	}
}

// learnJSON takes each value under its own name, and under that with what is around it: orders[].id is also an "order id".
func (k *knownValues) learnJSON(value gjson.Result, name string, around []string, madeBy *maker) {
	if value.Type != gjson.JSON {
		k.add(name, value, madeBy)
		k.addFile(value, madeBy)
		for _, noun := range around {
			k.add(strings.TrimSpace(noun+" "+name), value, madeBy)
		}
		return
	}
	isGeneral := slices.Contains([]string{"", "item", "result", "data", "row", "entry", "record", "value"}, name)
	for key, member := range value.ForEach {
		k.addFile(key, madeBy)
		switch {
		case value.IsArray():
			k.learnJSON(member, name, around, madeBy)
		case isGeneral:
			k.learnJSON(member, nameOf(wordsOf(key.Str)), around, madeBy)
		default:
			k.add(name, gjson.Parse(key.Raw), madeBy) // it may be a map
			k.learnJSON(member, nameOf(wordsOf(key.Str)), []string{name}, madeBy)
		}
	}
}

// addFile takes a text for a path if it reads as one, whatever it is called.
func (k *knownValues) addFile(value gjson.Result, madeBy *maker) {
	if len(value.Str) < longestKnown && strings.ContainsAny(value.Str, "./") && fileLike().FindString(value.Str) == value.Str {
		k.add("path", gjson.Parse(value.Raw), madeBy)
	}
}

// learn takes what a subject has answered, as JSON or as prose.
func (k *knownValues) learn(subject, text string, madeBy *maker) {
	if len(text) > mostHarvested {
		text = text[:mostHarvested]
	}
	nouns, parsed := nounsOf(subject), gjson.Parse(text)
	if prose := parsed.Get("result"); prose.Type == gjson.String && len(parsed.Map()) == 1 { // as FastMCP wraps a text
		text, parsed = prose.Str, gjson.Parse(prose.Str)
	}
	if parsed.Type == gjson.JSON && (gjson.Valid(text) || len(text) == mostHarvested) {
		k.learnJSON(parsed, "", nouns, madeBy)
		return
	}
	text = text[:min(len(text), mostHarvested/16)]
	learn := func(name, value string) {
		k.learnJSON(gjson.Parse(wire.Quote(strings.TrimSpace(value))), name, nouns, madeBy)
	}
	for _, match := range labelled().FindAllStringSubmatch(text, mostPerName) {
		words := wordsOf(match[1])
		learn(nameOf(words[max(0, len(words)-2):]), match[2])
	}
	for _, match := range idLike().FindAllStringSubmatch(text, mostPerName) {
		learn("id", cmp.Or(match[1], match[3]))
	}
	for _, match := range fileLike().FindAllString(text, mostPerName) {
		learn("path", match)
	}
	for _, match := range listed().FindAllStringSubmatch(text, mostPerName) {
		learn("name", match[1])
	}
}

// learnURIs takes the variables of each listed resource that fits a template.
func (k *knownValues) learnURIs(subjects []*registry.Definition) {
	for _, resource := range subjects {
		if resource.Kind != registry.Resource {
			continue
		}
		k.add("uri", gjson.Parse(wire.Quote(resource.Name)), nil)
		for _, template := range subjects {
			if arguments, matches := registry.Match(template.Name, resource.Name); matches && template.Kind == registry.Template {
				// Their order is a map's, and must be the same in each run.
				k.learn("", gjson.Get(arguments, `@pretty:{"sortKeys":true}`).Raw, nil)
			}
		}
	}
}

var (
	identifiers = strings.Fields("id key sku slug code number name ref uuid")
	files       = strings.Fields("path file filename directory dir folder")
	queries     = strings.Fields("query q search term keyword")
)

// suiting returns the known values for a slot, the likeliest first.
func (k *knownValues) suiting(t *target, s *slot) (values []known) {
	if len(s.words) == 0 || !s.isText() && !s.isNumber() {
		return nil
	}
	own, last := nameOf(s.words), singular(s.words[len(s.words)-1])
	var names []string
	for _, noun := range nounsOf(t.Name) {
		names = append(names, noun+" "+own)
	}
	names = append(names, own, nameOf(s.words[1:]))
	for _, identifier := range identifiers {
		names = append(names, own+" "+identifier) // as in customer: a customer's id
	}
	switch {
	case s.isCalled(strings.Join(files, " ")):
		names = append(append(names, files...), "file name", "name")
	case slices.Contains(identifiers, last):
		names = append(append(names, nameOf(s.words[:len(s.words)-1]), last), k.endingIn(last)...)
	case slices.Contains(queries, last):
		names = append(names, "name", "title")
	case s.isText():
		names = append(append(names, last), k.endingIn(last)...)
	}
	if s.isText() && (s.Required || slices.Contains(identifiers, last)) && !slices.ContainsFunc(names, func(name string) bool { return k.byName[name] != nil }) {
		names = identifiers
	}
	for _, name := range names {
		for _, each := range k.byName[name] {
			each.value = s.asOwnType(each.value)
			// A tool that destroys gets only what this run has made.
			if each.value != "" && (!t.destroys() || each.madeBy != nil) && !slices.ContainsFunc(values, func(other known) bool { return other.value == each.value }) {
				values = append(values, each)
			}
		}
	}
	return values
}

func (k *knownValues) endingIn(word string) []string {
	return xslices.Filter(k.names, func(name string) bool { return strings.HasSuffix(name, " "+word) })
}

// asOwnType returns a value as the slot's type spells it, or "".
func (s *slot) asOwnType(raw string) string {
	value := gjson.Parse(raw)
	switch {
	case !s.isNumber():
		return wire.Quote(value.String())
	case gjson.Valid(value.String()) && gjson.Parse(value.String()).Type == gjson.Number:
		return value.String()
	}
	return ""
}
