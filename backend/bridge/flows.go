package bridge

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"

	"patchbay/backend/config"
	"patchbay/backend/core"
	"patchbay/backend/flow"
	"patchbay/backend/wire"
)

// FlowList is the folder of flows and its files.
type FlowList struct {
	Folder string      `json:"folder"` // empty until one is chosen
	Flows  []FlowEntry `json:"flows"`
}

// FlowEntry is a file in that folder.
type FlowEntry struct {
	Path string `json:"path"`
	Name string `json:"name"`
}

// FlowView is a flow as the canvas draws it.
type FlowView struct {
	Path       string         `json:"path"`
	Revision   string         `json:"revision"` // an edit names the one that it was made on
	Text       string         `json:"text"`
	Problems   []flow.Problem `json:"problems"`
	Steps      []StepView     `json:"steps"`
	Edges      []flow.Edge    `json:"edges"`
	Missing    []string       `json:"missing"`    // the variables that a run must be given
	Unapproved []OwnServer    `json:"unapproved"` // the file's servers that the user has yet to agree to run
	CanUndo    bool           `json:"canUndo"`
	CanRedo    bool           `json:"canRedo"`
}

// OwnServer is a server that a flow defines.
type OwnServer struct {
	Definition config.Server `json:"definition"`
	Target     string        `json:"target"`
}

// StepView is a step as a node.
type StepView struct {
	Key      int           `json:"key"` // stays with the step when the file changes, as an id made from its place does not
	ID       string        `json:"id"`
	Line     int           `json:"line"`
	Server   string        `json:"server"` // as the file has it
	Peer     string        `json:"peer"`   // the server's name for every other method; empty if it is unknown
	Action   flow.Action   `json:"action"`
	Name     string        `json:"name"`
	Args     string        `json:"args"` // JSON, with its ${{ }} as written
	Expect   []string      `json:"expect"`
	Captures []config.Pair `json:"captures"`        // each variable and its expression
	Control  []string      `json:"control"`         // if, each, until and the like, in words
	Place    []float64     `json:"place,omitempty"` // x and y, where the file has them
}

// Flows lists the folder of flows.
func (a *API) Flows() (list FlowList, err error) {
	if list.Folder, err = a.core.FlowFolder(); err != nil {
		return list, err
	}
	paths, err := a.core.Flows()
	list.Flows = mapped(paths, func(path string) FlowEntry {
		name, _ := filepath.Rel(list.Folder, path) // it was found there
		return FlowEntry{Path: path, Name: strings.TrimSuffix(filepath.ToSlash(name), flow.Suffix)}
	})
	return list, err
}

// SetFlowFolder chooses the folder of flows.
func (a *API) SetFlowFolder(folder string) error {
	return a.core.SetFlowFolder(folder)
}

// NewFlow makes a flow from edits to a blank one, and returns its path.
func (a *API) NewFlow(name string, edits []core.FlowEdit) (string, error) {
	return a.core.NewFlow(name, edits)
}

// Flow reads a file afresh.
func (a *API) Flow(path string) (FlowView, error) {
	file, err := a.core.LoadFlow(path, nil)
	if err != nil {
		return FlowView{}, err
	}
	view := FlowView{
		Path: path, Revision: revisionOf(file), Text: file.Text, Problems: notNil(file.Problems), Steps: []StepView{}, Edges: []flow.Edge{},
		Missing: []string{}, Unapproved: []OwnServer{}, CanUndo: a.core.CanUndoFlow(file, -1), CanRedo: a.core.CanUndoFlow(file, 1),
	}
	if file.Flow == nil {
		return view, nil
	}
	view.Edges, view.Missing = notNil(file.Flow.Edges()), mapped(a.core.MissingVars(file), func(v flow.Var) string { return v.Name })
	view.Steps = mapped(file.Flow.Steps, func(step *flow.Step) StepView { return stepView(file, step) })
	for i, step := range a.core.OutlineFlow(path, file.Text).Steps {
		view.Steps[i].Key = step.Key
	}
	for _, server := range file.Own {
		if !a.core.Approved(server) {
			view.Unapproved = append(view.Unapproved, OwnServer{server, server.Target()})
		}
	}
	return view, nil
}

