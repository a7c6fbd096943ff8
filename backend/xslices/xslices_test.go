package xslices_test

import (
	"fmt"
	"strconv"
	"testing"

	"patchbay/backend/xslices"
)

func TestEachReturnsANewListInOrder(t *testing.T) {
	items := []int{3, 1, 3, 2}
	isOdd := func(n int) bool { return n%2 == 1 }
	got := fmt.Sprint(xslices.Map(items, strconv.Itoa), xslices.Filter(items, isOdd), xslices.Unique(items), items)
	if want := "[3 1 3 2] [3 1 3] [3 1 2] [3 1 3 2]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if xslices.Map(nil, strconv.Itoa) == nil {
		t.Error("an empty list would reach the page as null")
	}
}
