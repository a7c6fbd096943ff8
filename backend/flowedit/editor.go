package flowedit

import (
	"cmp"
	"errors"
	"maps"
	"sync"

	"patchbay/backend/flow"
	"patchbay/backend/flowfile"
	"patchbay/backend/mask"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
)

// Edit is one change to a flow. Op says which of the other fields count.
type Edit struct {
	// add: Request, and CallID for its answers if that call made the same request.
	// addCall: CallID, with its answers. remove: Step. move: Step,
	// To (the step to precede; none for last). set: Step, Key, Value (JSON; none
	// removes the key). expect, capture: Step, Expression, and CallID if the
	// expression was picked from that call's result. wire: Step, Expression,
	// To, Key (the argument). unwire: Step, Key, Value (the variable's name).
	// place: Step, X, Y. tidy: nothing.
	Op         string        `json:"op" ts_type:"'add' | 'addCall' | 'remove' | 'move' | 'set' | 'expect' | 'capture' | 'wire' | 'unwire' | 'place' | 'tidy'"`
	Step       string        `json:"step,omitempty"` // none for the step that the edit before added
	To         string        `json:"to,omitempty"`
	Key        string        `json:"key,omitempty"`
	Value      string        `json:"value,omitempty"`
	Expression string        `json:"expression,omitempty"`
	X          float64       `json:"x,omitempty"`
	Y          float64       `json:"y,omitempty"`
	Request    *pool.Request `json:"request,omitempty"`
	CallID     int64         `json:"callId,omitempty"`
}

// editor is a flow.Editor that keeps secrets out of the file.
type editor struct {
	*flow.Editor
	desk     *Desk
	file     *flowfile.File
	refs     map[string]servers.Ref // the file's, and those of the servers that the edits define
	secrets  map[string]string      // the values of the variables that stand for them
	recalled func() *mask.Recalled
}

func (d *Desk) editorOf(file *flowfile.File) (editor, error) {
	text, err := flow.Edit(file.Text)
	if err != nil {
		return editor{}, reject.Invalid("mend the file first: %w", err)
	}
	// A step that Undo brings back must not be given another step's secret.
	for variable := range d.files.Typed(file.Path) {
		if d.undoRestores(file, flow.Reference(variable)) {
			text.Reserve(variable)
		}
	}
	refs := map[string]servers.Ref{}
	maps.Copy(refs, file.Servers)
	return editor{text, d, file, refs, map[string]string{}, sync.OnceValue(d.servers.RecallAtHand)}, nil
}

func (d *Desk) edited(file *flowfile.File, edits []Edit) (after state, added string, err error) {
	e, err := d.editorOf(file)
	if err != nil {
		return state{}, "", err
	}
	for i := 0; i < len(edits) && err == nil; i++ {
		edit := edits[i]
		step := cmp.Or(edit.Step, added)
		switch edit.Op {
		case "add":
			added, err = e.addRequest(*cmp.Or(edit.Request, &pool.Request{}), edit.CallID)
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
		after.text, err = e.Text()
	}
	if err == nil {
		after.secrets, err = d.secretsAfter(file.Path, after.text, e.secrets)
	}
	if err != nil {
		return state{}, "", reject.Invalid("%w", err)
	}
	return after, added, nil
}

// dropUnusedSecrets removes the variables that edits have made for secrets and no longer need.
func (e editor) dropUnusedSecrets() {
	made := e.desk.files.Typed(e.file.Path)
	for _, variable := range e.UnusedSecrets() {
		if made[variable].Value != "" {
			e.Undeclare(variable)
		}
	}
}

func (e editor) expect(step, expression string) error {
	_, masker := e.maskerFor(step, "")
	if masker.Holds(expression) || wire.MaskPattern.MatchString(expression) {
		return errors.New("that value is a secret, and secrets are not written to flows")
	}
	e.Expect(step, expression)
	return nil
}

// maskerFor returns the masks of a step's server, and a masker for JSON that is entered for it.
func (e editor) maskerFor(step, entered string) (pool.Masks, *mask.Masker) {
	server, name := e.Subject(step)
	ref, known := e.refs[server]
	if !known {
		ref = e.desk.servers.Named(server)
	}
	masks := e.desk.pool.Masks(ref)
	return masks, masks.ForDraft(registry.Tool, name, entered).With(e.recalled())
}

// secretsAfter returns a file's secrets with the values that an edit has left out of its text.
func (d *Desk) secretsAfter(path, text string, values map[string]string) (map[string]flowfile.TypedSecret, error) {
	secrets := map[string]flowfile.TypedSecret{}
	maps.Copy(secrets, d.files.Typed(path))
	if len(values) == 0 {
		return secrets, nil
	}
	edited, err := flow.Parse(text, nil)
	if err != nil {
		return nil, err
	}
	for variable, value := range values {
		secrets[variable] = flowfile.TypedSecret{Value: value, Recipients: edited.Recipients(variable)}
	}
	return secrets, nil
}
