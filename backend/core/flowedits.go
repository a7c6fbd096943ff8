package core

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"patchbay/backend/flow"
	"patchbay/backend/mask"
	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

const mostUndos = 200

// FlowEdit is one change to a flow. Op says which of the other fields count.
type FlowEdit struct {
	// add: Request, and CallID for its answers if that call made the same request.
	// addCall: CallID, with its answers. remove: Step. move: Step,
	// To (the step to precede; none for last). set: Step, Key, Value (JSON; none
	// removes the key). expect, capture: Step, Expression, and CallID if the
	// expression was picked from that call's result. wire: Step, Expression,
	// To, Key (the argument). unwire: Step, Key, Value (the variable's name).
	// place: Step, X, Y. tidy: nothing.
	Op         string       `json:"op" ts_type:"'add' | 'addCall' | 'remove' | 'move' | 'set' | 'expect' | 'capture' | 'wire' | 'unwire' | 'place' | 'tidy'"`
	Step       string       `json:"step,omitempty"` // none for the step that the edit before added
	To         string       `json:"to,omitempty"`
	Key        string       `json:"key,omitempty"`
	Value      string       `json:"value,omitempty"`
	Expression string       `json:"expression,omitempty"`
	X          float64      `json:"x,omitempty"`
	Y          float64      `json:"y,omitempty"`
	Request    *CallRequest `json:"request,omitempty"`
	CallID     int64        `json:"callId,omitempty"`
}

// flowState is what an edit changes, and so what an undo brings back.
type flowState struct {
	text    string
	secrets map[string]typedSecret
}

// flowEdits is a file's states, as far as this process has made them.
type flowEdits struct {
	states []flowState
	at     int
}

// NewFlow makes a flow in the folder of flows, and returns its path.
func (c *Core) NewFlow(name string, edits []FlowEdit) (string, error) {
	folder, err := c.FlowFolder()
	name = strings.TrimSuffix(strings.TrimSpace(name), flow.Suffix)
	if err != nil || folder == "" || !filepath.IsLocal(name) || strings.ContainsAny(name, `<>:"|?*`) {
		return "", cmp.Or(err, invalid("choose a folder for flows, and a plain name within it"))
	}
	parts := strings.Split(filepath.Clean(name+flow.Suffix), string(filepath.Separator))
	if slices.ContainsFunc(parts[:len(parts)-1], flow.IsPassedOver) {
		return "", invalid("flows in hidden folders and node_modules are not listed or run: choose another name")
	}
	path := filepath.Join(folder, name+flow.Suffix)
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return "", cmp.Or(err, invalid("there is already a flow called %s", name))
	}
	state, _, err := c.edited(&FlowFile{Path: path, Text: flow.Blank, Flow: &flow.Flow{}}, edits)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o755)
	}
	if err == nil {
		c.flows.mu.Lock()
		defer c.flows.mu.Unlock()
		err = c.saveFlow(path, "", state)
	}
	return path, err
}

// saveFlow takes a file from its text to a state, or changes nothing. The caller holds flows.mu.
func (c *Core) saveFlow(path, text string, state flowState) error {
	if state.text != text {
		if err := flow.Save(path, text, state.text); err != nil {
			return invalid("%w", err)
		}
	}
	c.flows.secrets[absolute(path)] = state.secrets
	c.events.publish(FlowsChanged, 0)
	return nil
}

// EditFlow makes edits to a file as it was loaded, all or none, as one step to
// undo. It returns the id of the last step that they add.
func (c *Core) EditFlow(file *FlowFile, edits []FlowEdit) (added string, err error) {
	before := flowState{file.Text, c.typedSecrets(file.Path)}
	after, added, err := c.edited(file, edits)
	if err != nil || after.text == before.text && maps.EqualFunc(after.secrets, before.secrets, typedSecret.equal) {
		return added, err
	}
	c.flows.mu.Lock()
	defer c.flows.mu.Unlock()
	if err := c.saveFlow(file.Path, file.Text, after); err != nil {
		return "", err
	}
	past := []flowState{before}
	if known := c.flows.edits[absolute(file.Path)]; known != nil && known.states[known.at].text == file.Text {
		past = known.states[max(0, known.at-mostUndos) : known.at+1]
	}
	c.flows.edits[absolute(file.Path)] = &flowEdits{states: append(past, after), at: len(past)}
	return added, nil
}

// CanUndoFlow reports whether UndoFlow has anywhere to go, by -1 or by 1.
func (c *Core) CanUndoFlow(file *FlowFile, by int) bool {
	c.flows.mu.Lock()
	defer c.flows.mu.Unlock()
	known := c.flows.edits[absolute(file.Path)]
	return known != nil && known.states[known.at].text == file.Text && known.at+by >= 0 && known.at+by < len(known.states)
}

