package session

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

// trialPatience bounds the wait for an answer that takes a server no work.
const trialPatience = 5 * time.Second

// trial is one round of TryCapabilities.
type trial struct {
	done chan struct{}
	err  error
}

// TryCapabilities fetches every list, and sends a harmless request for each other
// capability that the server declares. What is not served is recorded as a fault;
// an error means that the server could not be asked. It calls no tool.
// A session is tried once, unless that failed and retry is set.
func (s *Session) TryCapabilities(ctx context.Context, retry bool) error {
	s.mu.Lock()
	current := s.trial
	fresh := current == nil || retry && closed(current.done) && current.err != nil
	if fresh {
		current = &trial{done: make(chan struct{})}
		s.trial = current
	}
	s.mu.Unlock()
	run := func() {
		defer close(current.done)
		current.err = cmp.Or(s.tryAll(), context.Cause(s.rpc.life))
	}
	if fresh && !s.rpc.life.Go(run) {
		run() // it fails at once
	}
	select {
	case <-current.done:
		return current.err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (s *Session) tryAll() error {
	fetches := map[registry.Kind]*fetch{}
	for _, kind := range registry.Kinds {
		fetches[kind] = s.lists.fetchOnce(kind) // together, so that silence is waited out only once
	}
	for _, fetched := range fetches {
		<-fetched.done
		if fetched.err != nil && !s.rpc.serversDoing(fetched.err) {
			return fetched.err
		}
	}
	declares := func(path string) bool {
		value := s.Info().Capabilities.Get(path)
		return value.IsObject() || value.Type == gjson.True
	}
	var trying sync.WaitGroup
	if declares("completions") {
		trying.Go(func() { s.try("completions", wire.Complete, completionTrial(fetches[registry.Prompt].list)) })
	}
	if s.Info().HasSkills() {
		trying.Go(func() { s.trySkills(fetches[registry.Skill].list) })
	}
	if s.rpc.modern() {
		s.tryListening()
	} else {
		if declares("logging") {
			s.try("logging", "logging/setLevel", wire.Object("level", cmp.Or(s.rpc.logLevel(), `"emergency"`)))
		}
		if declares("tasks.list") {
			s.try("tasks.list", "tasks/list", "")
		}
		// Unsubscribing afterwards must not end what the user follows.
		if declares("resources.subscribe") && len(s.setup.Subscriptions.URIs()) == 0 {
			params := wire.Object("uri", wire.Quote(firstName(fetches[registry.Resource].list, "patchbay:check")))
			if s.try("resources.subscribe", wire.Subscribe, params) {
				s.try("resources.subscribe", wire.Unsubscribe, params)
			}
		}
	}
	trying.Wait()
	s.AwaitWarnings()
	return nil
}

// try reports whether a request succeeded. Any error but "method not found" still shows that it is served.
func (s *Session) try(capability, method, params string) bool {
	ctx, cancel := s.patience(method)
	defer cancel()
	reply, err := s.rpc.request(ctx, nil, method, params)
	switch {
	case err != nil && s.rpc.serversDoing(err):
		s.unserved(capability, method, err.Error())
	case err == nil && reply.Code() == wire.CodeMethodNotFound:
		s.unserved(capability, method, wire.DescribeError(reply.Value))
	}
	return err == nil && !reply.IsError
}

// tryListening opens the 2026-07-28 subscription for a moment, unless it is open already.
func (s *Session) tryListening() {
	if !s.subscriber.listener.Load().idle || !s.subscriber.announcesChanges() {
		return
	}
	listening := s.subscriber.listenFor(append(s.subscriber.listFilter(), "resourceSubscriptions", "[]"))
	defer listening.stop()
	ctx, cancel := s.patience(listenMethod)
	defer cancel()
	select {
	case <-listening.answered: // a refusal is recorded where it arrives
	case <-ctx.Done():
		if s.rpc.life.Err() == nil {
			s.unserved("notifications of changes", listenMethod, "it was never acknowledged")
		}
	}
}

func (s *Session) patience(method string) (context.Context, context.CancelFunc) {
	limit := min(trialPatience, s.setup.Server.CallTimeout())
	return within(s.rpc.life, limit, timedOut(wire.StageDiscovery, method, limit))
}

func (s *Session) unserved(capability, method, why string) {
	s.rpc.blame(nil, wire.UnservedCapability, method, fmt.Sprintf("The server declares %s, but does not serve %s: %s.", capability, method, why))
}

// completionTrial asks about a prompt's real argument where there is one.
func completionTrial(prompts *registry.List) string {
	prompt, argument := firstName(prompts, "check"), "check"
	for _, definition := range prompts.Definitions {
		if name := gjson.Get(definition.Raw, "arguments.0.name").Str; name != "" {
			prompt, argument = definition.Name, name
			break
		}
	}
	return wire.Object("ref", wire.Object("type", `"ref/prompt"`, "name", wire.Quote(prompt)),
		"argument", wire.Object("name", wire.Quote(argument), "value", `""`))
}

func firstName(list *registry.List, fallback string) string {
	if len(list.Definitions) == 0 {
		return fallback
	}
	return list.Definitions[0].Name
}
