package mock

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"strings"

	"patchbay/backend/wire"
)

// ServeLines answers on standard streams until the input ends.
func (m *Mock) ServeLines(in io.Reader, out io.Writer) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, wire.MaxFrameBytes)
	for lines.Scan() {
		if strings.TrimSpace(lines.Text()) == "" {
			continue
		}
		if reply := m.Answer(lines.Text()); reply != "" {
			if _, err := io.WriteString(out, reply+"\n"); err != nil {
				return err
			}
		}
	}
	return lines.Err()
}

// ServeHTTP answers over Streamable HTTP, with no sessions.
func (m *Mock) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		http.Error(w, "The mock takes only POST.", http.StatusMethodNotAllowed)
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, wire.MaxFrameBytes))
	if err != nil {
		http.Error(w, err.Error(), http.StatusRequestEntityTooLarge)
		return
	}
	reply, status := m.answer(string(body), r.Header)
	switch {
	case reply == "":
		w.WriteHeader(http.StatusAccepted)
	case wire.Peek(reply).Kind == wire.Notification: // a subscription, which lasts until the client leaves
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = fmt.Fprintf(w, "data: %s\n\n", reply)
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	default:
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, reply)
	}
}
