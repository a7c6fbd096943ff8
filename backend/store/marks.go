package store

import (
	"errors"
	"strings"

	"patchbay/backend/wire"
)

// Mark is what the user has said of a name.
type Mark string

// The marks.
const (
	Auto   Mark = "auto" // nothing: the rules decide
	Hidden Mark = "secret"
	Plain  Mark = "plain"
)

// Marks holds the marks that are not Auto, by name.
type Marks map[string]Mark

// Of returns the mark of a name, in any case.
func (m Marks) Of(name string) Mark {
	if mark, marked := m[name]; marked {
		return mark
	}
	for other, mark := range m {
		if strings.EqualFold(other, name) {
			return mark
		}
	}
	return Auto
}

// Marks returns the marks of a server's tools, by tool.
func (s *Secrets) Marks(server string) (map[string]Marks, error) {
	db, done := s.glance()
	defer done()
	byTool := map[string]Marks{}
	_, err := all(db, func(source scanner) (none struct{}, err error) {
		var tool, name string
		var mark Mark
		err = source.Scan(&tool, &name, &mark)
		if byTool[tool] == nil {
			byTool[tool] = Marks{}
		}
		byTool[tool][name] = mark
		return none, err
	}, "SELECT tool, name, mark FROM marks WHERE server = ?", server)
	return byTool, err
}

// SetMark marks a name for a tool.
func (s *Secrets) SetMark(server, tool, name string, mark Mark) error {
	return s.write(func(tx transaction) error {
		err := execIn(tx, "DELETE FROM marks WHERE server = ? AND tool = ? AND name = ? COLLATE NOCASE", server, tool, name)
		if err != nil || mark == Auto {
			return err
		}
		return execIn(tx, "INSERT INTO marks VALUES (?, ?, ?, ?)", server, tool, name, mark)
	})
}

// Naming returns those of a server's finished calls that may have a value under a name.
func (c *Calls) Naming(server, name string) ([]int64, error) {
	return all(c.reader, column[int64], `SELECT id FROM calls WHERE server = ?1 AND owner IS NULL AND (instr(lower(arguments), lower(?2)) OR
		EXISTS (SELECT 1 FROM secrets WHERE call_id = calls.id AND secrets.name = ?2 COLLATE NOCASE) OR
		EXISTS (SELECT 1 FROM frames WHERE call_id = calls.id AND call_id != 0 AND (file IS NOT NULL OR instr(lower(body), lower(?2)))))`, server, name)
}

// OfURIs returns a server's finished calls for the resources whose URIs have some start, but for those made by a template.
func (c *Calls) OfURIs(server, start string) ([]int64, error) {
	return all(c.reader, column[int64], `SELECT id FROM calls WHERE server = ?1 AND owner IS NULL AND method LIKE 'resources/%'
		AND (instr(name, ?2) = 1 AND NOT instr(name, '{') OR name = '' AND instr(arguments, ?2))`, server, start)
}

// Replace gives a finished call other arguments, frames and secrets, all or none.
// The old texts stay on disk until Scrub.
func (c *Calls) Replace(call Call, frames []wire.Frame, secrets []Secret) error {
	return c.write(func(tx transaction) error {
		_, err := column[int](row(tx, "UPDATE calls SET name = ?, meta = ?, arguments = ? WHERE id = ? RETURNING 1", call.Name, call.Meta, call.Arguments, call.ID))
		if err != nil {
			return unlessMissing(err) // pruned meanwhile
		}
		for _, frame := range frames {
			if err := c.replaceBody(tx, frame); err != nil {
				return err
			}
		}
		if err := execIn(tx, "DELETE FROM secrets WHERE call_id = ?", call.ID); err != nil {
			return err
		}
		// It is indexed again later, and its old words must not wait for that.
		if err := execIn(tx, "DELETE FROM call_words WHERE rowid = ?", call.ID); err != nil {
			return err
		}
		if err := c.keepSecrets(tx, call.ID, secrets); err != nil {
			return err
		}
		return errors.Join(finishCall(tx, call), revise(tx))
	})
}

func (f *folder) replaceBody(tx transaction, frame wire.Frame) error {
	summary, _ := wire.Summarize(&frame)
	file, body, err := f.placeBody(frame)
	if err != nil {
		return err
	}
	return execIn(tx, "UPDATE frames SET summary = ?, size = ?, file = ?, body = ? WHERE id = ?", summary, len(frame.Body), file, body, frame.ID)
}

// RewriteLogs changes what a server has logged outside its calls. The old texts stay on disk until Scrub.
func (f *Frames) RewriteLogs(server string, change func(body string) string) error {
	return f.rewrite(server, 0, "call_id = 0 AND kind IN ('stderr', 'stray', 'notification')", func(frame wire.Frame) string { return change(frame.Body) })
}

// RewriteLogsSince changes what a server has logged since a call was sent, and reports whether any of it differs.
// Scrub takes too long for the end of a call, so the old texts stay on disk until Close.
func (f *Frames) RewriteLogsSince(call wire.Call, change func(wire.Frame) (body string)) (differs bool, err error) {
	first, err := column[int64](row(f.reader, "SELECT id FROM frames WHERE call_id = ? AND call_id != 0 ORDER BY id LIMIT 1", call.ID))
	if err != nil {
		return false, unlessMissing(err) // it was never sent
	}
	err = f.rewrite(call.Server, first, "(kind IN ('stderr', 'stray') OR method = 'notifications/message')", func(frame wire.Frame) string {
		body := change(frame)
		differs = differs || body != frame.Body && !frame.Unfinished
		return body
	})
	if differs {
		f.scrubIsDue.Store(true)
	}
	return differs, err
}

// RewriteCompletions is RewriteLogs for the requests for completions and their replies, oldest first.
func (f *Frames) RewriteCompletions(server string, change func(wire.Frame) (body string)) error {
	return f.rewrite(server, 0, "call_id = 0 AND method = 'completion/complete'", change)
}

func (f *Frames) rewrite(server string, after int64, condition string, change func(wire.Frame) string) error {
	for last := after; ; {
		frames, err := all(f.reader, f.scanWholeFrame, "SELECT "+frameColumns+`, file, body FROM frames
			WHERE server = ? AND id > ? AND `+condition+` ORDER BY id LIMIT ?`, server, last, rowsInStep)
		if err != nil || len(frames) == 0 {
			return err
		}
		last = frames[len(frames)-1].ID
		var changed []wire.Frame
		for _, frame := range frames {
			if body := change(frame); body != frame.Body && !frame.Unfinished {
				frame.Body = body
				changed = append(changed, frame)
			}
		}
		if len(changed) == 0 {
			continue
		}
		err = f.write(func(tx transaction) (err error) {
			for _, frame := range changed {
				err = errors.Join(err, f.replaceBody(tx, frame))
			}
			return err
		})
		if err != nil {
			return err
		}
	}
}

// forgetNamesake keeps a server from what a removed one of its new name has left:
// marks that would let its secrets be stored, and drafts with the other's secrets.
func forgetNamesake(tx transaction, server string) error {
	return errors.Join(
		execIn(tx, "DELETE FROM marks WHERE server = ? AND mark = ?", server, Plain),
		execIn(tx, "DELETE FROM drafts WHERE server = ? AND sealed", server))
}
