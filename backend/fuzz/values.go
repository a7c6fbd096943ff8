package fuzz

import (
	"slices"
	"strings"

	"patchbay/backend/schema"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// None of these would do harm where a server runs it, deletes by it or goes to it.
var (
	awkwardTexts = []string{"", `O'Brien's "tea"`, "a (b [c+ \\ 100%", "Žluť 茶 🍵", " ", "two\nlines", "a", "0", "constructor", strings.Repeat("long ", 2000)}
	awkwardDates = []string{
		"2024-02-29", "2030-12-31", "1969-12-31", "9999-12-31", "2024-01-31T23:59:59Z", "2024-03-10T02:30:00+05:30", "2024-03-10T02:30:00.123Z", "2024-03-10T02:30:00",
		"2023-02-30", "next Tuesday",
	}
	awkwardNumbers = []string{"0", "-1", "1", "2", "0.5", "13", "101", "1000"}
	// largeNumber shows a missing bound, and is too small to exhaust a machine.
	largeNumber = "100000"
)

var (
	aboutDates = wire.Pattern(`(?i)\b(date|iso ?8601|yyyy|timestamp|datetime)`)
	exampleIn  = wire.Pattern("(?i)(?:e\\.g\\.|such as|for example|like|example:|one of|default(?:s to)?)[,:]? *['\"`(]?([\\w./:@+-]*\\w)|['\"`]([^'\"`\\n]{1,40})['\"`]")
)

func (s *slot) isDate() bool {
	return s.isText() && (strings.Contains(s.Node.Format, "date") || s.isCalled("date since until day when deadline due at") || aboutDates().MatchString(s.Node.Description))
}

// guesses returns values that the server may well take, besides those that it has shown.
func (s *slot) guesses() (values []string) {
	if !s.isText() {
		return nil
	}
	for _, match := range exampleIn().FindAllStringSubmatch(s.Node.Description, 8) {
		if text := match[1] + match[2]; !isRealAddress(s.Name, text) {
			values = append(values, text)
		}
	}
	switch {
	case s.isDate():
		values = append(values, "2024-01-15", "2024-01-15T09:30:00Z")
	case s.isCalled("url uri link website endpoint"):
		values = append(values, "https://host.example/page")
	case s.isCalled("email mail"):
		values = append(values, "user@example.com")
	case s.isCalled("timezone tz zone"):
		values = append(values, "UTC", "Europe/Oslo")
	case s.isCalled("time"):
		values = append(values, "09:30")
	case s.isCalled("json"):
		values = append(values, `{"a":[1,2]}`)
	case s.isCalled("expression formula"):
		values = append(values, "1 + 2")
	case s.isCalled("query sql"):
		values = append(values, "a", "SELECT 1")
	case s.isCalled("id number"):
		values = append(values, "1")
	}
	return xslices.Map(values, wire.Quote)
}

// awkward returns values that a schema mostly allows, and a first draft does not expect.
func (s *slot) awkward(t *target) (values []string) {
	switch kind := s.Node.Kind; {
	case s.isSecret():
		return []string{`""`}
	case s.isWait():
		return awkwardNumbers[:2]
	case s.isNumber():
		if values = slices.Clone(awkwardNumbers); !s.Bounded && t.onlyReads() {
			values = append(values, largeNumber)
		}
		return values
	case kind == schema.Array:
		first := memberOf(valueAt(t.arguments(edit{s, s.Sample}), s.Path), "0").Raw
		if first == "" {
			return []string{"[]"}
		}
		return []string{"[]", wire.Array([]string{first, first}), wire.Array(slices.Repeat([]string{first}, 5))}
	case kind == schema.Object:
		return []string{"{}"}
	case kind == schema.Any:
		values = []string{"null", "0", "[]", "{}"}
	case kind != schema.String:
		return nil
	}
	texts := awkwardTexts
	if s.isDate() {
		texts = slices.Concat(awkwardDates, texts[:2])
	}
	return append(values, xslices.Map(texts, wire.Quote)...)
}
