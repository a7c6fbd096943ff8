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
