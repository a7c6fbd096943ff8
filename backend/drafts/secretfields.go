package drafts

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
)

// SecretFields returns JSON Pointers to those values of a draft that the history
// hides whole. A text that only holds a secret is not among them.
func (d *Drafts) SecretFields(ref servers.Ref, kind registry.Kind, name, text string) []string {
	masked := d.pool.Masks(ref).ForDraft(kind, name, text).Mask(text)
	if masked == text || !gjson.Valid(text) {
		return nil
	}
	return maskedValues("", gjson.Parse(text), gjson.Parse(masked))
}

// MaskedURI returns the resource that a request names, with masks in place of its secrets.
func (d *Drafts) MaskedURI(ref servers.Ref, request pool.Request) (string, error) {
	uri, err := request.URI()
	return d.pool.Masks(ref).ForRequests()(request).Mask(uri), err
}

var pointerToken = strings.NewReplacer("~", "~0", "/", "~1")

// maskedValues compares JSON with its masked form, which has the same members in the same order.
func maskedValues(pointer string, plain, masked gjson.Result) (pointers []string) {
	if plain.Raw == masked.Raw {
		return nil
	}
	if plain.Type != gjson.JSON {
		if wire.MaskPattern.ReplaceAllString(masked.Str, "") == "" {
			return []string{pointer}
		}
		return nil
	}
	var members []gjson.Result
	for _, member := range masked.ForEach {
		members = append(members, member)
	}
	at := 0
	for key, member := range plain.ForEach {
		if at == len(members) {
			break
		}
		token := pointerToken.Replace(key.Str)
		if plain.IsArray() {
			token = strconv.Itoa(at)
		}
		pointers = append(pointers, maskedValues(pointer+"/"+token, member, members[at])...)
		at++
	}
	return pointers
}
