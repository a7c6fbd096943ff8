package session

import (
	"context"
	"errors"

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
	setup.Authorize = transport.WithCookies(setup.Authorize, setup.Cookie)
	s, err := tryTransports(ctx, &setup)
	setup.Opened(err == nil && setup.SkipDiscover && !s.rpc.modern())
	if err == nil && setup.Instructed != nil {
		s.lists.caching.Go(func() { setup.Instructed(s.Info().Instructions) }) // it may wait for the store
	}
	if err != nil && !errors.Is(err, context.Canceled) {
		failure := wire.AsFailure(err, wire.StageHandshake)
		setup.note("Could not connect (" + string(failure.Stage) + "): " + failure.Message)
		return nil, failure
	}
	return s, err
}

func (s *Setup) note(text string) { s.Record(wire.Text("", wire.Note, text)) }

// attempt makes one connection, in the way that the search has come to.
func attempt(ctx context.Context, setup Setup, way *search) (*Session, error) {
	s := newSession(setup)
	err := s.dial(ctx, way.guessed)
	if err == nil {
		err = s.handshake(ctx, way)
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

func (s *Session) dial(ctx context.Context, guessed bool) error {
	// The server may speak at once, and an answer needs the connection.
	defer close(s.rpc.dialed)
	server, receiving := s.setup.Server, receiver{s: s}
	var conn transport.Conn
	var err error
	switch server.Transport {
	case config.Stdio:
		conn, err = transport.StartStdio(server, s.setup.Paths, receiving)
	case config.SSE:
		if guessed {
			var cancel context.CancelFunc
			ctx, cancel = within(ctx, guessPatience, transport.ErrNoEndpoint)
			defer cancel()
		}
		conn, err = transport.OpenSSE(ctx, server, s.setup.Authorize, receiving)
	default:
		conn, err = transport.NewStreamable(server, s.setup.Authorize, receiving)
	}
	if err == nil {
		s.rpc.conn = conn
	}
	return err
}
