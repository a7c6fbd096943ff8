package bridge

import (
	"cmp"
	"path/filepath"
	"strings"

	"patchbay/backend/config"
	"patchbay/backend/flow"
	"patchbay/backend/flowedit"
	"patchbay/backend/flowfile"
	"patchbay/backend/flowrun"
	"patchbay/backend/registry"
	"patchbay/backend/schema"
	"patchbay/backend/servers"
	"patchbay/backend/viewer"
	"patchbay/backend/xslices"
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
	Route      string         `json:"route"`      // changes when their values might go to another server
	Unapproved []OwnServer    `json:"unapproved"` // the file's servers that the user has yet to agree to run
	InProject  bool           `json:"inProject"`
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
	Server   string        `json:"server"` // as the file has it, or else the project
	Peer     string        `json:"peer"`   // the server's name for every other method; empty if it is unknown
	Action   flow.Action   `json:"action"`
	Name     string        `json:"name"`
	Args     string        `json:"args"` // JSON, with its ${{ }} as written
	Expect   []string      `json:"expect"`
	Captures []config.Pair `json:"captures"`        // each variable and its expression
	Control  []string      `json:"control"`         // if, each, until and the like, in words
	Place    []float64     `json:"place,omitempty"` // x and y, where the file has them

	Settings  map[flow.Setting]string `json:"settings"` // those that the file has, as text
	Answers   string                  `json:"answers"`  // JSON
	Cases     []CaseView              `json:"cases"`
	Variables *schema.Shape           `json:"variables,omitempty"` // of a resource's URI template
}

// Flows lists the folder of flows.
func (a *API) Flows() (list FlowList, err error) {
	if list.Folder, err = a.core.FlowFiles.Folder(); err != nil {
		return list, err
	}
	paths, err := a.core.FlowFiles.Paths()
	list.Flows = xslices.Map(paths, func(path string) FlowEntry { return FlowEntry{Path: path, Name: flowNameIn(list.Folder, path)} })
	return list, err
}

func flowNameIn(folder, path string) string {
	name, _ := filepath.Rel(folder, path) // it was found there
	return strings.TrimSuffix(filepath.ToSlash(name), flow.Suffix)
}

// SetFlowFolder chooses the folder of flows.
func (a *API) SetFlowFolder(folder string) error {
	return a.core.FlowFiles.SetFolder(folder)
}

// NewFlow makes a flow from edits to a blank one, and returns its path.
func (a *API) NewFlow(name string, edits []flowedit.Edit) (string, error) {
	return a.core.FlowEdits.Create(name, edits)
}

// Flow reads a file afresh.
func (a *API) Flow(path string) (FlowView, error) {
	file, err := a.core.FlowFiles.Load(path, nil)
	if err != nil {
		return FlowView{}, err
	}
	view := FlowView{
		Path: path, Revision: file.Revision(), Text: file.Text, Problems: notNil(file.Problems), Steps: []StepView{}, Edges: []flow.Edge{},
		Missing: []string{}, Unapproved: []OwnServer{}, CanUndo: a.core.FlowEdits.CanUndo(file, -1), CanRedo: a.core.FlowEdits.CanUndo(file, 1),
	}
	view.InProject = file.Project != nil
	if file.Flow == nil {
		return view, nil
	}
	view.Edges, view.Missing = notNil(file.Flow.Edges()), xslices.Map(a.core.FlowFiles.MissingVars(file), func(v flow.Var) string { return v.Name })
	view.Route = a.core.FlowFiles.Route(file.Flow)
	view.Steps = xslices.Map(file.Flow.Steps, func(step *flow.Step) StepView { return stepView(file, step) })
	for i, step := range a.core.FlowFiles.Outline(path, file.Text).Steps {
		view.Steps[i].Key = step.Key
	}
	view.Unapproved = xslices.Map(a.core.FlowFiles.Unapproved(file), func(asked servers.Consent) OwnServer { return OwnServer{asked.Definition, asked.Target} })
	return view, nil
}

func stepView(file *flowfile.File, step *flow.Step) StepView {
	view := StepView{
		ID: step.ID, Line: step.Line, Server: cmp.Or(step.Server, file.Servers[step.Server].Name), Peer: file.Servers[step.Server].String(), Action: step.Action, Name: step.Name.Text(), Args: "{}",
		Expect:   xslices.Map(step.Expect, func(expr flow.Expr) string { return expr.Source }),
		Captures: xslices.Map(step.Captures, func(capture flow.Capture) config.Pair { return config.Pair{Name: capture.Name, Value: capture.Source} }),
		Control:  notNil(step.Control()),
		Settings: step.Settings, Answers: "[]", Cases: caseViews(step),
	}
	if len(step.Answers) > 0 {
		view.Answers = step.AnswersJSON
	}
	if template := step.URITemplate(); template != "" {
		variables, _ := registry.TemplateSchema(template) // a run says what is wrong with it
		view.Variables = schema.Resolve([]byte(variables))
	}
	if step.Args != nil {
		view.Args = step.Args.JSON
	}
	if place, placed := file.Flow.Layout[step.ID]; placed {
		view.Place = place[:]
	}
	return view
}

