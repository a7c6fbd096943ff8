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

// discoverPatience is how long an old server may stay silent on `server/discover`.
const discoverPatience = 10 * time.Second

var (
	errOldServer         = errors.New("the server does not speak 2026-07-28")
	errInitializeRefused = errors.New("initialize got an error")
	errSilent            = errors.New("no reply to server/discover")
	// errDiscoverHarmed asks for a fresh process that is spared `server/discover`.
	errDiscoverHarmed = errors.New("server/discover silenced or ended the server")
)

// handshake tries the way that the search has come to, and tells it what it learns.
func (s *Session) handshake(ctx context.Context, way *search) error {
	required := s.setup.Server.Protocol
	if required >= wire.Revision20260728 {
		return s.insistOnModern(ctx)
	}
	// The old SSE transport all but rules out a new server.
	if !way.probed && required == "" && !s.setup.SkipDiscover && s.setup.Server.Transport != config.SSE {
		theirs, err := s.tryModern(ctx)
		if !errors.Is(err, errOldServer) {
			return err
		}
		way.probed, way.probe, way.spoke = true, wire.AsFailure(err, wire.StageHandshake), true
		if way.revision = latestBefore(wire.Revision20260728, theirs); way.revision == "" {
			return wire.Failf(wire.StageHandshake, "the server speaks only %s, and Patchbay speaks %s",
				strings.Join(theirs, ", "), strings.Join(wire.Revisions, ", "))
		}
		s.rpc.log(nil, wire.Note, "Trying initialize for "+way.revision+", since "+way.probe.Message)
	}
	refusal, err := s.initialize(ctx, way.revision)
	if refusal == nil {
		return err
	}
	way.spoke, way.theirs = true, offered(refusal)
	if required != "" && len(way.theirs) > 0 {
		return wrongRevision(required, strings.Join(way.theirs, ", "))
	}
	if !way.probed {
		// Learn whether it was refused for being too old.
		way.probed = true
		if _, again := s.tryModern(ctx); again == nil && required == "" {
			return nil
		} else if again == nil {
			return wrongRevision(required, wire.Revision20260728)
		}
	}
	failure := wire.Failf(wire.StageHandshake, "the server refused initialize for %s: %s", way.revision, wire.DescribeError(refusal.Value))
	failure.Cause = errInitializeRefused
	if required != "" {
		return failure.WithHint("Remove the pin, so that older revisions are tried. The server's own log may give its reason.")
	}
	return failure.WithHint("See the wire log for the request, and the server's own log for its reason.")
}

func (s *Session) insistOnModern(ctx context.Context) error {
	theirs, err := s.tryModern(ctx)
	if !errors.Is(err, errOldServer) && !errors.Is(err, errDiscoverHarmed) {
		return err
	}
	cause := wire.AsFailure(err, "")
	if cause.Stage == wire.StageAuth {
		return cause
	}
	// When the settings require 2026-07-28, `initialize` is never sent, so the server's revision may stay unknown.
	failure := wrongRevision(s.setup.Server.Protocol, cmp.Or(strings.Join(theirs, ", "), wire.Revision20251125+" or earlier, if anything"))
	failure.Message += " (" + cause.Message + ")"
	failure.Status, failure.Evidence = cause.Status, cause.Evidence
	return failure
}

func wrongRevision(required, theirs string) *wire.Failure {
	return wire.Failf(wire.StageHandshake, "the protocol is pinned to %s, but the server speaks %s", required, theirs).
		WithHint("Change the pin, or remove it to take the latest revision in common.")
}

// infoIn reads the reply to a handshake, which names the server at serverPath.
func (s *Session) infoIn(reply *wire.Reply, revision, serverPath string) *Info {
	return &Info{
		Protocol: revision, Transport: s.setup.Server.Transport, Server: reply.Value.Get(serverPath),
		Capabilities: reply.Value.Get("capabilities"), Instructions: reply.Value.Get("instructions").Str,
	}
}

// latestBefore picks the revision to offer `initialize` after one was refused; "" when no older one is in common.
func latestBefore(refused string, theirs []string) string {
	for _, revision := range slices.Backward(wire.Revisions) {
		if revision < refused && (len(theirs) == 0 || slices.Contains(theirs, revision)) {
			return revision
		}
	}
	return ""
}

