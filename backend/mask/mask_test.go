package mask_test

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"patchbay/backend/config"
	"patchbay/backend/mask"
	"patchbay/backend/secret"
	"patchbay/backend/store"
	"patchbay/backend/vault"
	"patchbay/backend/wire"
)

func init() {
	_ = flag.Set("rapid.seed", "1")
}

func openStore(t *testing.T) *store.Store {
	kept, err := store.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = kept.Close() })
	return kept
}

// process is what one process of a data folder has.
func process(kept *store.Store, passphrase string) *mask.Keeper {
	return mask.NewKeeper(kept, vault.New(kept.Secrets, passphrase, nil), vault.NewPrintKey(""))
}

func record(server *mask.Server, text string) string {
	masked, _ := server.Loose().Record(text)()
	return masked
}

func setting(label, value string) []config.Secret {
	return []config.Secret{{Secret: secret.Secret{Label: label, Value: value}}}
}

func TestEverySpellingIsMaskedAndComesBack(t *testing.T) {
	kept := openStore(t)
	rapid.Check(t, func(rt *rapid.T) {
		value := "Zq7" + rapid.StringOfN(rapid.RuneFrom([]rune("ab\"\\/<&+= é😀\n")), 6, 20, -1).Draw(rt, "secret")
		keeper := process(kept, "")
		own, other := keeper.Server("own"), keeper.Server("other")
		own.Configure(setting("KEY", value), nil)
		htmlSafe, _ := json.Marshal(value)
		for _, text := range []string{
			value, wire.Quote(value), string(htmlSafe), wire.Quote(string(htmlSafe)), url.QueryEscape(value),
			base64.StdEncoding.EncodeToString([]byte(value)),
		} {
			for _, server := range []*mask.Server{own, other} {
				masked := record(server, "("+text+")")
				if strings.Trim(wire.MaskPattern.ReplaceAllString(masked, ""), `()"\=`) != "" {
					rt.Fatalf("%s is left of %s", masked, text)
				}
				if back, err := server.Unmask(t.Context(), masked); err != nil || back != "("+text+")" {
					rt.Fatalf("%s came back as %s, %v", text, back, err)
				}
			}
		}
	})
}

