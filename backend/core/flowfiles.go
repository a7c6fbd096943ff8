package core

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"sync"

	"github.com/tidwall/gjson"

	"patchbay/backend/config"
	"patchbay/backend/flow"
	"patchbay/backend/hosts"
	"patchbay/backend/registry"
	"patchbay/backend/textfile"
	"patchbay/backend/wire"
)

// FlowFile is a flow as it is on disk, with its servers made known.
type FlowFile struct {
	Path     string
	Text     string
	Flow     *flow.Flow    // nil when the text cannot be read as one
	Problems flow.Problems // why it cannot be run
	// Peers gives, for each server that a step names, the name that the rest of
	// the core and the history know it by.
	Peers map[string]string
	Own   []config.Server // those that the file defines, by those names
}

// flows is what this process holds for flow files, by their absolute paths.
type flows struct {
	mu      sync.Mutex
	owners  map[string]string // the file that each peer's name belongs to
	secrets map[string]map[string]typedSecret
	runs    map[string]*flowRun
	edits   map[string]*flowEdits
	watcher *folderWatcher

	trackers map[string]*flow.Tracker
}

var localTools = sync.OnceValue(func() *registry.List { return registry.Parse(registry.Tool, gjson.Parse(flow.LocalTools).Array()) })

// isLocal reports whether a name stands for the local tools, which any server
// of that name hides.
func (c *Core) isLocal(name string) bool {
	if name != flow.LocalServer {
		return false
	}
	_, err := c.saved(name)
	return err != nil && !c.inConfig(name)
}

// inConfig reports whether the file of UseConfig has a server of that name.
func (c *Core) inConfig(name string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.ContainsFunc(c.fromFile, func(entry Candidate) bool { return entry.Server.Name == name })
}

// LoadFlow reads a flow and checks it. given names the variables that a run
// will supply. It starts nothing.
func (c *Core) LoadFlow(path string, given []string) (*FlowFile, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, invalid("%w", err)
	}
	file := &FlowFile{Path: path, Text: text, Peers: map[string]string{}}
	if file.Flow, err = flow.Parse(text, given); err != nil {
		file.Problems, _ = errors.AsType[flow.Problems](err)
		return file, nil
	}
	c.adoptServers(file)
	for _, step := range file.Flow.Steps {
		if file.Peers[step.Server] != "" {
			continue
		}
		if file.Peers[step.Server], err = c.peerFor(step.Server); err != nil {
			file.Problems = append(file.Problems, flow.Problem{Line: step.Line, Message: err.Error()})
		}
	}
	return file, nil
}

// peerFor finds a server that a flow uses and does not define.
func (c *Core) peerFor(name string) (string, error) {
	c.mu.Lock()
	fromFile := c.fromFile
	c.mu.Unlock()
	if name == "" && len(fromFile) == 1 {
		name = fromFile[0].Server.Name
	}
	switch _, err := c.saved(name); {
	case name == "":
		return "", errors.New("the step names no server, and the file has none")
	case c.inConfig(name) || err != nil && name == demoName:
		return c.Use(name, config.Server{})
	case err != nil && !c.isLocal(name):
		return "", fmt.Errorf("the server %q is neither in this file nor saved", name)
	}
	return name, nil
}

// adoptServers gives each of the file's own servers a peer. One whose
// definition has changed is disconnected.
func (c *Core) adoptServers(file *FlowFile) {
	if file.Flow.Servers == "" {
		return
	}
	path := absolute(file.Path)
	entries, err := hosts.Read(wire.Object("mcpServers", file.Flow.Servers), path)
	if err != nil {
		entries = []hosts.Entry{{Skipped: err.Error()}}
	}
	for _, entry := range entries {
		server, name := entry.Server, entry.Server.Name
		server.Name, server.Folder = c.peerName(name, path), filepath.Dir(path)
		if file.Peers[name] = server.Name; entry.Skipped != "" {
			file.Problems = append(file.Problems, flow.Problem{Line: file.Flow.ServersLine, Message: name + ": " + entry.Skipped})
			continue
		}
		file.Own = append(file.Own, server)
		p := c.peer(server.Name)
		p.mu.Lock()
		changed := p.unsaved != nil && !reflect.DeepEqual(*p.unsaved, server)
		p.unsaved = &server
		p.mu.Unlock()
		if changed {
			c.Disconnect(server.Name)
		}
	}
}

// peerName keeps a file's server apart from a saved one, and from another file's.
func (c *Core) peerName(server, path string) string {
	c.flows.mu.Lock()
	defer c.flows.mu.Unlock()
	name := server + " (" + filepath.Base(path) + ")"
	if c.flows.owners[name] = cmp.Or(c.flows.owners[name], path); c.flows.owners[name] != path {
		return server + " (" + path + ")"
	}
	return name
}

func absolute(path string) string {
	whole, _ := filepath.Abs(path) // which fails only where there is no working folder
	return cmp.Or(whole, path)
}

// approvalKey changes with anything in a definition.
func approvalKey(server config.Server) string {
	encoded, _ := json.Marshal(server.Clone()) // plain fields
	return fmt.Sprintf("approved/%x", sha256.Sum256(encoded))
}

// Approved reports whether the user has agreed to run one of a flow's own
// servers as it is now defined.
func (c *Core) Approved(server config.Server) bool {
	approved, _ := c.store.Setting(approvalKey(server))
	return approved != "" || isDemo(server) && len(server.Env) == 0 && server.EnvFile == ""
}

// ApproveFlow lets the window run the servers of a flow, as the user has seen it.
func (c *Core) ApproveFlow(file *FlowFile) (err error) {
	for _, server := range file.Own {
		err = errors.Join(err, c.store.SaveSetting(approvalKey(server), "yes"))
	}
	c.events.publish(FlowsChanged, 0)
	return err
}
