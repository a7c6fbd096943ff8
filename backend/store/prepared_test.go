package store

import (
	"errors"
	"fmt"
	"slices"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openEmpty(t *testing.T) *Store {
	s, err := Open(t.TempDir())
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	return s
}

func TestAStatementCanRunWhileItsOwnRowsAreRead(t *testing.T) {
	s := openEmpty(t)
	const query = "SELECT value FROM json_each(?)"
	check(t, s.write(func(tx transaction) error {
		for range 2 { // the second time, the statement is a kept one
			sums, err := all(tx, func(source scanner) (int, error) {
				outer, errOuter := column[int](source)
				inner, errInner := column[int](row(tx, query, "[10]"))
				return outer + inner, errors.Join(errOuter, errInner)
			}, query, "[1, 2, 3]")
			if err != nil || !slices.Equal(sums, []int{11, 12, 13}) {
				return fmt.Errorf("got %v, %w", sums, err)
			}
		}
		return nil
	}))
}

func TestAKeptStatementOutlivesItsErrorAndAnyNumberOfOthers(t *testing.T) {
	s := openEmpty(t)
	add := func(key string) error {
		return s.write(func(tx transaction) error {
			return errors.Join(execIn(tx, "INSERT INTO settings VALUES (?, 'v')", key), execIn(tx, "INSERT INTO settings VALUES (?, 'v')", "also "+key))
		})
	}
	check(t, s.SaveSetting("also refused", "v"))
	if add("refused") == nil {
		t.Fatal("a key was added twice")
	}
	for i := range 2 * mostPrepared {
		check(t, add(fmt.Sprint(i)))
		check(t, s.exec(fmt.Sprint("SELECT ", i)))
	}
	for key, want := range map[string]string{"refused": "", "0": "v", fmt.Sprint(2*mostPrepared - 1): "v"} {
		if got, err := s.Setting(key); err != nil || got != want {
			t.Errorf("%s is %q, %v; want %q", key, got, err, want)
		}
	}
}