// anyJSON draws values that are thick with credentials' names and shapes, with more JSON inside their strings.
func anyJSON(depth int) *rapid.Generator[string] {
	words := rapid.SampledFrom([]string{
		"password", "pin", "token", "api_keys", "value", "text", "name", "--password", "Cookie", "data", "apiVersion", "kind", "Secret", "\n", "\t",
		":", "=", " ", `"`, `\`, "'", ",", "[", "Bearer ", "a://b:", "@", "curl -u a:", "mysql -p", "48151623", "n0t-a-word", "q7Xw2LmZ9vRt4KbN8sYp", "é",
	})
	text := rapid.Map(rapid.SliceOfN(words, 1, 5), func(parts []string) string { return wire.Quote(strings.Join(parts, "")) })
	scalar := rapid.OneOf(text, rapid.SampledFrom([]string{"48151623", "4821", "-48151623", "4821.5e3", "true", "null"}))
	if depth == 0 {
		return scalar
	}
	inner := anyJSON(depth - 1)
	member := rapid.Custom(func(t *rapid.T) string { return wire.Quote(words.Draw(t, "name")) + ":" + inner.Draw(t, "value") })
	object := rapid.Map(rapid.SliceOfN(member, 1, 4), func(members []string) string { return "{" + strings.Join(members, ", ") + "}" })
	return rapid.OneOf(scalar, object, rapid.Map(rapid.SliceOfN(inner, 0, 3), wire.Array), rapid.Map(object, wire.Quote))
}

// sameShape reports whether two values differ only in their scalars, also in the JSON that their strings still hold.
func sameShape(before, after gjson.Result) bool {
	if strings.HasPrefix(after.Str, "{") {
		return gjson.Valid(after.Str) && sameShape(gjson.Parse(before.Str), gjson.Parse(after.Str))
	}
	members := func(value gjson.Result) (all []gjson.Result) {
		for _, member := range value.ForEach {
			all = append(all, member)
		}
		return all
	}
	if before.Type != gjson.JSON || after.Type != gjson.JSON {
		return before.Type != gjson.JSON && after.Type != gjson.JSON
	}
	return slices.EqualFunc(members(before), members(after), sameShape)
}

func TestMaskedJSONKeepsItsShapeAndComesBack(t *testing.T) {
	kept := openStore(t)
	rapid.Check(t, func(rt *rapid.T) {
		text := "[" + anyJSON(4).Draw(rt, "json") + "]"
		server := process(kept, "").Server("s")
		masked := record(server, text)
		if !gjson.Valid(masked) || !sameShape(gjson.Parse(text), gjson.Parse(masked)) {
			rt.Fatalf("%s\nbecame\n%s", text, masked)
		}
		if back, err := server.Unmask(t.Context(), masked); err != nil || back != text {
			rt.Fatalf("%s\ncame back from\n%s\nas\n%s, %v", text, masked, back, err)
		}
	})
}

func TestAMaskIsTheSameInOneFolderAndConfirmsNoGuess(t *testing.T) {
	const pin, key = `{"pin":"4821"}`, `{"api_key":"q7Xw2LmZ9vRt4KbN8sYp"}`
	kept := openStore(t)
	maskOf := func(kept *store.Store, passphrase, text string) string {
		return record(process(kept, passphrase).Server("s"), text)
	}
	for _, text := range []string{pin, key} {
		first := maskOf(kept, "open sesame", text)
		if first == text || first != maskOf(kept, "open sesame", text) || first == maskOf(openStore(t), "open sesame", text) {
			t.Errorf("%s has the mask %s", text, first)
		}
	}
	if maskOf(kept, "open sesame", pin) == maskOf(kept, "open sesame", `{"pin":"4822"}`) {
		t.Error("two PINs have one mask")
	}
	if maskOf(kept, "", pin) == maskOf(kept, "open sesame", pin) {
		t.Error("the folder alone confirms a PIN")
	}
	if maskOf(kept, "", key) != maskOf(kept, "open sesame", key) {
		t.Error("a key's mask depends on the passphrase")
	}
}

func TestAMaskIsTakenOffOnlyForTheServerThatHadItsValue(t *testing.T) {
	keeper := process(openStore(t), "")
	own, other := keeper.Server("own"), keeper.Server("other")
	own.Configure(setting("KEY", "old-value"), nil)
	own.Configure(setting("KEY", "new-value"), nil)
	own.Withhold("refresh_token", "refresh-value")
	typed := record(own, `{"password":"typed-value"}`)
	if got := record(own, "old-value new-value refresh-value"); strings.Contains(got, "value") || !strings.HasSuffix(got, " [masked:KEY] [masked:refresh_token]") {
		t.Fatal(got)
	}
	if got, _ := own.Unmask(t.Context(), "[masked:KEY]"); got != "new-value" {
		t.Fatal(got)
	}
	for server, masks := range map[*mask.Server][]string{
		own:   {"[masked:refresh_token]", "[masked:OTHER]", "[masked:KEY~99]"},
		other: {"[masked:KEY]", typed, record(other, "refresh-value")},
	} {
		for _, masked := range masks {
			if got, err := server.Unmask(t.Context(), masked); !errors.Is(err, mask.ErrNotKept) {
				t.Errorf("%s came back as %s, %v", masked, got, err)
			}
		}
	}
}

func TestSettingsAreHuntedHoweverManyOtherSecretsPass(t *testing.T) {
	server := process(openStore(t), "").Server("s")
	server.Configure(setting("KEY", "the-setting"), nil)
	for i := range 20_000 {
		server.Loose().Learn(&wire.Frame{Body: fmt.Sprintf(`{"password":"value-%05d"}`, i)})
	}
	if got := server.Mask("the-setting value-00000 value-12000 value-19999"); got != "[masked:KEY] value-00000 [masked:password] [masked:password]" {
		t.Fatal(got)
	}
}
