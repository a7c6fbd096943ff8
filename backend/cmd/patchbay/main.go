// Command patchbay is the command line: a static binary with no window.
package main

import (
	"os"

	"patchbay/backend/cli"
	"patchbay/backend/platform"
)

func main() {
	platform.CollectLessWhileSmall()
	os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
