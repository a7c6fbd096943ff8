package flow

import "slices"

// Bookmark finds a step again in another process, where its key means nothing. It holds none of the step's values.
type Bookmark struct {
	ID        string `json:"id"`
	WrittenID string `json:"writtenId"`
	Content   string `json:"content"`
}

// Bookmark returns that of the step with a key, which may be gone from the file.
func (t *Tracker) Bookmark(key int) Bookmark {
	for _, step := range slices.Concat(t.steps(), t.gone) {
		if step.Key == key {
			return Bookmark{step.ID, step.writtenID, step.Content}
		}
	}
	return Bookmark{}
}

// Key returns the key of a bookmarked step. One that is not in the file gets the key that it will have if it comes back.
func (t *Tracker) Key(mark Bookmark) int {
	known := slices.Concat(t.steps(), t.gone)
	for _, matches := range []func(StepOutline) bool{
		func(step StepOutline) bool { return mark.WrittenID != "" && step.writtenID == mark.WrittenID },
		func(step StepOutline) bool { return step.Content == mark.Content && step.ID == mark.ID },
		func(step StepOutline) bool { return step.Content == mark.Content },
	} {
		if at := slices.IndexFunc(known, matches); at >= 0 {
			return known[at].Key
		}
	}
	t.lastKey++
	t.gone = append(t.gone, StepOutline{Key: t.lastKey, ID: mark.ID, Content: mark.Content, writtenID: mark.WrittenID})
	return t.lastKey
}
