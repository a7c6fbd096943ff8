package eval

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"patchbay/backend/secret"
	"patchbay/backend/wire"
)

// Suffix ends the name of a file of recorded turns.
const Suffix = ".turns.yaml"

// Recording is the turns that models took in one flow's evals.
type Recording struct {
	Version int              `json:"version"`
	Cases   []*Entry         `json:"cases"`
	Shown   map[string]Shown `json:"shown"` // by their digests
}

// Entry is the trials of one prompt in one environment.
type Entry struct {
	ID          string `json:"id"` // STEP or STEP/CASE
	Environment string `json:"environment,omitempty"`
	Model       string `json:"model"`
	ModelID     string `json:"modelId"`
	Ask         string `json:"ask,omitempty"` // as the flow has it, if that is not the prompt
	Prompt      string `json:"prompt"`
	System      string `json:"system,omitempty"`
	FirstChoice bool   `json:"firstChoice,omitempty"`
	Shown       string `json:"shown"`
	Trials      []Take `json:"trials"`

	isUsed bool // by this run
}

// Take is one recorded trial.
type Take struct {
	Held  bool   `json:"held"`
	Turns []Turn `json:"turns"`
}

// Turn is one recorded reply.
type Turn struct {
	Text   string `json:"text,omitempty"`
	Calls  []Call `json:"calls,omitempty"`
	Ending string `json:"ending,omitempty"` // if it was cut off or refused
	Tokens int    `json:"tokens"`
}

// NewRecording returns an empty one.
func NewRecording() *Recording { return &Recording{Version: 1, Shown: map[string]Shown{}} }

// ParseRecording reads one from JSON.
func ParseRecording(text string) (*Recording, error) {
	r := &Recording{Shown: map[string]Shown{}}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(r); err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "json: "))
	}
	if r.Version != 1 || r.Shown == nil {
		return nil, errors.New("this Patchbay reads recorded turns of version 1")
	}
	for i, entry := range r.Cases {
		if entry == nil || r.Shown[entry.Shown].Tools == nil {
			return nil, fmt.Errorf("the definitions that case %d was shown are missing", i+1)
		}
	}
	return r, nil
}

// JSON returns it with only the definitions that its cases were shown.
func (r *Recording) JSON() string {
	kept := Recording{r.Version, r.Cases, map[string]Shown{}}
	for _, entry := range r.Cases {
		kept.Shown[entry.Shown] = r.Shown[entry.Shown]
	}
	encoded, _ := json.Marshal(kept) // plain fields
	return string(encoded)
}

// Case is an eval as its flow has it.
type Case struct {
	ID, Ask, System string
	IsNamed         bool // its id is written in the file, and does not come from its place
}

func (e *Entry) asCase() Case { return Case{ID: e.ID, Ask: cmp.Or(e.Ask, e.Prompt), System: e.System} }

// Follow gives each entry the id that its case has now, and drops those whose case is gone.
func (r *Recording) Follow(cases []Case) {
	var recorded []Case
	for _, entry := range r.Cases {
		if !slices.ContainsFunc(recorded, func(c Case) bool { return c.ID == entry.ID }) {
			recorded = append(recorded, entry.asCase())
		}
	}
	renamed := map[string]string{}
	for now, old := range pair(recorded, cases) {
		renamed[recorded[old].ID] = cases[now].ID
	}
	r.Cases = slices.DeleteFunc(r.Cases, func(entry *Entry) bool { return renamed[entry.ID] == "" })
	for _, entry := range r.Cases {
		entry.ID = renamed[entry.ID]
	}
}

// pair returns the place among before of each case that is among now, by the surest sign first.
func pair(before, now []Case) map[int]int {
	paired, taken := map[int]int{}, map[int]bool{}
	for _, match := range []func(old, c Case) bool{
		func(old, c Case) bool { return c.IsNamed && old.ID == c.ID },
		func(old, c Case) bool { return old.Ask == c.Ask && old.System == c.System },
		func(old, c Case) bool { return old.Ask == c.Ask },
		func(old, c Case) bool { return old.ID == c.ID },
	} {
		for i, c := range now {
			_, found := paired[i]
			for at := 0; at < len(before) && !found; at++ {
				if found = !taken[at] && match(before[at], c); found {
					paired[i], taken[at] = at, true
				}
			}
		}
	}
	return paired
}

