//go:build realmodel

// Package realmodel_test runs the built command line against a real model, which llama.cpp serves on loopback.
package realmodel_test

import (
	"cmp"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// patience is for loading a large model from a slow disk.
const patience = 5 * time.Minute

func TestARealModel(t *testing.T) {
	url, stop := serve(t)
	testscript.Run(t, testscript.Params{
		Files:               []string{"journey.txtar"},
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			built, err := filepath.Abs("../../build/bin")
			env.Setenv("PATH", built+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("PATCHBAY_HOME", filepath.Join(env.WorkDir, "data"))
			env.Setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:")
			env.Setenv("URL", url)
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"stop-model": func(*testscript.TestScript, bool, []string) { stop() },
		},
	})
}

// serve starts llama-server on the file in GGUF, and returns once the model is loaded.
func serve(t *testing.T) (url string, stop func()) {
	t.Helper()
	port := freePort(t)
	args := []string{"--model", os.Getenv("GGUF"), "--host", "127.0.0.1", "--port", port, "--jinja", "--temp", "0", "--ctx-size", "8192", "--parallel", "1"}
	if template := os.Getenv("CHAT_TEMPLATE"); template != "" {
		args = append(args, "--chat-template-file", template)
	}
	log, err := os.Create(filepath.Join(t.TempDir(), "llama.log"))
	if err != nil {
		t.Fatal(err)
	}
	server := exec.Command("llama-server", args...)
	server.Stdout, server.Stderr = log, log
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = server.Wait() // it is killed, or its log says why it ended
		_ = log.Close()
	}()
	stop = func() {
		_ = server.Process.Kill() // it may have ended
		<-ended
	}
	t.Cleanup(stop)

	base := "http://127.0.0.1:" + port
	for late := time.After(patience); !isHealthy(base); {
		select {
		case <-time.After(100 * time.Millisecond):
			continue
		case <-ended:
		case <-late:
		}
		said, err := os.ReadFile(log.Name())
		t.Fatalf("llama-server did not come up:\n%s", cmp.Or[any](err, string(said)))
	}
	return base + "/v1", stop
}

func isHealthy(base string) bool {
	response, err := http.Get(base + "/health")
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}

func freePort(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}
