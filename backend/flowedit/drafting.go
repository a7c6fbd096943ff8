package flowedit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"patchbay/backend/converse"
	"patchbay/backend/flow"
	"patchbay/backend/flowfile"
	"patchbay/backend/model"
	"patchbay/backend/models"
	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
)

// Drafter has a model write prompts for the tools that no eval expects. It is safe for concurrent use.
type Drafter struct {
	desk     *Desk
	models   *models.Book
	converse *converse.Engine
}

// NewDrafter returns a Drafter.
func NewDrafter(desk *Desk, book *models.Book, engine *converse.Engine) *Drafter {
	return &Drafter{desk, book, engine}
}

// Draft is a prompt that a model has written, which should lead to a tool.
type Draft struct {
	Tool   string `json:"tool"`
	Prompt string `json:"prompt"`
}

// Drafting says what to draft.
type Drafting struct {
	Server  servers.Ref
	Model   string
	Only    []string    // globs; none for all tools
	Flows   []string    // the paths of those whose evals count
	OnDraft func(Draft) // may be nil. One with no Prompt is a tool that the model wrote nothing usable for
}

const (
	draftingSystem = "You write test prompts for an assistant that has tools. You are given the definition of one tool. " +
		"Write one short message that a person might send, for which calling that tool is the right first step. " +
		"Put in made-up values for its required arguments. Do not name the tool. Reply with the message alone."
	longestDraft = 1000
)

// Draft asks once for each tool, and calls none. With an error, it returns those that were written before it.
func (d *Drafter) Draft(ctx context.Context, drafting Drafting) (drafts []Draft, err error) {
	endpoint, err := d.models.Open(ctx, drafting.Model)
	if err != nil {
		return nil, err
	}
	mask := d.converse.Mask(drafting.Server)
	box, err := d.converse.Toolbox(ctx, []converse.Choice{{Server: drafting.Server}}, mask)
	if err != nil {
		return nil, err
	}
	expected, err := d.expectedTools(drafting)
	if err != nil {
		return nil, err
	}
	for _, glob := range drafting.Only {
		if !slices.ContainsFunc(box.Offers, func(offer converse.Offer) bool { return registry.Matches(glob, offer.Name) }) {
			return nil, reject.Invalid("no tool matches %s", wire.Quote(glob))
		}
	}
	for _, tool := range box.Tools() {
		if slices.Contains(expected, tool.Name) || len(drafting.Only) > 0 && !registry.MatchesAny(drafting.Only, tool.Name) {
			continue
		}
		definition := fmt.Sprintf("Tool: %s\nDescription: %s\nArguments: %s", tool.Name, tool.Description, tool.Schema)
		setup := converse.Setup{Model: endpoint, Mask: mask, System: draftingSystem, FirstChoiceOnly: true}
		turn := d.converse.Run(ctx, setup, []model.Message{{Role: model.User, Text: definition}}).Last()
		if turn.Failure != nil {
			return drafts, turn.Failure
		}
		if ctx.Err() != nil {
			return drafts, ctx.Err()
		}
		draft := Draft{tool.Name, promptIn(turn)}
		if draft.Prompt != "" {
			drafts = append(drafts, draft)
		}
		if drafting.OnDraft != nil {
			drafting.OnDraft(draft)
		}
	}
	return drafts, nil
}

// promptIn returns "" for a reply that is no whole, short message.
func promptIn(turn converse.Turn) string {
	text := strings.TrimSpace(turn.Reply.Message.Text)
	if inner, quoted := strings.CutPrefix(text, `"`); quoted && strings.Index(inner, `"`) == len(inner)-1 {
		text = strings.TrimSpace(strings.TrimSuffix(inner, `"`))
	}
	if turn.End != converse.Answered || len(text) > longestDraft || wire.MaskPattern.MatchString(text) {
		return ""
	}
	return text
}

func (d *Drafter) expectedTools(drafting Drafting) (tools []string, err error) {
	for _, path := range drafting.Flows {
		file, err := d.desk.files.Load(path, nil)
		if err != nil {
			return nil, err
		}
		if file.Flow == nil {
			return nil, reject.Invalid("mend this flow first, since its evals cannot be counted:\n%s", file.Problems.In(path))
		}
		for _, step := range file.Flow.Steps {
			if step.IsEval() && d.leadsTo(file, step.Server, drafting.Server) {
				tools = append(tools, step.ExpectedTools()...)
			}
		}
	}
	return tools, nil
}

// leadsTo reports whether a name in a flow stands for a server, which the flow may have its own definition of.
func (d *Drafter) leadsTo(file *flowfile.File, name string, server servers.Ref) bool {
	_, definition, _ := flowfile.NameIn(d.desk.servers, server, file.Path) // with an error, there is none
	return file.Servers[name].String() == server.String() || definition != "" && wire.SameJSON(gjson.Parse(file.Flow.Servers).Map()[name].Raw, definition)
}

// Flow returns a new flow for the current folder, with a step for some drafts.
func (d *Drafter) Flow(server servers.Ref, drafts []Draft) (string, error) {
	return d.withDrafts(d.blank("drafted"+flow.Suffix), server, drafts)
}

// Save adds that step to the flow at a path, which it makes if need be.
func (d *Drafter) Save(path string, server servers.Ref, drafts []Draft) error {
	file, before := d.blank(path), ""
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		if file, err = d.desk.files.Load(path, nil); err != nil {
			return err
		}
		before = file.Text
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	after, err := d.withDrafts(file, server, drafts)
	if err != nil {
		return err
	}
	return flow.Save(path, before, after)
}

func (d *Drafter) blank(path string) *flowfile.File {
	return &flowfile.File{Path: path, Text: flow.Blank, Flow: &flow.Flow{}, Given: d.desk.files.Given(path)}
}

func (d *Drafter) withDrafts(file *flowfile.File, server servers.Ref, drafts []Draft) (string, error) {
	e, errEditor := d.desk.editorOf(file)
	name, definition, errName := flowfile.NameIn(d.desk.servers, server, file.Path)
	if err := cmp.Or(errEditor, errName); err != nil {
		return "", err
	}
	if definition != "" {
		name = e.Define(name, definition)
	} else if e.refs[name].Origin == servers.InFlow {
		return "", reject.Invalid("%s has a server of its own called %s, which hides this one", file.Path, name)
	}
	e.refs[name] = server
	if _, err := e.addDrafts(name, drafts); err != nil {
		return "", reject.Invalid("%w", err)
	}
	return e.Text()
}
