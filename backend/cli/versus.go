package cli

import (
	"context"

	"patchbay/backend/core"
	"patchbay/backend/servers"
)

// callInBoth makes a call in one environment and then in another, and prints how the answers differ.
func (a *app) callInBoth(ctx context.Context, c *core.Core, o *invocation, other servers.Ref) error {
	var ids [2]int64
	for i, server := range []servers.Ref{o.server, other} {
		result, err := a.perform(ctx, c, server, o.request)
		if err != nil {
			a.notices.printf(plain, "The call in %s got no answer.", server.Environment)
			return err
		}
		ids[i] = result.ID
	}
	a.notices.printf(dim, "From %s (-) to %s (+):", o.server.Environment, other.Environment)
	return a.printDiff(ctx, c, ids[0], ids[1], o.as)
}
