package core

import (
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	"patchbay/backend/registry"
	"patchbay/backend/session"
	"patchbay/backend/store"
	"patchbay/backend/tap"
	"patchbay/backend/wire"
)

const (
	tapRetry = 250 * time.Millisecond
	// tapPatience is all that a store can add to a tap's exit. Hosts wait two seconds or more.
	tapPatience = time.Second
)

// Tap runs use with a recorder for a host's traffic with server. The data
// folder is opened on the side, so use starts at once whatever its state.
// unmarked says why a gap in the recording could not even be marked.
func Tap(options Options, server config.Server, use func(*tap.Recorder)) (unmarked error) {
	began := time.Now()
	recorder := tap.NewRecorder(func() tap.Sink { return openTapSink(options, server) })
	use(recorder)
	if recorder.Close(tapPatience) {
		return nil
	}
	return leaveGap(options, server.Name, began)
}

// tapSink stores what a tap has read, as the calls of this process are stored.
type tapSink struct {
	*peer
	log   *store.Log
	pages map[registry.Kind][]gjson.Result // of lists that are under way
}

// insist repeats a write until the store takes it. Meanwhile the tap's queue
// fills, and then marks what it has to drop.
func insist(write func() error) (delayed bool) {
	for ; write() != nil; delayed = true {
		time.Sleep(tapRetry)
	}
	return delayed
}

func openTapSink(options Options, server config.Server) tap.Sink {
	var c *Core
	insist(func() (err error) {
		c, err = Open(options)
		return err
	})
	s := &tapSink{peer: c.peer(server.Name), pages: map[registry.Kind][]gjson.Result{}}
	s.lists, s.log = map[registry.Kind]*registry.List{}, c.journal.NewLog(server.Name, s.masker.Mask)
	var saved store.Server
	insist(func() (err error) {
		if saved, err = c.saved(server.Name); errors.Is(err, ErrNotFound) {
			err = c.saveTapped(server)
		}
		return err
	})
	if saved.Definition.NoHistory {
		_ = c.Close() // nothing is left to write
		return unrecordedTap{}
	}
	// These only look like credentials, and every shell has them.
	passing := server.Clone()
	passing.Secret, passing.Plain = saved.Definition.Secret, append(saved.Definition.Plain, "PWD", "DESKTOP_SESSION")
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		passing.Env = append(passing.Env, config.Pair{Name: name, Value: value})
	}
	s.Conceal(passing.Secrets())
	public, _ := passing.Hide(config.OnlySecrets)
	s.target = public.Target()
	s.Record(wire.Step{}, wire.Text("", wire.Note, "A tap began on "+s.target))
	return s
}

// unrecordedTap is the sink of a server whose recording is turned off.
type unrecordedTap struct{}

func (unrecordedTap) Conceal([]config.Secret)          {}
func (unrecordedTap) Record(wire.Step, ...*wire.Frame) {}
func (unrecordedTap) End(*wire.Paired)                 {}
func (unrecordedTap) Flush()                           {}
func (unrecordedTap) Close()                           {}

// saveTapped saves a server as an import does. A secret that cannot be sealed is left out.
func (c *Core) saveTapped(server config.Server) error {
	// The host has resolved its references already.
	server = pinFolder(server).Rewrite(func(text string) string { return strings.ReplaceAll(text, "${", "$${") })
	stored, _, _, err := c.seal(context.Background(), server, false)
	if err != nil {
		stored.Definition, _ = server.Hide(config.AllValues)
	}
	stored.Unapproved = server.Transport == config.Stdio || server.HasReferences()
	return c.store.SaveServers(store.Change{Server: stored})
}

func (s *tapSink) Conceal(secrets []config.Secret) {
	for _, secret := range secrets {
		s.masker.Add(secret.Label, secret.Value)
	}
}

func (s *tapSink) Record(step wire.Step, frames ...*wire.Frame) {
	if frames[len(frames)-1].Direction == wire.Out {
		s.learnFromHost(step)
	} else if step.Message.Kind == wire.Result {
		s.cachePage(step)
	}
	if step.Began {
		s.begin(step.Call)
	}
	for _, frame := range frames {
		if step.Call != nil {
			frame.CallID = step.Call.ID
		}
		s.log.Record(frame)
	}
	if step.Ended {
		s.End(step.Call)
	}
}

// learnFromHost finds the credentials in what the host sends, before any of it is stored.
func (s *tapSink) learnFromHost(step wire.Step) {
	message := step.Message
	s.learn(message.Params.Raw, "")
	if step.Began && message.Method == wire.CallTool {
		if schemaText := s.knownSchema(registry.Tool, step.Call.Name); schemaText != "" {
			s.learn(step.Call.Arguments, schemaText)
		}
	}
	if step.Request.Method == "elicitation/create" {
		s.learn(message.Value.Get("content").Raw, step.Request.Params.Get("requestedSchema").Raw)
	}
	if step.Call != nil && step.Call.Asked.Exists() {
		questions := step.Call.Asked.Map()
		for key, answer := range message.Params.Get("inputResponses").ForEach {
			s.learn(answer.Get("content").Raw, questions[key.Str].Get("params.requestedSchema").Raw)
		}
	}
}

func (s *tapSink) begin(paired *wire.Paired) {
	call, mask := &paired.Call, s.masker.Mask
	params := session.WithoutOurMeta(paired.Params)
	if call.Name == "" {
		call.Arguments = params
	} else {
		call.Meta = gjson.Get(params, "_meta").Raw
	}
	call.Server, call.Source = s.name, wire.FromTap
	public := *call
	public.Name, public.Arguments, public.Meta = mask(call.Name), mask(call.Arguments), mask(call.Meta)
	insist(func() (err error) {
		call.ID, err = s.core.store.AddCall(public)
		return err
	})
	insist(func() error { return s.core.store.SetArguments(call.ID, public.Name, public.Arguments, public.Meta) })
}

func (s *tapSink) End(paired *wire.Paired) {
	call := paired.Call
	if call.Failure != nil {
		call.Failure = s.explain(call.Failure, wire.StageCall)
	}
	s.write(func() error { return s.core.journal.Finish(call, paired.Reply) })
}

func (s *tapSink) Flush() { s.write(s.core.journal.Flush) }

// write is insist for the journal, which holds only so much that it could not write.
func (s *tapSink) write(flush func() error) {
	if insist(flush) {
		s.log.Record(wire.Text("", wire.Warning, "The store could not be written for a while, so there may be a gap in the recording before this."))
	}
}

func (s *tapSink) Close() {
	s.Flush()
	_ = s.core.Close() // all is written
}

// cachePage keeps a list that has passed by from its first page to its last.
func (s *tapSink) cachePage(step wire.Step) {
	kind, member, ok := session.Listing(step.Request.Method)
	if !ok {
		return
	}
	entries, continued := s.pages[kind]
	delete(s.pages, kind)
	if step.Request.Params.Get("cursor").Type == gjson.Null {
		entries = nil
	} else if !continued {
		return
	}
	if entries = append(entries, step.Message.Value.Get(member).Array()...); step.Message.Value.Get("nextCursor").String() != "" {
		s.pages[kind] = entries
		return
	}
	list := registry.Parse(kind, entries)
	s.listed(list)
	_ = s.core.store.SaveList(s.name, string(kind), store.List{Entries: s.masker.Mask(list.JSON())}) // a cache
}
