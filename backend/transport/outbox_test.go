package transport

import (
	"io"
	"os"
	"strings"
	"testing"
)

func TestARequestLargerThanThePipeNeitherWaitsNorIsOvertaken(t *testing.T) {
	from, to, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer closeFiles(from)
	box, large := outbox{to: to}, strings.Repeat("0123456789", 100_000)
	// Nothing reads yet, and each request is the only one that is awaited.
	for _, line := range []string{"first", large, "third"} {
		box.request(line)
		box.heard()
	}
	written := box.send("last")
	go func() {
		if err := <-written; err != nil {
			t.Error(err)
		}
		closeFiles(to)
	}()
	if got, err := io.ReadAll(from); err != nil || string(got) != "first\n"+large+"\nthird\nlast\n" {
		t.Fatalf("read %d bytes that are not the lines in order: %v", len(got), err)
	}
}
