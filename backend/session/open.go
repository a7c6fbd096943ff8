package session

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"patchbay/backend/config"
	"patchbay/backend/registry"
	"patchbay/backend/transport"
	"patchbay/backend/wire"
)

// open connects and shakes hands, within the server's connect timeout.
func open(ctx context.Context, setup Setup) (*Session, error) {
	limit := setup.Server.ConnectTimeout()
	ctx, cancel := within(ctx, limit, timedOut(wire.StageHandshake, "the handshake", limit))
	defer cancel()
	note := func(text string) { setup.Record(wire.Text("", wire.Note, text)) }
	s, err := attempt(ctx, setup)
	switch {
	case errors.Is(err, errDiscoverHarmed):
		note("Starting the server again, with `initialize` first")
		setup.SkipDiscover = true
		s, err = attempt(ctx, setup)
	case wrongTransport(err):
		setup.Server.Transport = map[config.Transport]config.Transport{config.HTTP: config.SSE, config.SSE: config.HTTP}[setup.Server.Transport]
		note("Trying the other HTTP transport (" + string(setup.Server.Transport) + "), since " + err.Error())
		first := err
		// If that is not the server's either, the first failure says more.
		if s, err = attempt(ctx, setup); err != nil && wire.AsFailure(err, "").Stage == wire.StageHTTP {
			err = first
		}
	}
	setup.Opened(err == nil && setup.SkipDiscover && !s.rpc.modern())
	if err == nil && setup.Instructed != nil {
		s.lists.caching.Go(func() { setup.Instructed(s.Info().Instructions) }) // it may wait for the store
	}
	if err != nil && !errors.Is(err, context.Canceled) {
		failure := wire.AsFailure(err, wire.StageHandshake)
		note("Could not connect (" + string(failure.Stage) + "): " + failure.Message)
		return nil, failure
	}
	return s, err
}

// wrongTransport reports whether a URL answered as a server of the other HTTP
// transport would.
func wrongTransport(err error) bool {
	failure, ok := errors.AsType[*wire.Failure](err)
	return ok && slices.Contains([]int{http.StatusBadRequest, http.StatusNotFound, http.StatusMethodNotAllowed}, failure.Status)
}

func attempt(ctx context.Context, setup Setup) (*Session, error) {
	s := newSession(setup)
	err := s.dial(ctx)
	if err == nil {
		err = s.handshake(ctx)
	}
	if err == nil {
		s.subscriber.resubscribe()
		for _, kind := range registry.Kinds {
			if setup.ListAll {
				s.lists.fetchOnce(kind)
			}
		}
		return s, nil
	}
	died := s.rpc.life.Err() != nil
	s.close()
	failure, isFailure := errors.AsType[*wire.Failure](err)
	if child, isChild := s.rpc.conn.(*transport.Stdio); isFailure && isChild {
		failure.Evidence = child.Stderr()
		if died && failure.Stage == "" {
			failure.Stage = wire.StageStart
		}
	}
	return nil, err
}

func (s *Session) dial(ctx context.Context) error {
	// The server may speak at once, and an answer needs the connection.
	defer close(s.rpc.dialed)
	server, receiving := s.setup.Server, receiver{s: s}
	var conn transport.Conn
	var err error
	switch server.Transport {
	case config.Stdio:
		conn, err = transport.StartStdio(server, s.setup.Paths, receiving)
	case config.SSE:
		conn, err = transport.OpenSSE(ctx, server, s.setup.Authorize, receiving)
	default:
		conn, err = transport.NewStreamable(server, s.setup.Authorize, receiving)
	}
	if err == nil {
		s.rpc.conn = conn
	}
	return err
}
