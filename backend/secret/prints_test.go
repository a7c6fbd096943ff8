package secret_test

import (
	"bytes"
	"encoding/json"
	"net/url"
	"testing"

	"pgregory.net/rapid"

	"patchbay/backend/secret"
	"patchbay/backend/wire"
)

func TestFingerprintsFindASecretAndNothingNearIt(t *testing.T) {
	salt := []byte("salt")
	rapid.Check(t, func(t *rapid.T) {
		value := "Zq7-" + rapid.StringOfN(rapid.RuneFrom([]rune("ab\"\\/<&+= é😀")), 6, 80, -1).Draw(t, "secret") + "x"
		stored := secret.Fingerprints(value, salt)
		if bytes.Contains(stored, []byte(value[:4])) {
			t.Fatalf("%q shows %q", stored, value)
		}
		prints := secret.NewPrints(salt)
		prints.Add("KEY", stored)
		htmlSafe, _ := json.Marshal(value)
		quoted := wire.Quote(value)
		for _, spelled := range []string{quoted[1 : len(quoted)-1], string(htmlSafe[1 : len(htmlSafe)-1]), url.QueryEscape(value)} {
			found := prints.Hunt("it is " + spelled + ", not " + spelled[:len(spelled)-1] + "y")
			if len(found) != 1 || found[0].Value != spelled || found[0].Label != "KEY" {
				t.Fatalf("%s was found as %v", spelled, found)
			}
		}
	})
}
