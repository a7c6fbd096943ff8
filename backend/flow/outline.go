package flow

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"patchbay/backend/textfile"
)

// Outline is what a flow does, without its comments and layout, for comparing two versions of a file.
type Outline struct {
	Setting string // its servers, variables and ignored rules
	Steps   []StepOutline
}

// StepOutline is one step of an Outline.
type StepOutline struct {
	// Key stays with a step from one version to the next, which an id made from its place does not.
	Key     int
	ID      string
	Line    int
	Content string // a digest, equal for steps that do the same

	writtenID string
	subject   string // what it calls
}

// mostGone bounds the removed steps that a Tracker would know again.
const mostGone = 200

// Tracker follows the steps of one file through its versions.
type Tracker struct {
	Given []string // the variables that a run is given, which the file need not declare

	text    string
	latest  *Outline
	gone    []StepOutline // an undo or a checkout may bring them back
	lastKey int
}

// Outline takes the file's next version. It returns nil for text that is not a flow.
func (t *Tracker) Outline(text string) *Outline {
	if text == t.text {
		return t.latest
	}
	outline := outlineOf(text, t.Given)
	if outline == nil {
		return nil
	}
	removed := passKeys(slices.Clone(t.steps()), outline.Steps)
	gone := slices.Concat(removed, pair(t.gone, outline.Steps, sameContent))
	for i := range outline.Steps {
		if outline.Steps[i].Key == 0 {
			t.lastKey++
			outline.Steps[i].Key = t.lastKey
		}
	}
	t.text, t.latest, t.gone = text, outline, gone[:min(len(gone), mostGone)]
	return outline
}

func (t *Tracker) steps() []StepOutline {
	if t.latest == nil {
		return nil
	}
	return t.latest.Steps
}

func outlineOf(text string, given []string) *Outline {
	flow, err := Parse(text, given)
	if err != nil {
		return nil
	}
	document, _ := textfile.YAML(text) // Parse has seen its errors
	outline := &Outline{Setting: gjson.Get(document, "[servers,vars,ignore]").Raw}
	for i, written := range gjson.Get(document, "steps").Array() {
		step := flow.Steps[i]
		content := step.Server + withKey(withKey(written.Raw, "id", ""), "server", "")
		outline.Steps = append(outline.Steps, StepOutline{
			ID:        step.ID,
			Line:      step.Line,
			Content:   fmt.Sprintf("%x", sha256.Sum256([]byte(content))),
			writtenID: written.Get("id").String(),
			subject:   step.Server + written.Get("{tool,resource,prompt,method,ask}").Raw,
		})
	}
	return outline
}

// passKeys gives each step the key that it had before, by the surest sign first, and
// returns the earlier steps that are left over. Where it would have to guess, it gives none.
func passKeys(before, now []StepOutline) []StepOutline {
	lines := map[int]int{}
	for _, step := range before {
		lines[step.Key] = step.Line
	}
	before = pair(before, now, func(a, b StepOutline) bool { return a.writtenID != "" && a.writtenID == b.writtenID })
	before = pairEnds(before, now)
	before = pair(before, now, sameContent)

	surplus := map[string]int{}
	for _, step := range before {
		surplus[step.subject]--
	}
	for _, step := range now {
		if step.Key == 0 {
			surplus[step.subject]++
		}
	}
	// A step that differs and is on the other side of a known one is more likely a new step.
	crosses := func(a, b StepOutline) bool {
		return slices.ContainsFunc(now, func(known StepOutline) bool {
			return known.Key != 0 && (lines[known.Key] < a.Line) != (known.Line < b.Line)
		})
	}
	return pair(before, now, func(a, b StepOutline) bool {
		return a.subject == b.subject && surplus[a.subject] == 0 && (a.writtenID == "" || b.writtenID == "") && !crosses(a, b)
	})
}

func sameContent(a, b StepOutline) bool { return a.Content == b.Content }

// pair gives each step that has no key that of the first earlier one to match, and returns the rest of those.
func pair(before, now []StepOutline, match func(a, b StepOutline) bool) []StepOutline {
	for i, step := range now {
		if step.Key != 0 {
			continue
		}
		if at := slices.IndexFunc(before, func(old StepOutline) bool { return match(old, step) }); at >= 0 {
			now[i].Key = before[at].Key
			before = slices.Delete(before, at, at+1)
		}
	}
	return before
}

// pairEnds pairs the unchanged steps at the start and at the end, which tells identical steps apart.
func pairEnds(before, now []StepOutline) []StepOutline {
	for range 2 {
		for i, step := range now {
			if step.Key != 0 {
				continue
			}
			if len(before) == 0 || !sameContent(before[0], step) {
				break
			}
			now[i].Key, before = before[0].Key, before[1:]
		}
		slices.Reverse(before)
		slices.Reverse(now)
	}
	return before
}

// Unchanged counts the steps, from the first, that would run just as they do in an earlier version.
func (o *Outline) Unchanged(earlier *Outline) (count int) {
	if o.Setting != earlier.Setting {
		return 0
	}
	for count < min(len(o.Steps), len(earlier.Steps)) && sameContent(o.Steps[count], earlier.Steps[count]) {
		count++
	}
	return count
}
