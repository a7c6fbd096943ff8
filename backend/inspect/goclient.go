package inspect

import (
	"slices"

	"patchbay/backend/check"
	"patchbay/backend/gosdk"
	"patchbay/backend/memo"
	"patchbay/backend/pool"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
)

// goClientsOpinion returns what the official Go client refuses of a connection's replies, each complaint once.
func (i *Inspector) goClientsOpinion(ref servers.Ref, state pool.State) (findings []check.Finding) {
	type key struct {
		reply    *wire.Frame
		revision string
	}
	for _, reply := range state.Observer.Replies.Frames() {
		refusals, _ := memo.Get(i.data.Memo, key{reply, state.LastProtocol}, func() ([]gosdk.Refusal, int, error) {
			return gosdk.Refusals([]*wire.Frame{reply}, state.LastProtocol), 0, nil
		})
		for _, refusal := range refusals {
			finding := check.GoClientRefuses(reply, i.pool.Masks(ref).Mask(refusal.Message))
			isRepeat := func(other check.Finding) bool {
				return other.Subject == finding.Subject && other.Message == finding.Message
			}
			if !slices.ContainsFunc(findings, isRepeat) {
				findings = append(findings, finding)
			}
		}
	}
	return findings
}
