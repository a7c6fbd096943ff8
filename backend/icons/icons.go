// Package icons gives the window the icons of a server and of what it lists.
// An icon is untrusted: it is judged by its bytes, and fetched only when the user asks.
package icons

import (
	"cmp"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/tidwall/gjson"

	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
)

const (
	mostCandidates = 8   // of one entry's icons
	mostHeld       = 512 // of the fetched ones
)

// Pool is what the icons need of the connections.
type Pool interface {
	State(servers.Ref) pool.State
	Catalog(servers.Ref, registry.Kind) (*registry.List, error)
}

// Library finds icons, and holds in memory those that were fetched. It is safe for concurrent use.
type Library struct {
	servers *servers.Directory
	pool    Pool
	fetched *lru.Cache[string, fetched] // by address
}

// New returns a library that has fetched nothing.
func New(directory *servers.Directory, p Pool) *Library {
	held, _ := lru.New[string, fetched](mostHeld) // only a size below 1 fails
	return &Library{servers: directory, pool: p, fetched: held}
}

// Picture returns the best icon of an entry for a theme, "light" or "dark". With no kind it is the server's own.
func (l *Library) Picture(ref servers.Ref, kind registry.Kind, name, theme string) (Picture, error) {
	declared, err := l.declared(ref, kind, name)
	if err != nil {
		return Picture{}, err
	}
	origin := l.origin(ref)
	for _, icon := range ranked(declared, theme) {
		if found := l.read(icon, origin); found.err == nil {
			return found.picture, nil
		}
	}
	return Picture{}, reject.NotFound("there is no icon to show")
}

func (l *Library) declared(ref servers.Ref, kind registry.Kind, name string) (string, error) {
	if kind == "" {
		return l.pool.State(ref).Info.Server.Get("icons").Raw, nil
	}
	list, err := l.pool.Catalog(ref, kind)
	if definition := list.Find(name); definition != nil {
		return definition.Icons(), err
	}
	return "", err
}

// origin is where a server's icons may be fetched from; "" for a command, which has none.
func (l *Library) origin(ref servers.Ref) string {
	address, _ := l.servers.URL(l.servers.Masked(ref)) // one that cannot be filled in has none either
	return originOf(address)
}

// ranked returns an entry's icons: first those for the theme, then those for any, and the small before the large.
func ranked(declared, theme string) []gjson.Result {
	var icons []gjson.Result
	for _, icon := range gjson.Parse(declared).ForEach {
		if icons = append(icons, icon); len(icons) == mostCandidates {
			break
		}
	}
	unfitness := func(icon gjson.Result) int {
		return cmp.Or(map[string]int{theme: 1, "": 2}[icon.Get("theme").Str], 3)
	}
	slices.SortStableFunc(icons, func(a, b gjson.Result) int {
		return cmp.Or(cmp.Compare(unfitness(a), unfitness(b)), cmp.Compare(misfit(a), misfit(b)))
	})
	return icons
}

// misfit is how far an icon's sizes are from what a row needs on a dense screen. Too small is worse than too large.
func misfit(icon gjson.Result) int64 {
	const wanted = 32
	least := int64(mostPixels) // for one that names no size
	for i, size := range icon.Get("sizes").Array() {
		text, _, _ := strings.Cut(size.Str, "x")
		distance := gjson.Parse(text).Int() - wanted
		if size.Str == "any" {
			distance = 0
		} else if distance < 0 {
			distance = mostPixels - distance
		}
		if i == 0 || distance < least {
			least = distance
		}
	}
	return least
}

// read returns what is at hand of one icon.
func (l *Library) read(icon gjson.Result, origin string) fetched {
	address, declared := icon.Get("src").Str, icon.Get("mimeType").Str
	switch scheme, rest, _ := strings.Cut(address, ":"); {
	case strings.EqualFold(scheme, "data"):
		picture, err := embedded(rest, declared)
		return fetched{picture: picture, err: err}
	case !strings.EqualFold(scheme, "https"):
		return fetched{err: errScheme}
	case origin == "" || originOf(address) != origin:
		return fetched{err: errElsewhere}
	}
	found, ok := l.fetched.Get(address)
	if !ok {
		return fetched{err: errWaiting, again: true}
	}
	if found.err == nil {
		found.picture, found.err = pictureOf(found.picture.Data, declared)
	}
	return found
}
