package pool

import (
	"patchbay/backend/contract"
	"patchbay/backend/events"
	"patchbay/backend/store"
	"patchbay/backend/wire"
)

// cacheInstructions keeps a server's instructions beside its lists, and what they were before a change.
func (p *peer) cacheInstructions(text string) {
	stored := store.List{Entries: wire.Quote(p.masks.Mask(text))}
	p.saving.Lock()
	defer p.saving.Unlock()
	replaced, err := p.data.Store.Servers.SaveList(p.ref.String(), contract.InstructionsKey, stored)
	if err != nil || replaced == "" {
		return
	}
	if p.data.Store.Servers.KeepEarlierList(p.ref.String(), contract.InstructionsKey, replaced) == nil {
		p.data.Events.Changed(events.Servers)
	}
}
