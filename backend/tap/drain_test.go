package tap

import (
	"context"
	"errors"
	"io"
	"os"
	"testing"
)

func exitedServer() context.Context {
	running, exit := context.WithCancel(context.Background())
	exit()
	return running
}

func TestAPipeThatAChildKeepsOpenIsReadUntilEmpty(t *testing.T) {
	ours, theirs, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer ours.Close()
	defer theirs.Close()
	if _, err := theirs.WriteString("last words"); err != nil {
		t.Fatal(err)
	}
	if got, _ := io.ReadAll(draining{outputPipe{ours}, exitedServer()}); string(got) != "last words" {
		t.Errorf("read %q", got)
	}
}

// stubborn misses every other interruption, and has its bytes only after one has ended a read.
type stubborn struct {
	interruptions chan struct{}
	late, ready   string
}

func (s *stubborn) Read(into []byte) (int, error) {
	if n := copy(into, s.ready); n > 0 {
		s.ready = s.ready[n:]
		return n, nil
	}
	<-s.interruptions
	<-s.interruptions
	s.ready, s.late = s.late, ""
	return 0, errors.New("aborted")
}

func (s *stubborn) interrupt()   { s.interruptions <- struct{}{} }
func (s *stubborn) resume() bool { return s.ready != "" }

func TestAMissedInterruptionIsRepeatedAndAnEarlyOneLosesNothing(t *testing.T) {
	pipe := &stubborn{interruptions: make(chan struct{}, 100), late: "last words"}
	if got, _ := io.ReadAll(draining{pipe, exitedServer()}); string(got) != "last words" {
		t.Errorf("read %q", got)
	}
}
