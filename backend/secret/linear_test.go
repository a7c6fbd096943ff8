package secret_test

import (
	"strings"
	"testing"

	"patchbay/backend/secret"
)

const shortPEM = "-----BEGIN PRIVATE KEY-----\n" + key + "\n-----END PRIVATE KEY-----"

// A rule that read all the rest again at each repeat would take hours over these.
func TestALongRunOfOneClueIsReadOnce(t *testing.T) {
	for _, run := range []struct {
		unit           string
		times, secrets int
	}{
		{shortPEM + "\n", 300_000, 300_000},
		{" apiVersion:\n kind: Secret\n data:\n", 40_000, 39_999},
		{"apiVersion " + strings.Repeat("kind: Secret ", 1200), 200, 0},
		{"password,user\n", 100_000, 0},
		{"password,", 200_000, 0},
		{"a,b,password\nc,d\n", 50_000, 0},
		{"<tr><th>password</th>", 50_000, 0},
		{"password\n\n", 100_000, 0},
		{`[["password"],`, 100_000, 0},
		{`"columns":["password"],`, 50_000, 0},
		{"password = ? ", 50_000, 0},
		{`{"sql":"password = ?","args":["abc"]}`, 10_000, 10_000},
		{`"sql":"password = :a","args":{`, 20_000, 0},
		{`"sql":"password = ?","args":[`, 20_000, 0},
		{"recovery codes: ", 50_000, 0},
		{"echo a | ", 20_000, 0},
		{"login: a / ", 20_000, 0},
	} {
		if got := len(secret.Find(strings.Repeat(run.unit, run.times))); got != run.secrets {
			t.Errorf("%.40q has %d secrets, not %d", run.unit, got, run.secrets)
		}
	}
}

func TestWhatIsReadOnceHidesNoSecretAfterIt(t *testing.T) {
	cutShort := "-----BEGIN PRIVATE KEY-----\n" + key + key + key + "\n"
	object := "apiVersion: v1\nkind: Secret\ndata:\n  a: YQ==\n---\n"
	for text, want := range map[string]string{
		strings.Repeat("cookie:a=b ", 5000) + "cookie:sid=" + key:         "sid=" + key,
		strings.Repeat("curl -u ", 5000) + "ann:abc":                      "abc",
		"curl -u curl_bot:abc http://h/":                                  "abc",
		"mysql -h mysql --default-character-set=utf8mb4 --compress -pabc": "abc",
		"mysql -umysql --default-character-set=utf8mb4 --compress -pabc":  "abc",
		"Cookie: a=1; cookie=b=2; sid=abc\nCookie: c=3; sid=def":          "a=1; cookie=b=2; sid=abc | c=3; sid=def",
		cutShort + shortPEM: cutShort + " | " + shortPEM,
		object + object + "apiVersion: v1\nkind: Secret\nref:\n kind: Secret\ndata:\n b: c": "YQ== | YQ== | c",
	} {
		if got := valuesOf(secret.Find(text)); got != want {
			t.Errorf("%.80q\n got %.200q\nwant %q", text, got, want)
		}
	}
}
