package store

import (
	"bytes"
	"encoding/json"
	"os"
	"sync"
)

// searched remembers which files hold the latest query. A file never changes,
// and a live log asks again with each new frame.
type searched struct {
	mu    sync.Mutex
	query string
	holds map[string]bool
}

// filesHolding returns, as a JSON array, the large bodies of the matching
// frames that hold query.
func (f *Frames) filesHolding(query string, where conditions) (string, error) {
	where.addIf(true, "file IS NOT NULL")
	files, err := all(f.reader, column[string], "SELECT DISTINCT file FROM frames"+where.sql, where.args...)
	if err != nil {
		return "", err
	}
	f.searched.mu.Lock()
	defer f.searched.mu.Unlock()
	if f.searched.query != query {
		f.searched.query, f.searched.holds = query, map[string]bool{}
	}
	var holding []string
	for _, file := range files {
		holds, known := f.searched.holds[file]
		if !known {
			body, _ := os.ReadFile(f.bodyPath(file)) // one that was just dropped holds nothing
			holds = bytes.Contains(bytes.ToLower(body), bytes.ToLower([]byte(query)))
			f.searched.holds[file] = holds
		}
		if holds {
			holding = append(holding, file)
		}
	}
	encoded, err := json.Marshal(holding)
	return string(encoded), err
}
