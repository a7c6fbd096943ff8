package transport

import (
	"bytes"
	"io"
	"strings"
	"time"

	"patchbay/backend/wire"
)

const (
	// lineBreakWait is how long text waits for its line break before it is shown without one.
	lineBreakWait = 30 * time.Millisecond
	// longestUnfinished bounds what is shown of a line that has yet to end.
	longestUnfinished = 4 << 10
)

var halfOfACode = wire.Pattern(`\x1b(\[[0-9;:?]*|\()?$`)

// unfinishedLines is a reader that also shows a line whose end is slow to come, such as a prompt.
// show runs only during a Read, so it keeps its order with the lines that are read.
type unfinishedLines struct {
	source io.Reader
	show   func(line string)

	line []byte
	wait time.Duration // doubles while a line keeps growing, as a progress bar does
	due  time.Time     // zero when there is nothing new to show
	last time.Time     // of the latest bytes
}

func (u *unfinishedLines) Read(into []byte) (int, error) {
	stop := u.showWhenDue()
	n, err := u.source.Read(into)
	stop()
	u.note(into[:n])
	return n, err
}

func (u *unfinishedLines) showWhenDue() (stop func()) {
	if u.due.IsZero() || len(u.line) > longestUnfinished {
		return func() {}
	}
	shown := make(chan struct{})
	timer := time.AfterFunc(time.Until(u.due), func() {
		defer close(shown)
		line := halfOfACode().ReplaceAllString(wire.WithoutColours(string(u.line)), "")
		if line = strings.ToValidUTF8(line, ""); strings.TrimSpace(line) != "" {
			u.show(strings.TrimSuffix(line, "\r"))
		}
	})
	return func() {
		if !timer.Stop() {
			<-shown
			u.due, u.wait = time.Time{}, 2*u.wait
		}
	}
}

func (u *unfinishedLines) note(read []byte) {
	now := time.Now()
	end := bytes.LastIndexByte(read, '\n')
	if end >= 0 {
		u.line, u.due = u.line[:0], time.Time{}
	}
	if end >= 0 || now.Sub(u.last) > time.Second {
		u.wait = lineBreakWait
	}
	if len(u.line) <= longestUnfinished {
		u.line = append(u.line, read[end+1:]...)
	}
	if len(u.line) > 0 && u.due.IsZero() {
		u.due = now.Add(u.wait)
	}
	u.last = now
}
