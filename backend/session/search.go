package session

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"patchbay/backend/config"
	"patchbay/backend/transport"
	"patchbay/backend/wire"
)

// guessPatience is how long an SSE stream may take to name its endpoint when nothing suggests that
// the server has one. Some servers of Streamable HTTP answer any GET with a stream that stays silent.
const guessPatience = 2 * time.Second

// search is what the attempts on one transport have learnt of a server.
type search struct {
	revision string        // to offer `initialize`
	theirs   []string      // the revisions that the latest refusal of it named
	probed   bool          // `server/discover` has had its turn
	probe    *wire.Failure // how it was refused
	spoke    bool          // the server outlived a request, so it does start
	guessed  bool          // nothing suggests this transport
}

// tryTransports tries the server's transport, and then the other one if a URL has refused that.
func tryTransports(ctx context.Context, setup *Setup) (*Session, error) {
	s, err := tryRevisions(ctx, setup, search{})
	other := map[config.Transport]config.Transport{config.HTTP: config.SSE, config.SSE: config.HTTP}[setup.Server.Transport]
	if err == nil || other == "" || ctx.Err() != nil || !refused(err) && !misplaced(err) {
		return s, err
	}
	first := err
	setup.Server.Transport = other
	setup.note("Trying the other HTTP transport (" + string(other) + "), since " + wire.AsFailure(first, "").Message)
	s, err = tryRevisions(ctx, setup, search{guessed: !misplaced(first)})
	if err == nil || saysMore(err, first, other) {
		return s, err
	}
	setup.note("That failed too: " + wire.AsFailure(err, "").Message)
	return nil, first
}

// saysMore reports whether the failure on the other transport is the one to show: it got further, or asks for credentials.
func saysMore(second, first error, other config.Transport) bool {
	stage := wire.AsFailure(second, "").Stage
	switch {
	case stage == wire.StageAuth:
		return misplaced(first) || !refused(second)
	case other == config.SSE:
		return !errors.Is(second, transport.ErrNoEndpoint)
	}
	return stage != wire.StageHTTP
}

// tryRevisions goes from the latest revision to the oldest while the server refuses, unless one is pinned.
// Each gets a connection of its own, since a refusal may leave the server in any state.
func tryRevisions(ctx context.Context, setup *Setup, way search) (*Session, error) {
	way.revision = cmp.Or(setup.Server.Protocol, wire.Revision20251125)
	s, err := attempt(ctx, *setup, &way)
	if errors.Is(err, errDiscoverHarmed) {
		setup.note("Starting the server again, with `initialize` first")
		setup.SkipDiscover = true
		s, err = attempt(ctx, *setup, &way)
	}
	first := err
	for err != nil && setup.Server.Protocol == "" && ctx.Err() == nil && way.olderMayHelp(err) {
		older := latestBefore(way.revision, way.theirs)
		if older == "" {
			err = first
			break
		}
		setup.note("Trying initialize for " + older + ", since " + wire.AsFailure(err, "").Message)
		way.revision, way.theirs = older, nil
		s, err = attempt(ctx, *setup, &way)
	}
	// A server of 2026-07-28 alone may refuse `initialize` before it looks for credentials.
	if way.probe != nil && way.probe.Stage == wire.StageAuth && refused(err) && wire.AsFailure(err, "").Stage != wire.StageAuth {
		way.probe.Evidence += "\nAfter that refusal of server/discover, " + wire.AsFailure(err, "").Message
		return nil, way.probe
	}
	return s, err
}

// olderMayHelp reports whether a failure may be about what `initialize` held, and not about the address or the credentials.
func (w *search) olderMayHelp(err error) bool {
	failure := wire.AsFailure(err, "")
	switch {
	case errors.Is(err, transport.ErrNoEndpoint):
		return false
	case failure.Stage == "" || failure.Stage == wire.StageStart: // its reply was unreadable, or it exited
		return w.spoke
	case failure.Status == 0:
		return refused(err)
	case failure.Status < http.StatusMultipleChoices: // a page says that the address is wrong, and silence does not
		return refused(err) && (failure.Evidence == "" || failure.Status == http.StatusAccepted)
	}
	elsewhere := []int{http.StatusUnauthorized, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusMisdirectedRequest}
	return refused(err) && failure.Status >= http.StatusBadRequest && !slices.Contains(elsewhere, failure.Status)
}

// refused reports whether the server turned a handshake down, and did not merely ask to be called less often.
func refused(err error) bool {
	return errors.Is(err, errInitializeRefused) ||
		errors.Is(err, transport.ErrRefused) && wire.AsFailure(err, "").Status != http.StatusTooManyRequests
}

// misplaced reports whether a URL answered as a server of the other HTTP transport would.
func misplaced(err error) bool {
	return slices.Contains([]int{http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed}, wire.AsFailure(err, "").Status)
}
