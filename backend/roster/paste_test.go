package roster

import "testing"

func TestProseIsToldFromCommands(t *testing.T) {
	for text, want := range map[string]bool{
		"Add this server to your config.": true,
		"First, install the package":      true,
		"uv run python server":            false,
		"Rscript server.R --port one":     false,
		"TOKEN=x node server with flags":  false,
		"Rscript serve the tools.R":       false,
	} {
		if got := prose().MatchString(text); got != want {
			t.Errorf("%q is prose: %v", text, got)
		}
	}
}
