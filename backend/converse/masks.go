package converse

import (
	"slices"

	"patchbay/backend/mask"
	"patchbay/backend/model"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
)

// Mask hides secrets. All that goes to a model, and all that is kept of it, passes through one.
type Mask func(string) string

// Mask returns one that knows every secret of the data folder, and those that the servers come to have.
// Its masks have no tags, so they are the same on every machine, and nobody can take them off.
func (e *Engine) Mask(refs ...servers.Ref) Mask {
	e.servers.CatchUp()
	recalled := e.servers.RecallAtHand()
	all := []*mask.Server{e.servers.ModelMasks()}
	for _, ref := range refs {
		all = append(all, e.pool.Masks(ref).Server)
	}
	return func(text string) string {
		for _, server := range all[min(1, len(refs)):] { // any of them hunts the models' keys too
			text = server.Loose().With(recalled).Mask(text)
		}
		return text
	}
}

// With returns one that also hides what has been gathered by the time of each text.
func (m Mask) With(hidden *mask.Gathered) Mask {
	return func(text string) string { return hidden.Mask(m(text)) }
}

// Message returns a masked copy.
func (m Mask) Message(message model.Message) model.Message {
	message.Text, message.Reasoning = m(message.Text), m(message.Reasoning)
	message.Calls, message.Results = slices.Clone(message.Calls), slices.Clone(message.Results)
	for i, call := range message.Calls {
		message.Calls[i].Arguments = m(call.Arguments)
	}
	for i, result := range message.Results {
		message.Results[i].Text = m(result.Text)
	}
	return message
}

// Reply returns a masked copy. A stream has its text in pieces that no rule can
// read, so the bytes of a reply with a secret in it are left out.
func (m Mask) Reply(reply model.Reply) model.Reply {
	said := reply.Message
	reply.Message = m.Message(said)
	if reply.Message.Reasoning != said.Reasoning {
		reply.Message.Signed, reply.Message.SignedBy = "", ""
	}
	if reply.Message.Text != said.Text || reply.Message.Reasoning != said.Reasoning || !slices.Equal(reply.Message.Calls, said.Calls) {
		reply.Exchange.Response = wire.Mask("reply")
	} else if reply.Ending == "" { // an error may quote the key
		reply.Exchange.Response = m(reply.Exchange.Response)
	}
	reply.Exchange.URL = m(reply.Exchange.URL)
	return reply
}
