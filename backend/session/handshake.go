package session

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"patchbay/backend/config"
	"patchbay/backend/registry"
	"patchbay/backend/transport"
	"patchbay/backend/wire"
)

// probePatience is how long an old server may stay silent on `server/discover`.
const probePatience = 10 * time.Second

var (
	errOldServer = errors.New("the server does not speak 2026-07-28")
	errSilent    = errors.New("no reply to server/discover")
	// errProbeHarmed asks for a fresh process that is spared the probe.
	errProbeHarmed = errors.New("server/discover silenced or ended the server")
)

// open connects and shakes hands, within the server's connect timeout.
func open(ctx context.Context, setup Setup) (*Session, error) {
	limit := setup.Server.ConnectTimeout()
	ctx, cancel := context.WithTimeoutCause(ctx, limit, timedOut(wire.StageHandshake, "the handshake", limit))
	defer cancel()
	s, err := attempt(ctx, setup)
	if errors.Is(err, errProbeHarmed) {
		setup.Record(wire.Text("", wire.Note, "Starting the server again, with `initialize` first"))
		setup.SkipProbe = true
		s, err = attempt(ctx, setup)
	}
	setup.Opened(err == nil && setup.SkipProbe && !s.modern())
	if err != nil && !errors.Is(err, context.Canceled) {
		failure := wire.AsFailure(err, wire.StageHandshake)
		setup.Record(wire.Text("", wire.Note, "Could not connect ("+string(failure.Stage)+"): "+failure.Message))
		return nil, failure
	}
	return s, err
}

func attempt(ctx context.Context, setup Setup) (*Session, error) {
	s := newSession(setup)
	err := s.dial()
	if err == nil {
		err = s.handshake(ctx)
	}
	if err == nil {
		for _, kind := range registry.Kinds {
			if setup.ListAll {
				s.fetchOnce(kind)
			}
		}
		return s, nil
	}
	died := s.life.Err() != nil
	s.close()
	if failure, ok := errors.AsType[*wire.Failure](err); ok {
		if child, ok := s.conn.(*transport.Stdio); ok {
			failure.Evidence = child.Stderr()
			if died && failure.Stage == "" {
				failure.Stage = wire.StageStart
			}
		}
	}
	return nil, err
}

func (s *Session) dial() error {
	if s.setup.Server.Transport != config.Stdio {
		s.conn = transport.NewStreamable(s.setup.Server, tap{s: s})
		return nil
	}
	// The child may speak at once, and an answer needs the connection.
	s.mu.Lock()
	defer s.mu.Unlock()
	child, err := transport.StartStdio(s.setup.Server, s.setup.Paths, tap{s: s})
	if err == nil {
		s.conn = child
	}
	return err
}

func (s *Session) handshake(ctx context.Context) error {
	revision := wire.Revision20251125
	if !s.setup.SkipProbe {
		var err error
		if revision, err = s.probe(ctx); !errors.Is(err, errOldServer) {
			return err
		}
	}
	refused, err := s.initialize(ctx, revision)
	if refused && s.setup.SkipProbe {
		// The server may have moved on to 2026 since it was last seen.
		if _, again := s.probe(ctx); again == nil {
			return nil
		}
	}
	return err
}

// probe asks whether the server speaks 2026-07-28, and finishes the handshake
// if so. With errOldServer it returns the revision to offer `initialize`.
func (s *Session) probe(ctx context.Context) (string, error) {
	s.info.Store(&Info{Protocol: wire.Revision20260728})
	reply, err := s.discover(ctx)
	// A server may name the very revision that it has just refused.
	if err == nil && reply.Code() == wire.CodeUnsupportedVersion && slices.Contains(offered(reply), wire.Revision20260728) {
		reply, err = s.discover(ctx)
	}
	if err != nil {
		s.info.Store(&Info{})
		return wire.Revision20251125, s.probeFailed(ctx, err)
	}
	supported := offered(reply)
	if !reply.IsError && slices.Contains(supported, wire.Revision20260728) {
		s.info.Store(&Info{
			Protocol: wire.Revision20260728, Server: reply.Value.Get(metaPath(serverInfoKey)),
			Capabilities: reply.Value.Get("capabilities"), Instructions: reply.Value.Get("instructions").Str,
		})
		s.listen()
		return "", nil
	}
	s.info.Store(&Info{})
	if code := reply.Code(); code == wire.CodeHeaderMismatch || code == wire.CodeMissingCapability {
		return "", wire.Failf(wire.StageHandshake, "the server refused server/discover: %s", wire.DescribeError(reply.Value))
	}
	for _, revision := range slices.Backward(wire.Revisions) {
		if revision < wire.Revision20260728 && (len(supported) == 0 || slices.Contains(supported, revision)) {
			return revision, errOldServer
		}
	}
	return "", noCommonRevision(supported...)
}

