package cli

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"slices"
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
	return p.oneLine(func() (string, error) { return p.text(ctx, prompt) })
}

// oneLine asks again after a paste of several lines, which would otherwise answer later prompts unseen.
func (p *prompter) oneLine(ask func() (string, error)) (string, error) {
	for {
		text, err := ask()
		if err != nil || !strings.Contains(text, "\n") {
			return text, err
		}
		p.notices.printf(yellow, "That was several lines, and this prompt takes one, so none was used.")
	}
}

// text is a line, or all the lines of a paste.
func (p *prompter) text(ctx context.Context, prompt string) (string, error) {
	isCut := func(line string) bool { return len(line) >= fullLine }
	for {
		text, err := p.entry(ctx, prompt, p.readLine)
		if err != nil {
			p.notices.printf(plain, "")
		}
		if err != nil || !slices.ContainsFunc(strings.Split(text, "\n"), isCut) {
			return text, err
		}
		p.notices.printf(yellow, "The terminal cut that line at %d bytes, so it was not used. Give a shorter one, or use --answer.", fullLine)
	}
}

// entry reads a line and what was pasted with it, so that none of that is left for the shell to run.
func (p *prompter) entry(ctx context.Context, prompt string, read func() (string, error)) (string, error) {
	var text string
	for {
		line, err := p.await(ctx, prompt, read)
		if err != nil {
			return "", err
		}
		p.turn.Lock()
		rest, err := restOfPaste(p.in)
		p.turn.Unlock()
		text += line + "\n" + rest
		if err != nil || strings.HasSuffix(text, "\n") {
			return strings.TrimRight(text, "\r\n"), err
		}
		// The paste's last line waits for Enter.
		prompt = ""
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
	read := func() (string, error) {
		text, err := term.ReadPassword(fd)
		return string(text), err
	}
	return p.oneLine(func() (string, error) {
		defer p.notices.printf(plain, "")
		return p.entry(ctx, prompt, read)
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

// agrees asks a question to which only a yes is one.
func (p *prompter) agrees(ctx context.Context, question string) (bool, error) {
	answer, err := p.line(ctx, question+" [y/N] ")
	return yesOrNo[strings.ToLower(strings.TrimSpace(answer))] == "true", err
}
