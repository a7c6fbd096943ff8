package fuzzrun

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"patchbay/backend/check"
	"patchbay/backend/flow"
	"patchbay/backend/flowfile"
	"patchbay/backend/fuzz"
	"patchbay/backend/project"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/textfile"
	"patchbay/backend/wire"
)

// ErrUnproven refuses a flow that could pass while its bug is there.
var ErrUnproven = errors.New("was not saved: it has shown only after other calls had written, so its flow could pass with the bug there")

// flowOf returns a flow that fails while a bug is there. definition is the server's, if the flow is to have it as its own.
func flowOf(finding fuzz.Finding, server, definition string) (string, error) {
	own := ""
	if definition != "" {
		own = wire.Object(server, definition)
	}
	// A greeting on stdout would fail every flow, and has one of its own. .faults still sees what a call prints.
	ignored := wire.Array([]string{wire.Quote(string(wire.StdoutNoise))})
	if finding.Kind == check.AboutServer {
		ignored = ""
	}
	text, err := flow.Rewrite("version: 1\n", wire.Object("version", "1", "ignore", ignored, "steps", wire.Array(finding.Steps(server)), "servers", own))
	return fmt.Sprintf("# Fails while the server has a bug that 'patchbay fuzz' has found: %s.\n%s", finding.Rule, text), err
}

// Save writes a finding as a flow in a folder, and returns its path. It overwrites nothing, and writes no flow twice.
func (f *Fuzzer) Save(ref servers.Ref, finding fuzz.Finding, folder string) (string, error) {
	if finding.Proof.IsUnproven {
		return "", reject.Invalid("the %s of %s %w", finding.Rule, finding.Subject, ErrUnproven)
	}
	stem := filepath.Join(folder, strings.Trim(project.FileStem(wire.Clip(finding.Subject, 60)), "_")+"-"+finding.Rule)
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return "", err
	}
	name, definition, err := flowfile.NameIn(f.servers, ref, stem+flow.Suffix)
	if err != nil {
		return "", err
	}
	text, err := flowOf(finding, name, definition)
	if err != nil {
		return "", err
	}
	if finding.Subject != finding.Proof.Subject { // the arguments are made up, or were no secrets where they were found
		return "", reject.Invalid("the name %s has a secret, which is not written to a flow", finding.Subject)
	}
	for path, count := stem+flow.Suffix, 2; ; path, count = stem+"-"+strconv.Itoa(count)+flow.Suffix, count+1 {
		if _, err := os.Lstat(path); err != nil {
			return path, flow.Save(path, "", text)
		}
		if earlier, _ := textfile.Read(path); earlier == text {
			return path, nil
		}
	}
}
