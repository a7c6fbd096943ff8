package fuzz

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/check"
	"patchbay/backend/registry"
	"patchbay/backend/schema"
	"patchbay/backend/secret"
	"patchbay/backend/wire"
)

// target is a subject, and what the run has learnt of it.
type target struct {
	*registry.Definition
	judge *check.Judge
	slots []*slot

	base      string // the smallest arguments, with real values where those are known
	hasWorked bool
	calls     int
	sent      map[string]bool // by the keys of attempts
	worked    []attempt       // some of the calls that succeeded, each with another answer
	losses    int             // crashes and hangs, which cost a restart each
	spent     time.Duration
	isSlow    bool // it has once needed all the patience
}

// slot is a place in a target's arguments.
type slot struct {
	schema.Slot
	words    []string // of its name, in lower case
	real     string   // a value that the server knows, to use in place of the sample
	accepted []string
	isFatal  bool // it has crashed or hung the server, and is left alone
}

func newTarget(definition *registry.Definition, mask func(string) string) *target {
	t := &target{Definition: definition, judge: check.NewJudge(definition, mask), sent: map[string]bool{}}
	for _, found := range schema.Slots([]byte(definition.InputSchema)) {
		t.slots = append(t.slots, &slot{Slot: found, words: wordsOf(found.Name)})
	}
	t.base = string(schema.Example([]byte(cmp.Or(definition.InputSchema, "{}"))))
	for _, s := range t.slots {
		if value := wire.Quote(madeUpSecret); s.isSecret() && t.judge.Forbids(with(t.base, s.Path, value)) == "" {
			s.real = value
		}
	}
	for key := range gjson.Parse(t.base).ForEach {
		if without := replaced(gjson.Parse(t.base), key.Str, ""); t.judge.Forbids(without) == "" {
			t.base = without
		}
	}
	return t
}

func wordsOf(name string) []string { return strings.Fields(strings.ToLower(registry.Words(name))) }

func (t *target) call(arguments string) Call { return Call{t.Kind, t.Name, arguments} }

// onlyReads holds for all but a tool that the user has allowed.
func (t *target) onlyReads() bool { return t.Kind != registry.Tool || t.ReadOnly && !t.Destructive }

// destroys goes by the tool's hint, or else its name. Such a tool is given nothing that may name the user's own data.
func (t *target) destroys() bool {
	return !t.onlyReads() && (t.Destructive || t.isCalled("delete remove drop purge clear wipe reset truncate destroy erase cancel revoke"))
}

// creates reports whether what is new in the tool's results is this run's own.
func (t *target) creates() bool {
	return !t.onlyReads() && t.isCalled("create add new insert make open save post place upload register record submit")
}

func (t *target) isCalled(words string) bool { return (&slot{words: wordsOf(t.Name)}).isCalled(words) }

// edit is one value for a slot; "" leaves it out.
type edit struct {
	slot  *slot
	value string
}

// arguments returns the base with some edits. What they bring in gets real values too, where it has samples.
func (t *target) arguments(edits ...edit) string {
	arguments := t.base
	for _, each := range edits {
		arguments = with(arguments, each.slot.Path, each.value)
	}
	for _, s := range t.slots {
		isEdited := slices.ContainsFunc(edits, func(each edit) bool { return each.slot.Pointer() == s.Pointer() })
		if s.real != "" && !isEdited && valueAt(arguments, s.Path).Raw == s.Sample {
			arguments = with(arguments, s.Path, s.real)
		}
	}
	return arguments
}

func (s *slot) isText() bool { return s.Node.Kind == schema.String || s.Node.Kind == schema.Any }

func (s *slot) isNumber() bool { return s.Node.Kind == schema.Integer || s.Node.Kind == schema.Number }

// isCalled reports whether its name has one of some words.
func (s *slot) isCalled(words string) bool {
	return slices.ContainsFunc(s.words, func(word string) bool { return slices.Contains(strings.Fields(words), word) })
}

// madeUpSecret is all that a password's slot gets. Whatever is sent there is masked from then on, so it must be nothing else's value.
const madeUpSecret = "Made-up-7f3k9q2x"

func (s *slot) isSecret() bool {
	return s.isText() && (s.Node.Secret || secret.Name(s.Name))
}

// isWait reports whether a number says how long the call is to take.
func (s *slot) isWait() bool {
	return s.isNumber() && s.isCalled("duration timeout delay wait sleep seconds secs ms millis milliseconds interval steps")
}

// mentionedIn reports whether a message has its name, in any spelling.
func (s *slot) mentionedIn(message string) bool {
	return len(s.words) > 0 && strings.Contains(" "+strings.Join(wordsOf(notInWord().ReplaceAllString(message, " ")), " ")+" ", " "+strings.Join(s.words, " ")+" ")
}

var notInWord = wire.Pattern(`[^\pL\pN_]+`)
