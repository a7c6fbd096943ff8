package vault_test

import (
	"encoding/base64"
	"encoding/json"
	"flag"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"patchbay/backend/vault"
	"patchbay/backend/wire"
)

func init() { _ = flag.Set("rapid.seed", "1") }

func TestEverySpellingIsMaskedAndComesBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := "Zq" + rapid.StringOfN(rapid.RuneFrom([]rune("ab\"\\/<&+= é😀\n")), 6, 20, -1).Draw(t, "secret")
		var masker vault.Masker
		masker.Add("KEY", secret)
		htmlSafe, _ := json.Marshal(secret)
		for _, text := range []string{
			secret, wire.Quote(secret), string(htmlSafe), wire.Quote(string(htmlSafe)), url.QueryEscape(secret),
			base64.StdEncoding.EncodeToString([]byte(secret)),
		} {
			masked := masker.Mask("(" + text + ")")
			if strings.Trim(wire.MaskPattern.ReplaceAllString(masked, ""), `()"\=`) != "" {
				t.Fatalf("%s is left of %s", masked, text)
			}
			if back, err := masker.Unmask(masked); err != nil || back != "("+text+")" {
				t.Fatalf("%s came back as %s, %v", text, back, err)
			}
		}
	})
}

func TestMaskingMatchesLongValuesOnly(t *testing.T) {
	var masker vault.Masker
	masker.Add("TOKEN", "100")
	masker.Add("KEY", "old-value")
	masker.Add("KEY", "new-value")
	masker.Add("PEM", "first-line\nsecond-line")
	masked := masker.Mask(`TOKEN=100 old-value new-value second-line \u00e9`)
	if strings.Contains(masked, "value") || strings.Contains(masked, "line") || !strings.HasPrefix(masked, "TOKEN=100 ") {
		t.Fatal(masked)
	}
	if got, _ := masker.Unmask("[masked:KEY]"); got != "new-value" {
		t.Fatal(got)
	}
	if _, err := masker.Unmask("[masked:OTHER]"); err == nil {
		t.Fatal("an unknown mask was let through")
	}
}
