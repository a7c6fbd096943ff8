package cli

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"
	"text/tabwriter"

	"golang.org/x/term"

	"patchbay/backend/xslices"
)

// output is standard output. A pipe gets exact bytes; a terminal gets them
// laid out and escaped. Write errors surface once, in flush.
type output struct {
	w        *bufio.Writer
	terminal bool
	answered bool // the command has printed a result, though a filter may have left nothing of it
}

func newOutput(ctx context.Context, file *os.File) *output {
	return &output{w: bufio.NewWriterSize(newInterruptible(ctx, file), 64<<10), terminal: isTerminal(file)}
}

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd()))
}

// text prints text, and a newline unless it ends with one.
func (o *output) text(text string) {
	o.answered = true
	if o.terminal {
		text = escape(text)
	}
	_, _ = o.w.WriteString(text)
	if !strings.HasSuffix(text, "\n") {
		_ = o.w.WriteByte('\n')
	}
}

// line prints text and a newline, whatever it ends with.
func (o *output) line(text string) {
	if o.text(text); strings.HasSuffix(text, "\n") {
		_ = o.w.WriteByte('\n')
	}
}

func (o *output) json(body string) {
	var indented bytes.Buffer
	if o.terminal && json.Indent(&indented, []byte(body), "", "  ") == nil {
		body = indented.String()
	}
	o.text(body)
}

// table prints aligned columns under a header on a terminal, and bare
// tab-separated rows elsewhere.
func (o *output) table(header []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	if !o.terminal {
		for _, row := range rows {
			o.text(tabSeparated(row))
		}
		return
	}
	columns := tabwriter.NewWriter(o.w, 0, 0, 2, ' ', 0)
	for _, row := range append([][]string{header}, rows...) {
		fmt.Fprintln(columns, tabSeparated(row))
	}
	_ = columns.Flush()
}

// lastCell is text for a table's last column: its start on a terminal, and elsewhere all of it, on one line.
func (o *output) lastCell(text string) string {
	if o.terminal {
		return firstLine(text, descriptionWidth)
	}
	return strings.Join(strings.Fields(text), " ")
}

func tabSeparated(cells []string) string { return strings.Join(xslices.Map(cells, escapeLine), "\t") }

// stillRead flushes, and reports whether anyone is there to read more. Main reports a failure.
func (o *output) stillRead() bool { return o.w.Flush() == nil }

// flush takes a closed pipe for a reader that has seen enough, as with head.
func (o *output) flush() error {
	if err := o.w.Flush(); err != nil && !errors.Is(err, syscall.EPIPE) {
		return fmt.Errorf("writing the result: %w", err)
	}
	return nil
}
