package session

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/registry"
)

// expiry is when the pages of a list go stale by their ttlMs. The zero value is never.
type expiry struct {
	at     time.Time
	atOnce bool // a page came with no time to live
}

// addPage takes the ttlMs of a page that has just arrived. The earliest counts for the whole list.
func (e *expiry) addPage(ttl gjson.Result) {
	const longest = math.MaxInt64 / float64(2*time.Millisecond)
	if ttl.Num <= 0 { // also when it is absent, or no number
		e.atOnce = true
		return
	}
	e.noLaterThan(time.Now().Add(time.Duration(min(ttl.Num, longest) * float64(time.Millisecond))))
}

func (e *expiry) noLaterThan(at time.Time) {
	if e.at.IsZero() || at.Before(e.at) {
		e.at = at
	}
}

// settle follows the last page. A ttlMs of 0, which is the SDKs' default, lets a client list at every use
// and does not ask it to. Such a list lasts until the server announces a change or, if none would be heard,
// long enough that one action lists once and a slow list does not hold up every call.
func (e *expiry) settle(took time.Duration, hearsChanges bool) {
	if e.atOnce && !hearsChanges {
		e.noLaterThan(time.Now().Add(max(time.Second, 10*took)))
	}
}

func (e *expiry) passed() bool { return !e.at.IsZero() && !time.Now().Before(e.at) }

// Freshen fetches a list again if its ttlMs has passed. One that was never had is left alone.
func (s *Session) Freshen(ctx context.Context, kind registry.Kind) {
	s.lists.mu.Lock()
	latest := s.lists.latest[kind]
	s.lists.mu.Unlock()
	if latest != nil && closed(latest.done) && (latest.standIn || latest.err == nil && latest.expiry.passed()) {
		_, _ = s.List(ctx, kind) // a failure is in the wire log
	}
}

// Relist is List for one who has reason to doubt a list that is still fresh.
func (s *Session) Relist(ctx context.Context, kind registry.Kind) (*registry.List, error) {
	s.lists.doubt(kind, func(*registry.List) bool { return true })
	return s.List(ctx, kind)
}

// doubt has a list fetched again at its next use, if it is suspect. A fetch under way is new enough.
func (c *catalog) doubt(kind registry.Kind, suspect func(*registry.List) bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if latest := c.latest[kind]; latest != nil && closed(latest.done) && suspect(latest.list) {
		latest.doubted = true
	}
}

func sameList(a, b *registry.List) bool {
	sameEntry := func(a, b *registry.Definition) bool { return a.Raw == b.Raw }
	return slices.EqualFunc(a.Definitions, b.Definitions, sameEntry) && slices.Equal(a.Warnings, b.Warnings)
}
