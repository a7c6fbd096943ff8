package flowfile

import (
	"time"

	"patchbay/backend/textfile"
)

// read returns a flow's text. Many editors empty a file before they write it,
// and a flow that is seen so would close the step that is being typed in.
func read(path string) (string, error) {
	return readAfterSave(path, func() { time.Sleep(100 * time.Millisecond) })
}

func readAfterSave(path string, wait func()) (string, error) {
	text, err := textfile.Read(path)
	if err != nil || text != "" {
		return text, err
	}
	wait()
	return textfile.Read(path)
}
