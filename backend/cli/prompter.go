package cli

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"sync"

	"golang.org/x/term"
)

// prompter reads what a person types.
type prompter struct {
	in      *os.File
	lines   *bufio.Reader
	notices *notices

	turn sync.Mutex
	// pending is a read that outlived its prompt; a read cannot be called off,
	// so the next prompt takes it over.
	pending <-chan outcome[string]
}

// newPrompter returns nil unless someone can both see a prompt and answer it.
func newPrompter(in *os.File, notices *notices) *prompter {
	if !isTerminal(in) || !isTerminal(notices.file) {
		return nil
	}
	return &prompter{in: in, lines: bufio.NewReader(in), notices: notices}
}

// discardTyped drops what was typed so far, which was meant for something other than the next prompt.
func (p *prompter) discardTyped() {
	p.turn.Lock()
	defer p.turn.Unlock()
	flushInput(p.in)
	select {
	case <-p.pending:
		p.pending = nil
	default:
	}
}

// fullLine is the length at which Linux's terminal drops the rest of a line, though it still shows it.
const fullLine = 4095

// line returns io.EOF on Ctrl-D.
func (p *prompter) line(ctx context.Context, prompt string) (string, error) {
	for {
		text, err := p.await(ctx, prompt, p.readLine)
		if err != nil {
			p.notices.printf(plain, "")
		}
		if err != nil || len(text) != fullLine || !isTerminal(p.in) {
			return text, err
		}
		p.notices.printf(yellow, "The terminal cut that line at %d bytes, so it was not used. Give a shorter one, or use --answer.", fullLine)
	}
}

func (p *prompter) readLine() (string, error) {
	text, err := p.lines.ReadString('\n')
	return strings.TrimRight(text, "\r\n"), err
}

// hidden is line without echo.
func (p *prompter) hidden(ctx context.Context, prompt string) (string, error) {
	fd := int(p.in.Fd())
	state, err := term.GetState(fd)
	if err != nil {
		return "", err
	}
	// An interrupted read would leave echo off.
	defer func() { _ = term.Restore(fd, state) }()
	defer p.notices.printf(plain, "")
	return p.await(ctx, prompt, func() (string, error) {
		text, err := term.ReadPassword(fd)
		return string(text), err
	})
}

func (p *prompter) passphrase(ctx context.Context, isNew bool) (string, error) {
	prompt := "Passphrase: "
	if isNew {
		p.notices.printf(plain, "There is no OS keyring, so secrets are sealed with a passphrase. Leave it empty to go without.")
		prompt = "New passphrase: "
	}
	passphrase, err := p.hidden(ctx, prompt)
	if errors.Is(err, io.EOF) {
		return "", nil
	}
	if err != nil || !isNew || passphrase == "" {
		return passphrase, err
	}
	again, err := p.hidden(ctx, "The same again: ")
	if err == nil && again != passphrase {
		return "", errors.New("the two passphrases differ")
	}
	return passphrase, err
}

func (p *prompter) await(ctx context.Context, prompt string, read func() (string, error)) (string, error) {
	p.turn.Lock()
	defer p.turn.Unlock()
	if prompt != "" {
		p.notices.prompt(prompt)
	}
	if p.pending == nil {
		p.pending = inBackground(read)
	}
	select {
	case got := <-p.pending:
		p.pending = nil
		return got.value, got.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
