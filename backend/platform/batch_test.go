package platform_test

import (
	"testing"

	"patchbay/backend/platform"
)

func TestBatchLine(t *testing.T) {
	t.Parallel()
	for arg, want := range map[string]string{
		`-y`:                `-y`,
		``:                  `""`,
		`http://a/?b=1&c=2`: `"http://a/?b=1&c=2"`,
		`C:\my notes\`:      `"C:\my notes\\"`,
		`a\" & calc`:        `"a\\"" & calc"`,
		`%PATH%`:            `"%%cd:~,%PATH%%cd:~,%"`,
	} {
		got, err := platform.BatchLine(`C:\Program Files\npx.cmd`, []string{arg})
		if want = `cmd.exe /d /e:on /v:off /s /c ""C:\Program Files\npx.cmd" ` + want + `"`; err != nil || got != want {
			t.Errorf("%s: got %s, %v; want %s", arg, got, err, want)
		}
	}
	if line, err := platform.BatchLine("a.cmd", []string{"one\ntwo"}); err == nil {
		t.Errorf("a line break gave %q", line)
	}
}

func TestIsBatchFile(t *testing.T) {
	t.Parallel()
	for path, want := range map[string]bool{`C:\node\npx.cmd`: true, `RUN.BAT`: true, `C:\a.cmd\node.exe`: false, `cmd`: false, ``: false} {
		if platform.IsBatchFile(path) != want {
			t.Errorf("%q: want %v", path, want)
		}
	}
}
