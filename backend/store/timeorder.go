package store

import (
	"cmp"
	"errors"
	"slices"

	"patchbay/backend/reject"
	"patchbay/backend/wire"
)

const (
	hourMs = 3_600_000
	// longAgo is a Since that even a recording's call without a time is after.
	longAgo = -1 << 50
)

// ByTime is Calls, but with a recording's calls among those of their own
// time, whatever their ids. The order is by hour, which call_hours makes quick,
// and by id within an hour. filter.Before names the last call of the page before.
func (c *Calls) ByTime(filter Filter) ([]wire.Call, error) {
	startedAt, err := column[int64](row(c.reader, "SELECT started_at FROM calls WHERE id = ?", filter.Before))
	if errors.Is(found(err), reject.ErrNotFound) {
		return c.latestCalls(filter) // the first page, or that call has been pruned
	} else if err != nil {
		return nil, err
	}
	hour := startOfHour(startedAt / 1000)
	calls, err := c.Matching(filter.within(cmp.Or(hour, longAgo), hour+hourMs))
	if err != nil || len(calls) == filter.Limit || hour == 0 {
		return calls, err
	}
	earlier := filter.within(longAgo, hour)
	earlier.Before = 0
	earlier.Limit -= len(calls)
	rest, err := c.latestCalls(earlier)
	return append(calls, rest...), err
}

// latestCalls takes pages by id for as long as a lower id may be of a later hour.
func (c *Calls) latestCalls(filter Filter) ([]wire.Call, error) {
	latest := []wire.Call{}
	for {
		page, err := c.Matching(filter)
		if err != nil || len(page) == 0 {
			return latest, err
		}
		latest = append(latest, page...)
		slices.SortStableFunc(latest, func(a, b wire.Call) int { return cmp.Compare(hourOf(b), hourOf(a)) })
		latest = latest[:min(len(latest), filter.Limit)]
		if len(page) < filter.Limit {
			return latest, nil
		}
		filter.Before = page[len(page)-1].ID
		filter.Since = max(filter.Since, hourOf(latest[len(latest)-1])+hourMs)
	}
}

func hourOf(call wire.Call) int64 { return startOfHour(call.StartedAt.UnixMilli()) }

func startOfHour(unixMs int64) int64 { return max(0, unixMs-unixMs%hourMs) }

// within narrows a filter's times.
func (f Filter) within(since, until int64) Filter {
	f.Since = max(since, cmp.Or(f.Since, since))
	f.Until = min(until, cmp.Or(f.Until, until))
	return f
}
