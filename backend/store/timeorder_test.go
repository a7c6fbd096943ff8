package store_test

import (
	"fmt"
	"testing"
	"time"

	"patchbay/backend/store"
	"patchbay/backend/wire"
)

func TestPagesFollowTimeThoughIDsDoNot(t *testing.T) {
	h := newHistory(t)
	// Four days of use, and then two recordings, one of which has no sensible time.
	for _, days := range []time.Duration{6, 4, 4, 0, 5, 5, 5, 1, 30_000, 30_000, 9} {
		h.add("a", days*24*time.Hour, wire.OK, `{"q":"latte"}`, `{}`)
	}
	weekAgo := time.Now().AddDate(0, 0, -7).UnixMilli()
	for range 2 {
		for filter, want := range map[store.Filter]string{
			{}:                "[4 8 3 2 7 6 5 1 11 10 9]",
			{Search: "latte"}: "[4 8 3 2 7 6 5 1 11 10 9]",
			{Since: weekAgo}:  "[4 8 3 2 7 6 5 1]",
			{Until: time.Now().AddDate(0, 0, -2).UnixMilli(), Since: weekAgo}: "[3 2 7 6 5 1]",
		} {
			for filter.Limit = 1; filter.Limit <= 12; filter.Limit++ {
				if got := fmt.Sprint(h.allPages(filter)); got != want {
					t.Errorf("%+v: got %s, want %s", filter, got, want)
				}
			}
		}
		h.index()
	}
}

func (h history) allPages(filter store.Filter) (ids []int64) {
	for {
		page, err := h.Calls.ByTime(filter)
		check(h.t, err)
		for _, call := range page {
			ids = append(ids, call.ID)
			filter.Before = call.ID
		}
		if len(page) < filter.Limit {
			return ids
		}
	}
}
