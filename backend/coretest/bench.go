package coretest

import (
	"testing"

	"patchbay/backend/core"
	"patchbay/backend/servers"
)

// Bench is a core on a folder of its own, with helpers that fail the test.
type Bench struct {
	*core.Core
	T    *testing.T
	Home string
	used map[string]servers.Ref
}

// Open opens a core with the window's options on a new folder, and closes it when the test ends.
func Open(t *testing.T, options ...func(*core.Options)) *Bench {
	t.Helper()
	settings := core.ForWindow()
	settings.Home = t.TempDir()
	settings.Passphrase = func(bool) (string, error) { return "correct horse", nil }
	for _, change := range options {
		change(&settings)
	}
	if settings.PrintKey == "" {
		settings.PrintKey = settings.Home + ".key"
	}
	c := Must(core.Open(settings))(t)
	t.Cleanup(func() { _ = c.Close() })
	return &Bench{Core: c, T: t, Home: settings.Home, used: map[string]servers.Ref{}}
}

// At opens the core on a folder that may hold data already.
func At(home string) func(*core.Options) { return func(o *core.Options) { o.Home = home } }

// Headless has the policies of the command line in place of the window's.
func Headless(o *core.Options) { *o = core.Options{Home: o.Home, Passphrase: o.Passphrase} }

// NoPassphrase leaves nobody to ask for the passphrase.
func NoPassphrase(o *core.Options) { o.Passphrase = nil }

// Unlocked gives the passphrase as the environment does, so that the key is at hand without asking.
func Unlocked(t *testing.T) func(*core.Options) {
	t.Setenv("PATCHBAY_PASSPHRASE", "correct horse")
	return NoPassphrase
}

// Restart closes the core and opens another on the same folder.
func (b *Bench) Restart(options ...func(*core.Options)) *Bench {
	b.T.Helper()
	Check(b.T, b.Close())
	return Open(b.T, append(options, At(b.Home))...)
}
