package platform

import "os"

// WriteNow writes nothing: any write to a pipe may wait here.
func WriteNow(*os.File, []byte) (written int) { return 0 }
