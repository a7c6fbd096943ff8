package recording

import (
	"encoding/json"
	"io"

	"patchbay/backend/platform"
)

// Writer writes a recording a call at a time, so that none is held whole.
type Writer struct{ lines *json.Encoder }

// NewWriter writes the header.
func NewWriter(to io.Writer) (*Writer, error) {
	lines := json.NewEncoder(to)
	lines.SetEscapeHTML(false)
	return &Writer{lines}, lines.Encode(headerLine{Type: "recording", Version: version, Patchbay: platform.Version()})
}

// Server writes a server's handshake and definitions.
func (w *Writer) Server(server *Server) error {
	for _, frame := range server.Frames {
		line := lineOf(frame)
		line.Server = server.Name
		if err := w.lines.Encode(line); err != nil {
			return err
		}
	}
	return nil
}

// Call writes a call, then its frames. Its Reply must point at one of them.
func (w *Writer) Call(call *Call) error {
	err := w.lines.Encode(callLine{
		Type: "call", ID: call.ID, Server: call.Server, Source: call.Source, Method: call.Method, Name: call.Name,
		Arguments: call.Arguments, Meta: call.Meta, AsTask: call.AsTask, Outcome: call.Outcome,
		StartedAt: call.StartedAt.UTC(), DurationUs: call.Duration.Microseconds(), Failure: call.Failure, Flaws: call.Flaws,
	})
	if err != nil {
		return err
	}
	for _, frame := range call.Frames {
		line := lineOf(frame)
		if line.Call = call.ID; call.Reply != nil && call.Reply.Frame == frame {
			line.Reply = call.Reply.Path
		}
		if err := w.lines.Encode(line); err != nil {
			return err
		}
	}
	return nil
}
