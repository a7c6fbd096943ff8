package config_test

import (
	"strings"
	"testing"

	"patchbay/backend/config"
)

func TestAnEnvironmentFileKeepsItsValues(t *testing.T) {
	for file, want := range map[string]string{
		`A=ab$CD9`: `ab$CD9`, `A="p${B}"`: `p${B}`, `A="C:\Users\me"`: `C:\Users\me`, `A=C:\new`: `C:\new`,
		`export A="one\ntwo" # note`: "one\ntwo", "# note\rA=1\r": "1",
		`A=   # leave empty`: "", "A=\t#": "", "A=\u00A0# note": "", `A=1 # a # b`: "1", `A=a#b`: "a#b", `A=#fff`: "#fff", `A= # it's "odd`: "",
		`A="a # b" # c`: "a # b", `A= 'a # b'`: "a # b", "A=\"one\nB= # two\"": "one\nB= # two",
	} {
		server, _, err := config.Server{EnvFile: ".env"}.Resolve(nil, func(string) (string, error) { return file, nil })
		if err != nil || len(server.Env) != 1 || server.Env[0].Value != want {
			t.Errorf("%q: got %q, %v", file, server.Env, err)
		}
	}
}

func TestABadLineOfAnEnvironmentFileIsNamedAndNotQuoted(t *testing.T) {
	for file, want := range map[string]string{
		"hush!\nA=1": "line 1 ", "A=1\r\n\r\n# note\r\nhush": "line 4 ", "A=\"one\ntwo\"\nhush\nB='2'": "line 3 ", "A=1\nB=\"hush\nC=3\n": "line 2 ",
	} {
		_, _, err := config.Server{EnvFile: ".env"}.Resolve(nil, func(string) (string, error) { return file, nil })
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%q: got %v", file, err)
		}
	}
}
