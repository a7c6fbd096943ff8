package store

import (
	"database/sql"
	"encoding/json"
	"strings"
	"time"

	"patchbay/backend/reject"
	"patchbay/backend/wire"
)

// FrameRow is a frame as lists show it: without its body.
type FrameRow struct {
	wire.Frame
	Level   string
	Summary string
	Size    int
}

// FrameFilter picks the frames of a call or, with no call, of a server.
type FrameFilter struct {
	CallID int64       `json:"callId"`
	Server string      `json:"server"`
	Kinds  []wire.Kind `json:"kinds,omitempty" ts_type:"wire.Kind[]"` // empty for all
	Search string      `json:"search,omitempty"`                      // text in the method or the body, in any ASCII case
	ID     int64       `json:"id,omitempty"`                          // only this frame
	Before int64       `json:"before,omitempty"`                      // only frames older than this one, which gives its position
	At     int64       `json:"at,omitempty"`                          // only frames of this Unix microsecond
	From   int         `json:"from"`
	Count  int         `json:"count"`
}

const frameColumns = "id, call_id, at, direction, kind, method, rpc_id, latency, level, summary, size"

func scanFrame(source scanner, more ...any) (frame FrameRow, err error) {
	var at, latency int64
	err = source.Scan(append([]any{
		&frame.ID, &frame.CallID, &at, &frame.Direction, &frame.Kind, &frame.Method, &frame.RPCID, &latency,
		&frame.Level, &frame.Summary, &frame.Size,
	}, more...)...)
	frame.At, frame.Latency = time.UnixMicro(at), time.Duration(latency)*time.Microsecond
	return frame, found(err)
}

func (f *folder) scanWholeFrame(source scanner) (wire.Frame, error) {
	var file sql.NullString
	var body string
	frame, err := scanFrame(source, &file, &body)
	if frame.Body = body; err == nil && file.Valid {
		frame.Body, err = f.readBody(file.String, frame.Size)
	}
	return f.withUnfinished(frame).Frame, err
}

// Get returns one frame with its body.
func (f *Frames) Get(id int64) (wire.Frame, error) {
	frame, err := f.scanWholeFrame(row(f.reader, "SELECT "+frameColumns+", file, body FROM frames WHERE id = ?", id))
	return frame, orMissing(err, "that frame is no longer kept")
}

// OfCall returns every frame of a call with its body, oldest first.
func (f *Frames) OfCall(callID int64) ([]wire.Frame, error) {
	return all(f.reader, f.scanWholeFrame, "SELECT "+frameColumns+", file, body FROM frames WHERE call_id = ? AND call_id != 0 ORDER BY id", callID)
}

// Rows returns a page of frames, oldest first, and how many match in all.
func (f *Frames) Rows(filter FrameFilter) (rows []FrameRow, total int, err error) {
	var where conditions
	where.addIf(filter.CallID != 0, "call_id = ? AND call_id != 0", filter.CallID)
	where.addIf(filter.CallID == 0, "server = ?", filter.Server)
	where.addIf(filter.ID != 0, "id = ?", filter.ID)
	where.addIf(filter.Before != 0, "id < ?", filter.Before)
	where.addIf(filter.At != 0, "at = ?", filter.At)
	kinds, err := json.Marshal(filter.Kinds)
	if err != nil {
		return nil, 0, err
	}
	where.addIf(len(filter.Kinds) > 0, "kind IN (SELECT value FROM json_each(?))", string(kinds))
	if filter.Search != "" {
		files, err := f.filesHolding(filter.Search, where)
		if err != nil {
			return nil, 0, err
		}
		pattern := "%" + strings.NewReplacer(`\`, `\\`, "%", `\%`, "_", `\_`).Replace(filter.Search) + "%"
		where.addIf(true, `(method LIKE ? ESCAPE '\' OR body LIKE ? ESCAPE '\' OR file IN (SELECT value FROM json_each(?))
			OR id IN (SELECT value FROM json_each(?)))`, pattern, pattern, files, idList(f.unfinishedHolding(filter.Search)))
	}
	if total, err = column[int](row(f.reader, "SELECT count(*) FROM frames"+where.sql, where.args...)); err != nil {
		return nil, 0, err
	}
	rows, err = all(f.reader, func(source scanner) (FrameRow, error) {
		frame, err := scanFrame(source)
		return f.withUnfinished(frame), err
	},
		"SELECT "+frameColumns+" FROM frames"+where.sql+" ORDER BY id LIMIT ? OFFSET ?",
		append(where.args, max(0, min(filter.Count, total-filter.From)), filter.From)...)
	return rows, total, err
}

// Counterpart returns the reply to a request, or the request behind a reply.
// Ids repeat from one connection to the next, so only the nearest frame of the
// same exchange counts: a second request means that the first had no reply.
func (f *Frames) Counterpart(id int64) (FrameRow, error) {
	var server string
	frame, err := scanFrame(row(f.reader, "SELECT "+frameColumns+", server FROM frames WHERE id = ?", id), &server)
	if err != nil {
		return FrameRow{}, err
	}
	asks, nearest := frame.Kind == wire.Request, "id < ? ORDER BY id DESC"
	if asks {
		nearest = "id > ? ORDER BY id"
	}
	other, err := scanFrame(row(f.reader, "SELECT "+frameColumns+` FROM frames WHERE server = ? AND rpc_id = ? AND rpc_id != ''
		AND kind IN ('request', 'result', 'error') AND (direction = ?) = ((kind = 'request') = ?) AND `+nearest+" LIMIT 1",
		server, frame.RPCID, string(frame.Direction), asks, id))
	if err == nil && asks == (other.Kind == wire.Request) {
		return FrameRow{}, reject.ErrNotFound
	}
	return other, err
}

// frameWriter inserts frames within one transaction.
type frameWriter struct {
	store *folder
	tx    transaction
	kept  map[keptSecret]bool // a call's frames repeat its secrets
}

type keptSecret struct {
	callID, frameID int64
	tag             string
}

func (f *Frames) newFrameWriter(tx transaction) frameWriter {
	return frameWriter{store: f.folder, tx: tx, kept: map[keptSecret]bool{}}
}

// add stores a masked frame with the secrets behind its masks, and returns its id.
func (w frameWriter) add(server string, frame wire.Frame, secrets []Secret) (int64, error) {
	const longestName = 200
	summary, level := wire.Summarize(&frame)
	file, body, err := w.store.placeBody(frame)
	if err != nil {
		return 0, err
	}
	frame.ID, err = insert(w.tx, `INSERT INTO frames (server, call_id, at, direction, kind, method, rpc_id, latency, level, summary, size, file, body)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		server, frame.CallID, frame.At.UnixMicro(), string(frame.Direction), string(frame.Kind),
		wire.Clip(frame.Method, longestName), wire.Clip(frame.RPCID, longestName), frame.Latency.Microseconds(),
		level, summary, len(frame.Body), file, body)
	if err != nil {
		return 0, err
	}
	return frame.ID, w.addSecrets(frame, secrets)
}

func (w frameWriter) addSecrets(frame wire.Frame, secrets []Secret) error {
	for _, secret := range secrets {
		key := keptSecret{callID: frame.CallID, tag: secret.Tag}
		if frame.CallID == 0 {
			key.frameID = frame.ID
		}
		if w.kept[key] {
			continue
		}
		if len(w.kept) == 0 {
			if err := announceSecrets(w.tx); err != nil {
				return err
			}
		}
		w.kept[key] = true
		if err := execIn(w.tx, keepSecret, w.store.secretRow(key.callID, key.frameID, secret)...); err != nil {
			return err
		}
	}
	return nil
}
