package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"patchbay/backend/config"
	"patchbay/backend/platform"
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

func (s *Session) handshake(ctx context.Context) error {
	pin := s.setup.Server.Protocol
	if pin >= wire.Revision20260728 {
		return s.insistOnModern(ctx)
	}
	revision := cmp.Or(pin, wire.Revision20251125)
	// The old SSE transport all but rules out a new server.
	probeFirst := pin == "" && !s.setup.SkipProbe && s.setup.Server.Transport != config.SSE
	if probeFirst {
		theirs, err := s.probe(ctx)
		if !errors.Is(err, errOldServer) {
			return err
		}
		if revision = latestOld(theirs); revision == "" {
			return wire.Failf(wire.StageHandshake, "the server speaks only %s, and Patchbay speaks %s",
				strings.Join(theirs, ", "), strings.Join(wire.Revisions, ", "))
		}
	}
	refusal, err := s.initialize(ctx, revision)
	if refusal == nil {
		return err
	}
	if theirs := offered(refusal); pin != "" && len(theirs) > 0 {
		return brokenPin(pin, strings.Join(theirs, ", "))
	}
	if !probeFirst {
		// Learn whether it was refused for being too old.
		if _, again := s.probe(ctx); again == nil && pin == "" {
			return nil
		} else if again == nil {
			return brokenPin(pin, wire.Revision20260728)
		}
	}
	return wire.Failf(wire.StageHandshake, "the server refused initialize for %s: %s", revision, wire.DescribeError(refusal.Value)).
		WithHint("See the wire log for the request, and the server's own log for its reason.")
}

func (s *Session) insistOnModern(ctx context.Context) error {
	theirs, err := s.probe(ctx)
	if !errors.Is(err, errOldServer) && !errors.Is(err, errProbeHarmed) {
		return err
	}
	// A pinned client never sends `initialize`, so the server's revision may stay unknown.
	failure := brokenPin(s.setup.Server.Protocol, cmp.Or(strings.Join(theirs, ", "), wire.Revision20251125+" or earlier, if anything"))
	if cause, ok := errors.AsType[*wire.Failure](err); ok {
		failure.Message += " (" + cause.Message + ")"
		failure.Status, failure.Evidence = cause.Status, cause.Evidence
	}
	return failure
}

func brokenPin(pin, theirs string) *wire.Failure {
	return wire.Failf(wire.StageHandshake, "the protocol is pinned to %s, but the server speaks %s", pin, theirs).
		WithHint("Change the pin, or remove it to take the latest revision in common.")
}

// latestOld picks the revision to offer `initialize`; "" when none is in common.
func latestOld(theirs []string) string {
	for _, revision := range slices.Backward(wire.Revisions) {
		if revision < wire.Revision20260728 && (len(theirs) == 0 || slices.Contains(theirs, revision)) {
			return revision
		}
	}
	return ""
}

// probe asks whether the server speaks 2026-07-28, which is all the handshake
// that it needs. With errOldServer it returns the revisions that it named.
func (s *Session) probe(ctx context.Context) (theirs []string, err error) {
	s.info.Store(&Info{Protocol: wire.Revision20260728})
	reply, err := s.discover(ctx)
	// A server may name the very revision that it has just refused.
	if err == nil && reply.Code() == wire.CodeUnsupportedVersion && slices.Contains(offered(reply), wire.Revision20260728) {
		reply, err = s.discover(ctx)
	}
	if err == nil && !reply.IsError && slices.Contains(offered(reply), wire.Revision20260728) {
		s.info.Store(&Info{
			Protocol: wire.Revision20260728, Transport: s.setup.Server.Transport, Server: reply.Value.Get(metaPath(serverInfoKey)),
			Capabilities: reply.Value.Get("capabilities"), Instructions: reply.Value.Get("instructions").Str,
		})
		return nil, nil
	}
	s.info.Store(&Info{})
	if err != nil {
		return nil, s.probeFailed(ctx, err)
	}
	if code := reply.Code(); code == wire.CodeHeaderMismatch || code == wire.CodeMissingCapability {
		return nil, wire.Failf(wire.StageHandshake, "the server refused server/discover: %s", wire.DescribeError(reply.Value))
	}
	return offered(reply), errOldServer
}

// offered returns the revisions that a reply names.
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
			starting = platform.Pause(ctx, 50*time.Millisecond) && child.Starting()
		}
		timing := startClock(patience, func() { cancel(errSilent) })
		defer timing.stop()
		<-ctx.Done()
	})
	return s.request(ctx, nil, "server/discover", "")
}

// probeFailed decides what a probe with no reply says about the server.
func (s *Session) probeFailed(ctx context.Context, err error) error {
	_, isChild := s.conn.(*transport.Stdio)
	failure := wire.AsFailure(err, wire.StageHTTP)
	switch {
	case ctx.Err() != nil:
		return err
	case isChild && (errors.Is(err, errSilent) || s.life.Err() != nil):
		s.log(nil, wire.Note, "The probe for 2026-07-28 got no answer: "+err.Error())
		return errors.Join(errProbeHarmed, failure)
	case failure.Stage == wire.StageHTTP:
		return errors.Join(errOldServer, failure)
	}
	return err
}

// initialize is the handshake before 2026-07-28. refusal is the server's
// error, if it answered with one.
func (s *Session) initialize(ctx context.Context, revision string) (refusal *wire.Reply, err error) {
	params := wire.Object("protocolVersion", wire.Quote(revision), "capabilities", s.capabilities(revision), "clientInfo", clientInfo())
	reply, err := s.request(ctx, nil, "initialize", params)
	if err != nil || reply.IsError {
		return reply, err
	}
	info := &Info{
		Protocol: reply.Value.Get("protocolVersion").Str, Transport: s.setup.Server.Transport, Server: reply.Value.Get("serverInfo"),
		Capabilities: reply.Value.Get("capabilities"), Instructions: reply.Value.Get("instructions").Str,
	}
	if pin := s.setup.Server.Protocol; pin != "" && info.Protocol != pin {
		return nil, brokenPin(pin, cmp.Or(info.Protocol, "no revision that it names"))
	}
	if !slices.Contains(wire.Revisions, info.Protocol) || info.Protocol >= wire.Revision20260728 {
		// A debugger stays connected where a host would give up.
		s.blame(nil, wire.UnknownRevision, "initialize", "The server answered initialize with the revision "+wire.Quote(info.Protocol)+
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
		s.listening = streamable.Listen(s.setHearing)
	}
	if level := s.logLevel(); level != "" && info.Capabilities.Get("logging").Exists() {
		s.requestBriefly(nil, "logging/setLevel", wire.Object("level", level))
	}
	return nil, nil
}
