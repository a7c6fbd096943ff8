package taprecord

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"patchbay/backend/datafolder"
	"patchbay/backend/platform"
	"patchbay/backend/wire"
)

// gapsDir holds a file for each tap that had to exit before the store had taken its record.
const gapsDir = "gaps"

type gap struct {
	Server       string
	Began, Ended time.Time
	Process      int // the tap, which may yet close the gap
}

func leaveGap(home, server string, began time.Time) (withdraw func(), err error) {
	withdraw = func() {}
	dir := filepath.Join(home, gapsDir)
	text, err := json.Marshal(gap{server, began, time.Now(), os.Getpid()})
	if err == nil {
		err = os.MkdirAll(dir, 0o700)
	}
	if err != nil {
		return withdraw, err
	}
	path := filepath.Join(dir, rand.Text())
	return func() { _ = os.Remove(path) }, os.WriteFile(path, text, 0o600)
}

// MarkGaps moves those gaps to their servers' wire logs. What fails is left for the next time.
func MarkGaps(data *datafolder.Folder) {
	dir := filepath.Join(data.Path, gapsDir)
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		path := filepath.Join(dir, file.Name())
		var left gap
		if text, err := os.ReadFile(path); err != nil || json.Unmarshal(text, &left) != nil {
			continue
		}
		if left.Process != 0 && left.Process != os.Getpid() && platform.Alive(left.Process) {
			continue
		}
		journal := data.Store.NewJournal(func(map[int64]bool) {})
		journal.NewLog(left.Server).Record(&wire.Frame{At: left.Ended, Kind: wire.Warning, Body: fmt.Sprintf(
			"A gap in the recording: the tap that began at %s ended before the store had taken all of its frames.", left.Began.Format(time.DateTime))}, nil)
		if journal.Close() != nil {
			return
		}
		_ = os.Remove(path)
	}
}