// EditFlow makes edits, as one step to undo, and returns the id of the last step added.
func (a *API) EditFlow(path, revision string, edits []flowedit.Edit) (string, error) {
	file, err := a.core.FlowFiles.LoadAt(path, revision)
	if err != nil {
		return "", err
	}
	return a.core.FlowEdits.Apply(file, edits)
}

// WouldHide reports whether an edit would put a variable in place of a secret.
func (a *API) WouldHide(path string, edit flowedit.Edit) (bool, error) {
	file, err := a.core.FlowFiles.Load(path, nil)
	return err == nil && a.core.FlowEdits.WouldHide(file, edit), err
}

// KeepUnwritten stores text that was typed into a flow, until ForgetUnwritten.
func (a *API) KeepUnwritten(path string, typed flowedit.Unwritten) error {
	return a.core.FlowEdits.Keep(a.ctx, path, typed)
}

// ForgetUnwritten is for text that has been written or discarded.
func (a *API) ForgetUnwritten(path, id string) error { return a.core.FlowEdits.Forget(path, id) }

// Unwritten returns the stored texts of a flow.
func (a *API) Unwritten(path string) ([]flowedit.Unwritten, error) {
	kept, err := a.core.FlowEdits.Kept(a.ctx, path)
	return notNil(kept), err
}

// StepRepeats reports whether a step makes a call of the history again, answers and outcome too.
func (a *API) StepRepeats(path, step string, callID int64) (bool, error) {
	file, err := a.core.FlowFiles.Load(path, nil)
	return err == nil && a.core.FlowEdits.StepRepeats(file, step, callID), err
}

// UndoFlow undoes an edit by -1, or redoes one by 1.
func (a *API) UndoFlow(path string, by int) error {
	file, err := a.core.FlowFiles.Load(path, nil)
	if err != nil {
		return err
	}
	return a.core.FlowEdits.Undo(file, by)
}

// ApproveFlow agrees to run the servers that a revision of a flow defines.
func (a *API) ApproveFlow(path, revision string) error {
	file, err := a.core.FlowFiles.LoadAt(path, revision)
	if err != nil {
		return err
	}
	return a.core.FlowFiles.Approve(file)
}

// ConnectStep connects a step's server. Unlike Connect it returns a failure,
// because a file's own server has no status in Servers to show one.
func (a *API) ConnectStep(peer string) error {
	return a.core.Pool.Connect(a.ctx, a.server(peer))
}

// FlowValue is the JSON for one variable of one file.
type FlowValue struct {
	Path  string `json:"path"`
	Name  string `json:"name"`
	Value string `json:"value"`
}

// RunFlows runs files one after another, with JSON for their variables, and
// returns at once. Their evals replay recorded turns.
func (a *API) RunFlows(paths []string, variables []FlowValue) error {
	return a.core.FlowRuns.Start(a.ctx, paths, byPath(variables), flowrun.Asking{})
}

func byPath(variables []FlowValue) map[string]map[string]string {
	values := map[string]map[string]string{}
	for _, variable := range variables {
		if values[variable.Path] == nil {
			values[variable.Path] = map[string]string{}
		}
		values[variable.Path][variable.Name] = variable.Value
	}
	return values
}

// CancelFlows ends the runs that these files are part of, or with none all that are under way.
func (a *API) CancelFlows(paths []string) { a.core.FlowRuns.Cancel(paths...) }

// FlowRuns returns each file's latest run.
func (a *API) FlowRuns() ([]flowrun.Report, error) {
	return notNil(a.core.FlowRuns.Reports()), nil
}

// Checks returns what a flow can say about a row of a call's result, as flow.ChecksAt does.
func (a *API) Checks(source viewer.Source, row int, word string) (flow.Checks, error) {
	call, err := a.core.Pool.Call(source.CallID)
	if err != nil || call.Reply == nil || source.Filter != "" || source.Base64 {
		return flow.Checks{Offers: []flow.Check{}}, err
	}
	shown, err := a.core.Viewer.Document(a.ctx, source)
	if err != nil {
		return flow.Checks{}, err
	}
	return flow.ChecksAt(call.Reply, source.Path, shown, row, word), nil
}
