package config_test

import (
	"testing"

	"patchbay/backend/config"
)

func TestAnEnvironmentFileKeepsItsValues(t *testing.T) {
	for file, want := range map[string]string{
		`A=ab$CD9`: `ab$CD9`, `A="p${B}"`: `p${B}`, `A="C:\Users\me"`: `C:\Users\me`, `A=C:\new`: `C:\new`,
		`export A="one\ntwo" # note`: "one\ntwo", "# note\rA=1\r": "1",
	} {
		server, _, err := config.Server{EnvFile: ".env"}.Resolve(nil, func(string) (string, error) { return file, nil })
		if err != nil || len(server.Env) != 1 || server.Env[0].Value != want {
			t.Errorf("%q: got %q, %v", file, server.Env, err)
		}
	}
}
