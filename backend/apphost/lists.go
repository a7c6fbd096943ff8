package apphost

import (
	"context"

	"patchbay/backend/apps"
	"patchbay/backend/registry"
)

// announced has the lists that each notification stands for.
var announced = map[string][]registry.Kind{
	"notifications/tools/list_changed":     {registry.Tool},
	"notifications/resources/list_changed": {registry.Resource, registry.Template},
	"notifications/prompts/list_changed":   {registry.Prompt},
}

// followLists notes the lists as they are. The function that it returns tells the app of each change to
// what it may see of them, which may also come with a restart of the server, until ctx ends.
func (s appServer) followLists(view *apps.View) func(ctx context.Context) {
	relisted := s.pool.Relisted(s.ref)
	seen := map[registry.Kind]string{}
	changed := func(kinds []registry.Kind) (differs bool) {
		for _, kind := range kinds {
			list, err := s.pool.Catalog(s.ref, kind)
			before, known := seen[kind]
			// A cached list has masks in it, and would differ for that alone.
			if err != nil || list.Partial || known && !s.pool.HasListed(s.ref, kind) {
				continue
			}
			seen[kind] = openToApps(list)
			differs = differs || seen[kind] != before
		}
		return differs
	}
	for _, kinds := range announced {
		changed(kinds)
	}
	return func(ctx context.Context) {
		for {
			select {
			case <-ctx.Done():
				return
			case <-relisted:
			}
			relisted = s.pool.Relisted(s.ref)
			for method, kinds := range announced {
				if changed(kinds) {
					view.Announce(method)
				}
			}
		}
	}
}
