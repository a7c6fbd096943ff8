//go:build !linux

package platform

// StartWriteback does nothing: only Linux takes that hint.
func StartWriteback(string) {}
