package watch

import "time"

const (
	echoTime   = 5 * time.Second
	mostEchoes = 20 // more than a person saves at that pace without one pause
)

// echoes bounds the loop of a server that writes a watched file just after its
// work has ended, where the write looks like a save.
type echoes struct {
	count int       // the stretches of work in a row that a change has followed within echoTime
	last  time.Time // when the latest of them ended
}

// tooMany counts a change, and reports whether to take it for the work's own.
func (e *echoes) tooMany(latest change) bool {
	switch {
	case !latest.whileIdle:
		return false
	case latest.follows.IsZero():
		e.count = 0
	case latest.follows.After(e.last):
		e.count++
		e.last = latest.follows
	}
	return e.count > mostEchoes
}
