package rerun_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	. "patchbay/backend/coretest"
)

func TestPythonSavesWithinOneSecondRunTheNewCode(t *testing.T) {
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("there is no python3")
	}
	t.Parallel()
	p := watchedProject(t, "")
	second := time.Now().Truncate(time.Second)
	save := func(version string) {
		draft := filepath.Join(p.dir, "draft")
		Check(t, os.WriteFile(draft, []byte("print("+version+")"), 0o600))
		Check(t, os.Chtimes(draft, second, second))
		Check(t, os.Rename(draft, filepath.Join(p.dir, "tools.py")))
	}
	save("1")
	p.save("python3 -c 'import tools' >version")
	p.runs("1")
	save("2")
	p.runs("2")
}