// tryModern asks whether the server speaks 2026-07-28, which is all the handshake
// that it needs. With errOldServer come a failure that says why, and the revisions that it named.
func (s *Session) tryModern(ctx context.Context) (theirs []string, err error) {
	s.rpc.agreed.Store(&Info{Protocol: wire.Revision20260728})
	reply, err := s.discover(ctx)
	// A server may name the very revision that it has just refused.
	if err == nil && reply.Code() == wire.CodeUnsupportedVersion && slices.Contains(offered(reply), wire.Revision20260728) {
		reply, err = s.discover(ctx)
	}
	if err == nil && !reply.IsError && slices.Contains(offered(reply), wire.Revision20260728) {
		s.rpc.agreed.Store(s.infoIn(reply, wire.Revision20260728, metaPath(serverInfoKey)))
		return nil, nil
	}
	s.rpc.agreed.Store(&Info{})
	if err != nil {
		return nil, s.discoverFailed(ctx, err)
	}
	if !reply.IsError {
		return offered(reply), errors.Join(errOldServer, wire.Failf(wire.StageHandshake, "the reply to server/discover does not name 2026-07-28"))
	}
	failure := wire.Failf(wire.StageHandshake, "the server refused server/discover: %s", wire.DescribeError(reply.Value))
	// These errors mark a server of 2026-07-28, from which the specification says not to fall back.
	if code := reply.Code(); code == wire.CodeHeaderMismatch || code == wire.CodeMissingCapability {
		return nil, failure.WithHint("Check that no proxy drops the Mcp-* headers. If the server also speaks an older revision, pin that (--protocol 2025-11-25).")
	}
	return offered(reply), errors.Join(errOldServer, failure)
}

// offered returns the revisions that a reply names.
func offered(reply *wire.Reply) []string {
	if reply.IsError {
		return wire.Strings(reply.Value.Get("data.supported"))
	}
	return wire.Strings(reply.Value.Get("supportedVersions"))
}

func (s *Session) discover(ctx context.Context) (*wire.Reply, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	patience := min(discoverPatience, s.setup.Server.ConnectTimeout()/2)
	child, _ := s.rpc.conn.(*transport.Stdio)
	s.rpc.life.Go(func() {
		// Silence means nothing until the server has read the question.
		for starting := child != nil; starting; {
			starting = platform.Pause(ctx, 50*time.Millisecond) && child.Starting()
		}
		timing := startClock(patience, func() { cancel(errSilent) })
		defer timing.stop()
		<-ctx.Done()
	})
	return s.rpc.request(ctx, nil, "server/discover", "")
}

// discoverFailed decides what a `server/discover` with no reply says about the server.
func (s *Session) discoverFailed(ctx context.Context, err error) error {
	_, isChild := s.rpc.conn.(*transport.Stdio)
	failure := wire.AsFailure(err, wire.StageHTTP)
	switch {
	case ctx.Err() != nil:
		return err
	case isChild && (errors.Is(err, errSilent) || s.rpc.life.Err() != nil):
		s.rpc.log(nil, wire.Note, "The probe for 2026-07-28 got no answer: "+err.Error())
		return errors.Join(errDiscoverHarmed, failure)
	case failure.Stage == wire.StageHTTP, failure.Stage == wire.StageAuth: // a gateway may deny any method that it does not know
		return errors.Join(errOldServer, failure)
	}
	return err
}

// initialize is the handshake before 2026-07-28. refusal is the server's
// error, if it answered with one.
func (s *Session) initialize(ctx context.Context, revision string) (refusal *wire.Reply, err error) {
	params := wire.Object("protocolVersion", wire.Quote(revision), "capabilities", s.rpc.capabilities(revision), "clientInfo", clientInfo())
	reply, err := s.rpc.request(ctx, nil, "initialize", params)
	if err != nil || reply.IsError {
		return reply, err
	}
	info := s.infoIn(reply, reply.Value.Get("protocolVersion").Str, "serverInfo")
	if required := s.setup.Server.Protocol; required != "" && info.Protocol != required {
		return nil, wrongRevision(required, cmp.Or(info.Protocol, "no revision that it names"))
	}
	if !slices.Contains(wire.Revisions, info.Protocol) || info.Protocol >= wire.Revision20260728 {
		// A debugger stays connected where a host would give up.
		s.rpc.blame(nil, wire.UnknownRevision, "initialize", "The server answered initialize with the revision "+wire.Quote(info.Protocol)+
			", which has no such handshake. Hosts will disconnect; Patchbay goes on with "+revision+".")
		info.Protocol = revision
	}
	s.rpc.agreed.Store(info)
	streamable, _ := s.rpc.conn.(*transport.Streamable)
	if streamable != nil {
		streamable.Established(info.Protocol)
	}
	s.rpc.notify(nil, "notifications/initialized", "")
	if streamable != nil {
		s.listening = streamable.Listen(s.subscriber.setStreamOpen, func() { _, _ = s.rpc.request(s.rpc.life, nil, "ping", "") })
	}
	if level := s.rpc.logLevel(); level != "" && info.Capabilities.Get("logging").Exists() {
		s.rpc.requestBriefly(nil, "logging/setLevel", wire.Object("level", level))
	}
	return nil, nil
}
