package recording

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

const largestFile = 1 << 30

var (
	outcomes   = []wire.Outcome{wire.OK, wire.ToolError, wire.RPCError, wire.Failed, wire.Cancelled, wire.Interrupted}
	directions = []wire.Direction{wire.In, wire.Out, ""}
	kinds      = []wire.Kind{wire.Request, wire.Notification, wire.Result, wire.Error, wire.Stderr, wire.Stray, wire.HTTP, wire.Note, wire.Warning}
	// A path is later run as a query, so it may name members and nothing else.
	plainPath = wire.Pattern(`^\w+(\.\w+){0,7}$`)

	errNotRecording = errors.New("this is not a recording; `patchbay history export` writes one")
)

// ReadFile reads a whole recording. An error gives the line and the cause.
func ReadFile(path string) (*Recording, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return read(path, file, largestFile)
}

type reader struct {
	Recording
	servers map[string]*Server
	calls   map[int64]*Call
}

func read(name string, source io.Reader, limit int64) (*Recording, error) {
	r := reader{servers: map[string]*Server{}, calls: map[int64]*Call{}}
	limited := &io.LimitedReader{R: source, N: limit + 1}
	lines := bufio.NewReaderSize(limited, 64<<10)
	take, size := checkHeader, int64(0)
	for number := 1; ; number++ {
		line, err := lines.ReadBytes('\n')
		last := errors.Is(err, io.EOF)
		size += int64(len(line))
		switch {
		case err != nil && !last:
		case size > limit:
			err = fmt.Errorf("the file is larger than the limit of %s", humanize.IBytes(uint64(limit)))
		case number > 1 && len(bytes.TrimSpace(line)) == 0:
			err = nil
		default:
			err, take = take(line), r.add
		}
		if err == nil && last {
			err = r.checkEnd()
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, number, err)
		} else if last {
			return &r.Recording, nil
		}
	}
}

func checkHeader(line []byte) error {
	var header headerLine
	if json.Unmarshal(bytes.TrimPrefix(line, []byte("\uFEFF")), &header) != nil || header.Type != "recording" {
		return errNotRecording
	}
	if header.Version != version {
		return fmt.Errorf("the recording has version %d, and this Patchbay reads version %d", header.Version, version)
	}
	return nil
}

// checkEnd notices a file that was cut between two lines of its last call.
func (r *reader) checkEnd() error {
	if len(r.Calls) == 0 {
		return nil
	}
	call := r.Calls[len(r.Calls)-1]
	answered := call.Outcome == wire.OK || call.Outcome == wire.ToolError || call.Outcome == wire.RPCError
	// A call without a name may be a notification, which has no reply.
	if answered && call.Name != "" && call.Reply == nil {
		return fmt.Errorf("the file is cut short: it ends before the reply to call %d", call.ID)
	}
	return nil
}

func decode[Line any](text []byte, use func(Line) error) error {
	var line Line
	err := json.Unmarshal(text, &line)
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%q cannot be a JSON %s", mistyped.Field, mistyped.Value)
	} else if mistimed, ok := errors.AsType[*time.ParseError](err); ok {
		return fmt.Errorf("the time %.40q is not RFC 3339, such as 2026-03-04T15:00:00Z", mistimed.Value)
	} else if err != nil {
		return fmt.Errorf("the line is broken or cut short: %w", err)
	}
	return use(line)
}

func (r *reader) add(line []byte) error {
	switch kind := gjson.GetBytes(line, "type").Str; {
	case kind == "call":
		return decode(line, r.addCall)
	case kind == "frame":
		return decode(line, r.addFrame)
	case !json.Valid(line):
		return errors.New("the line is broken or cut short: it is not JSON")
	default:
		return fmt.Errorf(`"type" is %.40q, not "call" or "frame"`, kind)
	}
}

func (r *reader) server(name string) *Server {
	if r.servers[name] == nil {
		r.servers[name] = &Server{Name: name}
		r.Servers = append(r.Servers, r.servers[name])
	}
	return r.servers[name]
}

func (r *reader) addCall(line callLine) error {
	switch {
	case line.ID <= 0 || line.Server == "" || line.Method == "" || line.StartedAt.IsZero():
		return errors.New(`a call needs an "id" above zero, a "server", a "method" and "startedAt"`)
	case r.calls[line.ID] != nil:
		return fmt.Errorf("there is already a call %d", line.ID)
	case !slices.Contains(outcomes, line.Outcome):
		return fmt.Errorf("the outcome %.40q is not one of %v", line.Outcome, outcomes)
	}
	r.server(line.Server)
	r.calls[line.ID] = &Call{Call: wire.Call{
		ID: line.ID, Server: line.Server, Source: line.Source, Method: line.Method, Name: line.Name, Arguments: line.Arguments,
		Meta: line.Meta, AsTask: line.AsTask, Outcome: line.Outcome, StartedAt: line.StartedAt,
		Duration: time.Duration(line.DurationUs) * time.Microsecond, Failure: line.Failure, Flaws: line.Flaws,
	}}
	r.Calls = append(r.Calls, r.calls[line.ID])
	return nil
}

func (r *reader) addFrame(line frameLine) error {
	frame, call := line.frame(), r.calls[line.Call]
	switch {
	case !slices.Contains(kinds, line.Kind):
		return fmt.Errorf("the kind %.40q is not one of %v", line.Kind, kinds)
	case !slices.Contains(directions, line.Direction):
		return fmt.Errorf(`the direction %.40q is not "in", "out" or empty`, line.Direction)
	case len(frame.Body) > wire.MaxFrameBytes:
		return fmt.Errorf("the body is %w", wire.ErrTooLarge)
	case line.Call == 0 && line.Server == "":
		return errors.New(`a frame needs a "call" or a "server"`)
	case line.Call == 0:
		server := r.server(line.Server)
		server.Frames = append(server.Frames, frame)
		return nil
	case call == nil:
		return fmt.Errorf("no call %d comes before this frame", line.Call)
	}
	if call.Frames = append(call.Frames, frame); line.Reply == "" {
		return nil
	}
	if errors.Is(wire.CheckJSON(frame.Body), wire.ErrTooDeep) {
		return fmt.Errorf("the body is %w", wire.ErrTooDeep)
	}
	if !plainPath().MatchString(line.Reply) || !gjson.Get(frame.Body, line.Reply).Exists() {
		return fmt.Errorf("the body has no reply at %.40q", line.Reply)
	}
	call.Reply = &wire.Reply{Frame: frame, Path: line.Reply, Value: gjson.Get(frame.Body, line.Reply), IsError: call.Outcome == wire.RPCError}
	call.Size = len(call.Reply.Value.Raw)
	return nil
}
