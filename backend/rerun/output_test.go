package rerun_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/servers"
)

func TestAPageThatAToolWritesRestartsNothing(t *testing.T) {
	t.Parallel()
	p := project{Open(t), folderWith(t)}
	Check(t, os.WriteFile(filepath.Join(p.dir, "server.mjs"), []byte(`
import { writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method } = JSON.parse(line);
  if (method === "tools/call") writeFileSync("report.html", String(Math.random()));
  const result = {
    initialize: { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo: { name: "s", version: "1" } },
    "tools/list": { tools: [{ name: "report", inputSchema: { type: "object" } }] },
    "tools/call": { content: [{ type: "text", text: "written" }] },
  }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...(result ? { result } : { error: { code: -32601, message: "no" } }) }));
});`), 0o600))
	saved := filepath.Join(p.dir, "saved.js")
	Check(t, os.WriteFile(saved, nil, 0o600))
	p.Add(config.Server{Name: "s", Transport: config.Stdio, Command: "node", Args: []string{"server.mjs"}, Cwd: p.dir})
	Check(t, p.Watch.Set(t.Context(), servers.SavedAs("s"), config.Watch{On: true}))
	Check(t, p.Pool.Connect(t.Context(), servers.SavedAs("s")))
	Equal(t, p.Text("s", "report", ""), "written")
	Eventually(t, "the report is named as output", func() bool { return len(p.state().Output) == 1 })
	end := p.Watch.CallingTool()
	Check(t, os.WriteFile(filepath.Join(p.dir, "new.js"), nil, 0o600))
	Eventually(t, "both files are named", func() bool { return len(p.state().Output) == 2 })
	end()
	Check(t, os.WriteFile(saved, []byte("// edited"), 0o600))
	Eventually(t, "the save has restarted it", func() bool { return p.state().Restarts > 0 })
	Equal(t, slices.Equal(p.state().Changed, []string{saved}), true)
}
