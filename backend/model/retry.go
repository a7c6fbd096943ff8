package model

import (
	"math/rand/v2"
	"net/http"
	"time"
)

const (
	maxRetries = 3
	firstPause = 500 * time.Millisecond
	maxPause   = time.Minute
)

// pause says how long to wait before asking again, and whether that is of any use.
func (f *fault) pause(retries int) (pause time.Duration, isWorthIt bool) {
	if !f.isPassing() {
		return 0, false
	}
	if asked, isAsked := f.askedPause(); isAsked {
		return asked, asked <= maxPause
	}
	// The jitter keeps parallel trials from coming back together.
	pause = firstPause << retries
	return (pause - rand.N(pause/4)).Round(100 * time.Millisecond), true
}

func (f *fault) isPassing() bool {
	if f.isQuotaSpent() || tooLong().MatchString(f.words) || noTools().MatchString(f.words) {
		return false
	}
	if advice := f.header.Get("X-Should-Retry"); advice != "" {
		return advice == "true"
	}
	switch f.status {
	case http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests:
		return true
	case http.StatusNotImplemented:
		return false
	default:
		return f.mayPass || f.status/100 == 5
	}
}

// askedPause reads how long the provider wants to be left alone. Gemini says so in the body.
func (f *fault) askedPause() (time.Duration, bool) {
	after := f.header.Get("Retry-After")
	for _, text := range []string{f.header.Get("Retry-After-Ms") + "ms", after + "s", f.report.Get("details.#(retryDelay).retryDelay").Str} {
		if pause, err := time.ParseDuration(text); err == nil {
			return max(pause, 0), true
		}
	}
	date, err := http.ParseTime(after)
	return max(time.Until(date).Round(time.Second), 0), err == nil
}
