package tap

import "os"

// The console gives Ctrl-C to the server itself; catching it lets us outlast the server.
var passedSignals = []os.Signal{os.Interrupt}

// ExitAs ends this process with the server's code.
func ExitAs(state *os.ProcessState) { os.Exit(state.ExitCode()) }
