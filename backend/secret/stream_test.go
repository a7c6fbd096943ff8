package secret_test

import (
	"fmt"
	"strings"
	"testing"

	"patchbay/backend/secret"
)

// checkStream logs each line in a layout, in which # is a digit that changes, and compares it with what is wanted.
func checkStream(t *testing.T, layout string, lines [][2]string) {
	t.Helper()
	var stream secret.Stream
	for i, line := range lines {
		layout := strings.ReplaceAll(layout, "#", fmt.Sprint(i%10))
		if got, want := stream.Line(fmt.Sprintf(layout, line[0])), fmt.Sprintf(layout, line[1]); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAKeysLastLineIsHiddenBeforeALoggersFields(t *testing.T) {
	const begin, end, mask = "-----BEGIN EC PRIVATE KEY-----", "-----END EC PRIVATE KEY-----", "[masked:private_key]"
	body := strings.Repeat("Ab3/", 16)
	for _, layout := range []string{`{"msg":"%s","time":170000000#}`, `msg="%s" app=shop`, `12:0# %s app=shop`, `{"msg":"%s\n","n":#}`} {
		for _, last := range []string{"hqvVcTzWSVD8zMmJLypRoE38Cq8tu6AUzg==", "Uzg=", "hqvV"} {
			checkStream(t, layout, [][2]string{{begin, begin}, {body, mask}, {last, mask}, {end, end}, {"done", "done"}})
		}
	}
	checkStream(t, `msg="%s" app=shop`, [][2]string{{begin, begin}, {body, mask}, {"cut short", "cut short"}})
}

func TestAValueBelowItsNameIsHiddenAfterALoggersPrefix(t *testing.T) {
	same := func(line string) [2]string { return [2]string{line, line} }
	for _, layout := range []string{"%s", "12:00 INFO %s", "2026-01-02T12:00:0#.12#Z [shop]\t%s", "web_1  | %s"} {
		checkStream(t, layout, [][2]string{
			same("{"), same(`  "name": "DB_PASSWORD",`), {`  "value": "Pref7Pass9x"`, `  "value": "[masked:DB_PASSWORD]"`}, same("}"),
			same("{"), same(`  "name": "REGION",`), same(`  "value": "eu-west-1"`), same("}"),
		})
		checkStream(t, layout, [][2]string{
			same("env:"), same("  - name: DB_PASSWORD"), {"    value: Yaml7Pass9x", "    value: [masked:DB_PASSWORD]"},
			same("  - name: REGION"), same("    value: eu-west-1"),
		})
		checkStream(t, layout, [][2]string{
			same("{"), same(`  "api_keys": [`),
			{`    "Ab3dE6gH9jK2mN5p",`, `    "[masked:api_keys]",`}, {`    "Zb3dE6gH9jK2mN5q"`, `    "[masked:api_keys]"`},
		})
		checkStream(t, layout, [][2]string{
			same("Enter password:"), same("Server listening on port 3000"), same("Missing token:"), same("retrying in 5s"),
			same("DB_PASSWORD="), same("LOG_LEVEL=debug"),
		})
	}
}
