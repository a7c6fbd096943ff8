//go:build !linux

package vault

// wouldPrompt is false, since only the Secret Service can be asked.
func wouldPrompt() bool { return false }