func stepView(file *core.FlowFile, step *flow.Step) StepView {
	view := StepView{
		ID: step.ID, Line: step.Line, Server: step.Server, Peer: file.Peers[step.Server], Action: step.Action, Name: step.Name.Text(), Args: "{}",
		Expect:   mapped(step.Expect, func(expr flow.Expr) string { return expr.Source }),
		Captures: mapped(step.Captures, func(capture flow.Capture) config.Pair { return config.Pair{Name: capture.Name, Value: capture.Source} }),
		Control:  notNil(step.Control()),
	}
	if step.Args != nil {
		view.Args = step.Args.JSON
	}
	if place, placed := file.Flow.Layout[step.ID]; placed {
		view.Place = place[:]
	}
	return view
}

func revisionOf(file *core.FlowFile) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(file.Text)))
}

// flowAt reads a file that must be as the page last saw it; "" takes it as it is.
func (a *API) flowAt(path, revision string) (*core.FlowFile, error) {
	file, err := a.core.LoadFlow(path, nil)
	if err == nil && revision != "" && revisionOf(file) != revision {
		err = fmt.Errorf("%w: %w", core.ErrInvalid, flow.ErrChanged)
	}
	return file, err
}

// EditFlow makes edits, as one step to undo, and returns the id of the last step added.
func (a *API) EditFlow(path, revision string, edits []core.FlowEdit) (string, error) {
	file, err := a.flowAt(path, revision)
	if err != nil {
		return "", err
	}
	return a.core.EditFlow(file, edits)
}

// WouldHide reports whether giving a step these arguments would put a variable in place of a secret.
func (a *API) WouldHide(path, step, arguments string) (bool, error) {
	file, err := a.core.LoadFlow(path, nil)
	return err == nil && a.core.WouldHide(file, step, arguments), err
}

// StepRepeats reports whether a step makes a call of the history again, answers and outcome too.
func (a *API) StepRepeats(path, step string, callID int64) (bool, error) {
	file, err := a.core.LoadFlow(path, nil)
	return err == nil && a.core.StepRepeats(file, step, callID), err
}

// UndoFlow undoes an edit by -1, or redoes one by 1.
func (a *API) UndoFlow(path string, by int) error {
	file, err := a.flowAt(path, "")
	if err != nil {
		return err
	}
	return a.core.UndoFlow(file, by)
}

// ApproveFlow agrees to run the servers that a revision of a flow defines.
func (a *API) ApproveFlow(path, revision string) error {
	file, err := a.flowAt(path, revision)
	if err != nil {
		return err
	}
	return a.core.ApproveFlow(file)
}

// ConnectStep connects a step's server. Unlike Connect it returns a failure,
// because a file's own server has no status in Servers to show one.
func (a *API) ConnectStep(peer string) error {
	return a.core.Connect(a.ctx, peer)
}

// FlowValue is the JSON for one variable of one file.
type FlowValue struct {
	Path  string `json:"path"`
	Name  string `json:"name"`
	Value string `json:"value"`
}

// RunFlows runs files one after another, with JSON for their variables, and
// returns at once.
func (a *API) RunFlows(paths []string, variables []FlowValue) error {
	values := map[string]map[string]string{}
	for _, variable := range variables {
		if wire.CheckJSON(variable.Value) != nil {
			return fmt.Errorf("%w: the value of $%s is not JSON", core.ErrInvalid, variable.Name)
		}
		if values[variable.Path] == nil {
			values[variable.Path] = map[string]string{}
		}
		values[variable.Path][variable.Name] = variable.Value
	}
	return a.core.StartFlows(a.ctx, paths, values)
}

// CancelFlows ends the runs that these files are part of, or with none all that are under way.
func (a *API) CancelFlows(paths []string) { a.core.CancelFlows(paths...) }

// FlowRuns returns each file's latest run.
func (a *API) FlowRuns() ([]core.FlowReport, error) {
	return notNil(a.core.FlowRuns()), nil
}

// Checks returns what a flow can say about a row of a call's result, as flow.ChecksAt does.
func (a *API) Checks(source core.Source, row int, word string) (flow.Checks, error) {
	call, err := a.core.Call(source.CallID)
	if err != nil || call.Reply == nil || source.Filter != "" || source.Base64 {
		return flow.Checks{Offers: []flow.Check{}}, err
	}
	shown, err := a.core.Document(a.ctx, source)
	if err != nil {
		return flow.Checks{}, err
	}
	return flow.ChecksAt(call.Reply, source.Path, shown, row, word), nil
}