// Find returns the entry that is nearest to a wanted one, or nil, and what has changed since it was recorded.
// r.Shown must have the wanted one's definitions.
func (r *Recording) Find(wanted *Entry) (nearest *Entry, changes []Change) {
	best := -1
	for _, entry := range r.Cases {
		if entry.ID != wanted.ID || entry.isUsed && entry.Environment == wanted.Environment {
			continue
		}
		differences, rank := r.changes(entry, wanted), 0
		for _, holds := range []bool{differences == nil, entry.Prompt == wanted.Prompt, entry.Environment == wanted.Environment} {
			if rank *= 2; holds {
				rank++
			}
		}
		if rank > best {
			nearest, changes, best = entry, differences, rank
		}
	}
	return nearest, changes
}

func (r *Recording) changes(old, now *Entry) []Change {
	changes := wordingChanges(old.Prompt, now.Prompt, old.System, now.System)
	if old.FirstChoice && !now.FirstChoice {
		changes = append(changes, Change{What: "only the first choice was recorded"})
	}
	if old.Shown != now.Shown {
		changes = append(changes, r.Shown[old.Shown].ChangesTo(r.Shown[now.Shown])...)
	}
	return changes
}

func wordingChanges(oldPrompt, prompt, oldSystem, system string) []Change {
	return append(wordingChange("the prompt has changed", oldPrompt, prompt), wordingChange("the system text has changed", oldSystem, system)...)
}

// wordingChange lets a mask stand for what could be a secret, since one machine may know a secret that another does not.
func wordingChange(what, before, after string) []Change {
	hides := func(masked, word string) bool {
		return wire.MaskPattern.MatchString(masked) && !wire.MaskPattern.MatchString(word) && secret.ReachOf(word) == secret.Everywhere
	}
	isSameWord := func(a, b string) bool { return a == b || hides(a, b) || hides(b, a) }
	if slices.EqualFunc(strings.Split(before, " "), strings.Split(after, " "), isSameWord) {
		return nil
	}
	return textChange("", what, before, after)
}

// TakeIn adds the entries that another program has put in the file, which has gone from before to now.
// They give way only to those that this run has recorded.
func (r *Recording) TakeIn(before, now *Recording) {
	for _, entry := range now.Cases {
		if slices.ContainsFunc(before.Cases, func(old *Entry) bool { return reflect.DeepEqual(old, entry) }) {
			continue
		}
		r.Shown[entry.Shown] = now.Shown[entry.Shown]
		at := slices.IndexFunc(r.Cases, func(own *Entry) bool {
			return own.ID == entry.ID && own.Environment == entry.Environment && own.Prompt == entry.Prompt
		})
		if at < 0 {
			r.Cases = append(r.Cases, entry)
		} else if !r.Cases[at].isUsed {
			r.Cases[at] = entry
		}
	}
}

// Use keeps an entry from being found again, by a later item with the same prompt.
func (e *Entry) Use() { e.isUsed = true }

// Put adds an entry, in place of the one of its case and environment that has its prompt.
func (r *Recording) Put(entry *Entry) {
	entry.Use()
	if at := slices.IndexFunc(r.Cases, func(old *Entry) bool { return old.isSpare(entry.ID, entry.Environment) && old.Prompt == entry.Prompt }); at >= 0 {
		r.Cases = slices.Delete(r.Cases, at, at+1)
	}
	r.Cases = append(r.Cases, entry)
}

// Prune drops the entries of a case in an environment that this run has not put there.
func (r *Recording) Prune(id, environment string) {
	r.Cases = slices.DeleteFunc(r.Cases, func(entry *Entry) bool { return entry.isSpare(id, environment) })
}

func (e *Entry) isSpare(id, environment string) bool {
	return !e.isUsed && e.ID == id && e.Environment == environment
}

// Sort puts the entries in the order of their cases.
func (r *Recording) Sort(cases []Case) {
	places := map[string]int{}
	for i, c := range cases {
		places[c.ID] = i
	}
	slices.SortStableFunc(r.Cases, func(a, b *Entry) int {
		return cmp.Or(places[a.ID]-places[b.ID], cmp.Compare(a.Environment, b.Environment), cmp.Compare(a.Prompt, b.Prompt))
	})
}