// offered returns the revisions that a reply to the probe names.
func offered(reply *wire.Reply) (revisions []string) {
	path := "supportedVersions"
	if reply.IsError {
		path = "data.supported"
	}
	for _, revision := range reply.Value.Get(path).Array() {
		revisions = append(revisions, revision.String())
	}
	return revisions
}

func (s *Session) discover(ctx context.Context) (*wire.Reply, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	patience := min(probePatience, s.setup.Server.ConnectTimeout()/2)
	child, _ := s.conn.(*transport.Stdio)
	s.spawn(func() {
		// Silence means nothing until the server has read the question.
		for starting := child != nil; starting; {
			starting = pause(ctx, 50*time.Millisecond) && child.Starting()
		}
		if pause(ctx, patience) {
			cancel(errSilent)
		}
	})
	return s.request(ctx, nil, "server/discover", "")
}

// probeFailed decides what a probe with no reply says about the server.
func (s *Session) probeFailed(ctx context.Context, err error) error {
	_, isChild := s.conn.(*transport.Stdio)
	switch {
	case ctx.Err() != nil:
		return err
	case isChild && (errors.Is(err, errSilent) || s.life.Err() != nil):
		s.log(nil, wire.Note, "The probe for 2026-07-28 got no answer: "+err.Error())
		return errProbeHarmed
	case wire.AsFailure(err, wire.StageHTTP).Stage == wire.StageHTTP:
		return errOldServer
	}
	return err
}

// initialize is the handshake before 2026-07-28. refused means that the server
// answered it with an error.
func (s *Session) initialize(ctx context.Context, revision string) (refused bool, err error) {
	params := wire.Object("protocolVersion", wire.Quote(revision), "capabilities", s.capabilities(revision), "clientInfo", clientInfo())
	reply, err := s.request(ctx, nil, "initialize", params)
	if err != nil {
		return false, err
	}
	if reply.IsError {
		return true, wire.Failf(wire.StageHandshake, "the server refused initialize: %s", wire.DescribeError(reply.Value)).
			WithHint("See the wire log for the request, and the server's own log for its reason.")
	}
	info := &Info{
		Protocol: reply.Value.Get("protocolVersion").Str, Server: reply.Value.Get("serverInfo"),
		Capabilities: reply.Value.Get("capabilities"), Instructions: reply.Value.Get("instructions").Str,
	}
	if !slices.Contains(wire.Revisions, info.Protocol) || info.Protocol >= wire.Revision20260728 {
		// A debugger stays connected where a host would give up.
		s.log(nil, wire.Warning, "The server answered initialize with the revision "+wire.Quote(info.Protocol)+
			", which has no such handshake. Hosts will disconnect; Patchbay goes on with "+revision+".")
		info.Protocol = revision
	}
	s.info.Store(info)
	streamable, _ := s.conn.(*transport.Streamable)
	if streamable != nil {
		streamable.Established(info.Protocol)
	}
	s.notify(nil, "notifications/initialized", "")
	if streamable != nil {
		streamable.Listen()
	}
	return false, nil
}

func noCommonRevision(theirs ...string) *wire.Failure {
	return wire.Failf(wire.StageHandshake, "the server speaks only %s, and Patchbay speaks %s",
		strings.Join(theirs, ", "), strings.Join(wire.Revisions, ", "))
}
