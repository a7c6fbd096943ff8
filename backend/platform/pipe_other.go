//go:build !linux

package platform

import "os"

// Unread is false: only Linux tells the writer of a pipe what is left in it.
func Unread(*os.File) bool { return false }
