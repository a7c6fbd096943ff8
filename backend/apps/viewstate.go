package apps

import (
	"strconv"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

const (
	setViewState = "ui/set-view-state"
	largestState = 64 << 10
)

// Keeper keeps the state of one call's app from one showing to the next.
type Keeper interface {
	// Load returns a JSON object, or "" when nothing is saved.
	Load() (string, error)
	// Save returns once the state is kept; "" clears it.
	Save(state string) error
}

// savedState returns the capability and the state. It returns neither when the state cannot be
// read, since an app that was told "nothing is saved" would overwrite it.
func (v *View) savedState() (capability, state string) {
	if v.subject.Keeper == nil {
		return "", ""
	}
	state, err := v.subject.Keeper.Load()
	if v.keepsState = err == nil; err != nil {
		v.lack("The app's saved state cannot be read, so it starts without it and can save none: " + err.Error() + ".")
		return "", ""
	}
	if state == "" {
		state = "null"
	}
	return wire.Object("maxBytes", strconv.Itoa(largestState)), state
}

// saveState returns only when the state is kept. The page passes on one batch of messages at a
// time, so a later save, reload or teardown finds it done.
func (v *View) saveState(state gjson.Result) (failure string) {
	text := wire.Compact(state.Raw)
	switch {
	case !v.keepsState:
		return Failure(wire.CodeMethodNotFound, "this app was not offered viewState")
	case text == "null":
		text = ""
	case !state.IsObject():
		return Failure(wire.CodeInvalidParams, "state must be an object or null")
	case len(text) > largestState:
		return Failure(wire.CodeInvalidParams, "the state has %d bytes, and at most %d are kept", len(text), largestState)
	}
	if !v.saves.Allow() {
		return Failure(wire.CodeInternal, "an app may save its state %d times a second", mostPerSecond)
	}
	// A busy store must not hold up the news, whose silence is taken for a hung page.
	v.mu.Unlock()
	defer v.mu.Lock()
	if err := v.subject.Keeper.Save(text); err != nil {
		return Failure(wire.CodeInternal, "the state was not saved: %v", err)
	}
	return ""
}
