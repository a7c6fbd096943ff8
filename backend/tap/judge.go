package tap

import (
	"cmp"
	"slices"
	"time"

	"patchbay/backend/conform"
	"patchbay/backend/wire"
)

// mostFlaws bounds the different ones of a call, and those outside calls.
const mostFlaws = 200

const revisionPath = `_meta.io\.modelcontextprotocol/protocolVersion`

// judge holds a server to the revision that it and the host have agreed.
type judge struct {
	latest  string      // of the last handshake, or the last request that named one
	outside []wire.Flaw // those recorded outside calls
}

// message returns the flaws of a step's message. response is the one that carried it, on HTTP.
func (j *judge) message(step wire.Step, direction wire.Direction, response *conform.Response) (flaws []wire.Flaw) {
	message, request := step.Message, step.Request
	if direction == wire.Out {
		if message.Kind == wire.Request && message.Method != "server/discover" {
			j.latest = cmp.Or(message.Params.Get(revisionPath).Str, j.latest)
		}
		return nil
	}
	agreed := conform.Agreed(request.Method, message)
	j.latest = cmp.Or(agreed, j.latest)
	isReply := message.Kind == wire.Result || message.Kind == wire.Error
	if isReply && request.Method == "" || request.Method == "server/discover" && agreed == "" {
		return nil // what it answers is not known, or is a probe that an older server may refuse in any way
	}
	revision := j.latest
	if response != nil {
		revision = cmp.Or(agreed, response.Revision, revision) // several hosts may share a tap
		head := *response
		head.Revision = revision
		flaws = head.Carrying(message)
		if agreed != "" {
			flaws = append(flaws, head.Flaws()...)
		}
	}
	revision = cmp.Or(request.Params.Get(revisionPath).Str, revision)
	return append(flaws, conform.Judge(message, conform.Context{Revision: revision, Method: request.Method, Params: request.Params.Raw})...)
}

// warnings adds the flaws that are new to their call, or to the server's own, and returns a frame for each.
func (j *judge) warnings(call *wire.Paired, method string, flaws []wire.Flaw, at time.Time) (frames []*wire.Frame) {
	known := &j.outside
	if call != nil {
		known = &call.Flaws
	}
	for _, flaw := range flaws {
		noted := flaw
		if call == nil {
			noted.Message = method + " " + flaw.Message
		}
		if len(*known) < mostFlaws && !slices.Contains(*known, noted) {
			*known = append(*known, noted)
			frames = append(frames, (&wire.Frame{At: at, Kind: wire.Warning, Body: flaw.Message}).Blame(flaw.Rule, method))
		}
	}
	return frames
}
