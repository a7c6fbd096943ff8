package flowedit

import (
	"cmp"
	"errors"
	"maps"
	"strings"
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

// Op is a kind of edit.
type Op string

// The kinds, each with the fields of Edit that count for it.
const (
	Add         Op = "add"         // Request, and CallID for its answers if that call made the same request
	AddCall     Op = "addCall"     // CallID, with its answers
	AddTemplate Op = "addTemplate" // Request, whose URI template is kept for the step's args to fill
	AddEval     Op = "addEval"     // Eval
	AddDrafts   Op = "addDrafts"   // Eval, with only Server and Drafts
	ExpectCall  Op = "expectCall"  // Step, any Case, Call; Key for one of its arguments too
	Remove      Op = "remove"      // Step
	Move        Op = "move"        // Step, To (the step to precede; none for last)
	Set         Op = "set"         // Step, Key, Value (JSON; none removes the key)
	Adjust      Op = "adjust"      // Step, any Case, Key (a flow.Setting), Value (text as it was typed)
	Rename      Op = "rename"      // Step, Key (a capture's variable), Value (its new name)
	Expect      Op = "expect"      // Step, Expression; CallID and any Case if the expression was picked from that call's result
	Capture     Op = "capture"     // likewise
	Wire        Op = "wire"        // Step, Expression, To, Key (the argument)
	Unwire      Op = "unwire"      // Step, Key, Value (the variable's name)
	Place       Op = "place"       // Step, X, Y
	Tidy        Op = "tidy"        // none
)

// Edit is one change to a flow.
type Edit struct {
	Op         Op            `json:"op"`
	Step       string        `json:"step,omitempty"` // none for the step that the edit before added
	Case       string        `json:"case,omitempty"` // a row of the step
	To         string        `json:"to,omitempty"`
	Key        string        `json:"key,omitempty"`
	Value      string        `json:"value,omitempty"`
	Expression string        `json:"expression,omitempty"`
	X          float64       `json:"x,omitempty"`
	Y          float64       `json:"y,omitempty"`
	Request    *pool.Request `json:"request,omitempty"`
	CallID     int64         `json:"callId,omitempty"`
	Eval       *Eval         `json:"eval,omitempty"`
	Call       *ModelCall    `json:"call,omitempty"`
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
	text, err := flow.Edit(file.Text, file.Given...)
	if err != nil {
		return editor{}, reject.Invalid("mend the file first: %w", flow.Located(file.Path, err))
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
		added, err = e.apply(edits[i], added)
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

// apply makes one edit. It takes and returns the id of the last step added.
func (e editor) apply(edit Edit, added string) (_ string, err error) {
	step := cmp.Or(edit.Step, added)
	switch edit.Op {
	case Add:
		added, err = e.addRequest(*cmp.Or(edit.Request, &pool.Request{}), edit.CallID)
	case AddTemplate:
		added, err = e.addTemplate(*cmp.Or(edit.Request, &pool.Request{}))
	case AddCall:
		added, err = e.addCall(edit.CallID)
	case AddEval:
		added, err = e.addEval(*cmp.Or(edit.Eval, &Eval{}))
	case AddDrafts:
		added, err = e.addDraftsOf(*cmp.Or(edit.Eval, &Eval{}))
	case ExpectCall:
		err = e.expectCall(step, edit)
	case Remove:
		e.Remove(step)
	case Move:
		e.Move(step, edit.To)
	case Set:
		err = e.set(step, edit.Key, edit.Value)
	case Adjust:
		if edit.Case != "" {
			return added, e.adjustCase(step, edit.Case, flow.Setting(edit.Key), edit.Value)
		}
		err = e.adjust(step, flow.Setting(edit.Key), edit.Value)
	case Rename:
		e.RenameCapture(step, edit.Key, strings.TrimPrefix(strings.TrimSpace(edit.Value), "$"))
	case Expect:
		err = cmp.Or(e.checkPicked(step, edit, edit.Expression), e.expect(step, edit.Case, edit.Expression))
	case Capture:
		err = e.checkPicked(step, edit, edit.Expression+" != null")
		e.Capture(step, edit.Expression)
	case Wire:
		e.Wire(step, edit.Expression, edit.To, edit.Key)
	case Unwire:
		e.Unwire(step, edit.Key, edit.Value)
	case Place:
		e.Place(step, edit.X, edit.Y)
	case Tidy:
		e.ForgetLayout()
	default:
		err = errors.New("unknown edit " + string(edit.Op))
	}
	return added, err
}

func (e editor) set(step, key, value string) error {
	if key == "answers" {
		return e.setAnswers(step, value)
	}
	e.setHidden(step, key, value)
	return nil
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

func (e editor) expect(step, caseID, expression string) error {
	_, masker := e.maskerFor(step, "")
	if masker.Holds(expression) || wire.MaskPattern.MatchString(expression) {
		return errSecret
	}
	if caseID != "" {
		e.ExpectOfCase(step, caseID, expression)
	} else {
		e.Expect(step, expression)
	}
	return nil
}

// maskerFor returns the masks of a step's server, and a masker for JSON that is entered for it.
func (e editor) maskerFor(step, entered string) (pool.Masks, *mask.Masker) {
	_, name := e.Subject(step)
	return e.maskerForTool(step, name, entered)
}

func (e editor) maskerForTool(step, name, entered string) (pool.Masks, *mask.Masker) {
	server, _ := e.Subject(step)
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
	edited, err := flow.Parse(text, d.files.Given(path))
	if err != nil {
		return nil, err
	}
	for variable, value := range values {
		secrets[variable] = flowfile.TypedSecret{Value: value, Recipients: d.files.Recipients(edited, variable)}
	}
	return secrets, nil
}
