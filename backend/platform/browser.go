package platform

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
)

// OpenURL shows a web address in the user's browser, with no shell between.
func OpenURL(address string) error {
	parsed, err := WebURL(address)
	if err != nil {
		return err
	}
	opener := []string{"xdg-open"}
	switch browser := os.Getenv("BROWSER"); {
	case browser != "":
		opener = []string{browser}
	case runtime.GOOS == "darwin":
		opener = []string{"open"}
	case runtime.GOOS == "windows":
		opener = []string{"rundll32", "url.dll,FileProtocolHandler"}
	}
	cmd := exec.Command(opener[0], append(opener[1:], parsed.String())...)
	Detach(cmd)
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("cannot open a browser: %w", err)
	}
	go func() { _ = cmd.Wait() }()
	return nil
}
