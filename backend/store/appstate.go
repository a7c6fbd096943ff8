package store

import (
	"fmt"
	"strconv"
)

// appStateKey is followed by a call's id, which is never used again.
const appStateKey = "app state "

// AppState returns what the app of a call has saved; "" when nothing.
func (c *Calls) AppState(id int64) (string, error) {
	return c.setting(appStateKey + strconv.FormatInt(id, 10))
}

// SaveAppState replaces it. It is deleted with the call.
func (c *Calls) SaveAppState(id int64, state string) error {
	return c.write(func(tx transaction) error {
		_, err := column[int](row(tx, "INSERT OR REPLACE INTO settings SELECT ? || id, ? FROM calls WHERE id = ? RETURNING 1", appStateKey, state, id))
		if err != nil {
			return fmt.Errorf("call %d: %w", id, found(err))
		}
		return nil
	})
}

func deleteAppStates(tx transaction, ids string, args []any) error {
	return execIn(tx, fmt.Sprintf("DELETE FROM settings WHERE key GLOB '%s*' AND CAST(substr(key, %d) AS INTEGER) IN %s", appStateKey, len(appStateKey)+1, ids), args...)
}
