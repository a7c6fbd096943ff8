package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"golang.org/x/term"
)

// style is an SGR parameter.
type style string

const (
	plain  style = ""
	bold   style = "1"
	dim    style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
)

// notices is standard error. It is for people even when it is a file, so
// everything on it is escaped.
type notices struct {
	file   *os.File
	redraw bool
	colour bool

	mu        sync.Mutex
	w         io.Writer
	transient bool // a progress line is on screen, with no newline after it
}

func newNotices(ctx context.Context, file *os.File) *notices {
	capable := isTerminal(file) && os.Getenv("TERM") != "dumb" && enableEscapes(file)
	return &notices{
		file: file, redraw: capable, colour: capable && os.Getenv("NO_COLOR") == "",
		w: newInterruptible(ctx, file),
	}
}

// printf gives the further lines of each string a margin, since it may be a server's.
func (n *notices) printf(s style, format string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = withMargin(strings.TrimRight(text, "\r\n"))
		}
	}
	n.block(s, fmt.Sprintf(format, args...))
}

// block prints lines that the caller has laid out.
func (n *notices) block(s style, text string) {
	n.write(n.paint(s, escape(text))+"\n", false)
}

func (n *notices) warn(text string) {
	n.printf(yellow, "warning: %s", text)
}

// prompt leaves the cursor after text.
func (n *notices) prompt(text string) {
	n.write(n.paint(bold, escapeLine(text)), false)
}

// progress prints a line that, on a terminal, the next notice replaces.
func (n *notices) progress(text string) {
	text = escapeLine(text)
	if !n.redraw {
		n.write(text+"\n", false)
		return
	}
	// A line that wrapped could not be erased.
	if width, _, err := term.GetSize(int(n.file.Fd())); err == nil && width > 2 {
		text = firstLine(text, width-2)
	}
	n.write(text, true)
}

func (n *notices) clearProgress() {
	n.write("", false)
}

func (n *notices) paint(s style, text string) string {
	if !n.colour || s == plain {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

func (n *notices) write(text string, transient bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.transient {
		text = "\r\x1b[K" + text
	}
	n.transient = transient
	if text != "" {
		_, _ = io.WriteString(n.w, text)
	}
}