// UndoFlow undoes an edit by -1, or redoes one by 1. It never goes past a
// change that was made elsewhere.
func (c *Core) UndoFlow(file *FlowFile, by int) error {
	if !c.CanUndoFlow(file, by) {
		return invalid("there is nothing to undo or redo")
	}
	c.flows.mu.Lock()
	defer c.flows.mu.Unlock()
	known := c.flows.edits[absolute(file.Path)]
	next := min(max(known.at+by, 0), len(known.states)-1)
	if err := c.saveFlow(file.Path, file.Text, known.states[next]); err != nil {
		return err
	}
	known.at = next
	return nil
}

// undoRestores reports whether UndoFlow can reach a text that has this part.
func (c *Core) undoRestores(file *FlowFile, part string) bool {
	c.flows.mu.Lock()
	defer c.flows.mu.Unlock()
	known := c.flows.edits[absolute(file.Path)]
	return known != nil && slices.ContainsFunc(known.states[:known.at], func(state flowState) bool { return strings.Contains(state.text, part) })
}

// flowEditor is a flow.Editor that keeps secrets out of the file.
type flowEditor struct {
	*flow.Editor
	core     *Core
	file     *FlowFile
	peers    map[string]string // the file's, and those of the servers that the edits define
	secrets  map[string]string // the values of the variables that stand for them
	recalled func() *mask.Recalled
}

func (c *Core) editorOf(file *FlowFile) (flowEditor, error) {
	editor, err := flow.Edit(file.Text)
	if err != nil {
		return flowEditor{}, invalid("mend the file first: %w", err)
	}
	// A step that Undo brings back must not be given another step's secret.
	for variable := range c.typedSecrets(file.Path) {
		if c.undoRestores(file, flow.Reference(variable)) {
			editor.Reserve(variable)
		}
	}
	peers := map[string]string{}
	maps.Copy(peers, file.Peers)
	return flowEditor{editor, c, file, peers, map[string]string{}, sync.OnceValue(c.recallAtHand)}, nil
}

func (c *Core) edited(file *FlowFile, edits []FlowEdit) (state flowState, added string, err error) {
	e, err := c.editorOf(file)
	if err != nil {
		return flowState{}, "", err
	}
	for i := 0; i < len(edits) && err == nil; i++ {
		switch edit, step := edits[i], cmp.Or(edits[i].Step, added); edit.Op {
		case "add":
			added, err = e.addRequest(*cmp.Or(edit.Request, &CallRequest{}), edit.CallID)
		case "addCall":
			added, err = e.addCall(edit.CallID)
		case "remove":
			e.Remove(step)
		case "move":
			e.Move(step, edit.To)
		case "set":
			e.setHidden(step, edit.Key, edit.Value)
		case "expect":
			err = cmp.Or(e.checkOutcome(step, edit.CallID), e.expect(step, edit.Expression))
		case "capture":
			err = e.checkOutcome(step, edit.CallID)
			e.Capture(step, edit.Expression)
		case "wire":
			e.Wire(step, edit.Expression, edit.To, edit.Key)
		case "unwire":
			e.Unwire(step, edit.Key, edit.Value)
		case "place":
			e.Place(step, edit.X, edit.Y)
		case "tidy":
			e.ForgetLayout()
		default:
			err = errors.New("unknown edit " + edit.Op)
		}
	}
	if err == nil {
		e.dropUnusedSecrets()
		state.text, err = e.Text()
	}
	if err == nil {
		state.secrets, err = c.secretsAfter(file.Path, state.text, e.secrets)
	}
	if err != nil {
		return flowState{}, "", invalid("%w", err)
	}
	return state, added, nil
}

// dropUnusedSecrets removes the variables that edits have made for secrets and no longer need.
func (e flowEditor) dropUnusedSecrets() {
	made := e.core.typedSecrets(e.file.Path)
	for _, variable := range e.UnusedSecrets() {
		if made[variable].value != "" {
			e.Undeclare(variable)
		}
	}
}

func (e flowEditor) expect(step, expression string) error {
	_, masker := e.maskerFor(step, "")
	if masker.Holds(expression) || wire.MaskPattern.MatchString(expression) {
		return errors.New("that value is a secret, and secrets are not written to flows")
	}
	e.Expect(step, expression)
	return nil
}

// maskerFor returns the server of a step, and a masker for JSON that is entered for it.
func (e flowEditor) maskerFor(step, entered string) (*peer, *mask.Masker) {
	server, name := e.Subject(step)
	p := e.core.peer(cmp.Or(e.peers[server], server))
	return p, p.draftMasker(registry.Tool, name, entered).With(e.recalled())
}
