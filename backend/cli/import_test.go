//go:build unix

package cli_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"testing"
)

func TestADryRunListsEachHostsServersAsWritten(t *testing.T) {
	t.Parallel()
	const samples = "../hosts/testdata"
	data, err := os.ReadFile(filepath.Join(samples, "expected.json"))
	if err != nil {
		t.Fatal(err)
	}
	var expected map[string][]map[string]any
	if err := json.Unmarshal(data, &expected); err != nil {
		t.Fatal(err)
	}
	if files, _ := os.ReadDir(samples); len(files) != len(expected)+1 {
		t.Errorf("there are %d samples, and %d are expected", len(files)-1, len(expected))
	}
	home := t.TempDir()
	for name, want := range expected {
		command := exec.CommandContext(t.Context(), "patchbay", "import", "--dry-run", "--json", filepath.Join(samples, name))
		command.Env = []string{"HOME=" + home, "PATCHBAY_HOME=" + home, "DBUS_SESSION_BUS_ADDRESS=disabled:", "GORACE=atexit_sleep_ms=0"}
		printed, err := command.Output()
		var got []map[string]any
		if err != nil || json.Unmarshal(printed, &got) != nil {
			t.Fatalf("%s: %v: %s", name, err, printed)
		}
		for _, server := range got {
			for key, value := range server {
				if key == "envFile" || key == "protocol" || key == "roots" || key == "tls" || key == "oauth" || key != "name" && reflect.ValueOf(value).Len() == 0 {
					delete(server, key)
				}
			}
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %v\nwant %v", name, got, want)
		}
	}
}
