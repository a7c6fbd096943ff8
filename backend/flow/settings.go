package flow

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// Setting is a key of a step whose value is edited as one line of text.
type Setting string

// The settings.
const (
	IDSetting       Setting = "id"
	ResourceSetting Setting = "resource"
	IfSetting       Setting = "if"
	EachSetting     Setting = "each"
	UntilSetting    Setting = "until"
	RetriesSetting  Setting = "retries"
	AlwaysSetting   Setting = "always"
	TimeoutSetting  Setting = "timeout"
	OutcomeSetting  Setting = "outcome"
	IgnoreSetting   Setting = "ignore"

	AskSetting         Setting = "ask"
	SystemSetting      Setting = "system"
	ToolsSetting       Setting = "tools"
	AllowSetting       Setting = "allow"
	FirstChoiceSetting Setting = "firstChoice"
	TurnsSetting       Setting = "turns"
	TrialsSetting      Setting = "trials"
	PassSetting        Setting = "pass"
	WrittenBySetting   Setting = "writtenBy"
)

var settings = []Setting{
	IDSetting, ResourceSetting, IfSetting, EachSetting, UntilSetting, RetriesSetting, AlwaysSetting, TimeoutSetting, OutcomeSetting, IgnoreSetting,
	AskSetting, SystemSetting, ToolsSetting, AllowSetting, FirstChoiceSetting, TurnsSetting, TrialsSetting, PassSetting, WrittenBySetting,
}

func (s Setting) isList() bool { return s == IgnoreSetting || s == ToolsSetting || s == AllowSetting }

func (s Setting) isSwitch() bool { return s == AlwaysSetting || s == FirstChoiceSetting }

// settingTexts returns the text of each setting among the keys that a step has.
func settingTexts(written map[string]*yaml.Node) map[Setting]string {
	texts := map[Setting]string{}
	for _, setting := range settings {
		if node := written[string(setting)]; node != nil {
			items := xslices.Map(node.Content, func(item *yaml.Node) string { return resolved(item).Value })
			texts[setting] = strings.Join(items, ", ")
			if !setting.isList() {
				texts[setting] = strings.TrimSpace(node.Value)
			}
		}
	}
	return texts
}

// JSON returns the value that typed text stands for; "" for none, or for a default that needs no key.
// Text that does not suit the setting stays text, for the parser to refuse.
func (s Setting) JSON(text string) (string, error) {
	text = strings.TrimSpace(text)
	count, notCount := strconv.Atoi(text)
	share, notShare := strconv.ParseFloat(text, 64)
	switch {
	case !slices.Contains(settings, s):
		return "", fmt.Errorf("a step has no setting %q", s)
	case text == "" && s == ResourceSetting:
		return "", fmt.Errorf("a %s step needs a URI", s)
	case text == "", s.isSwitch() && text == "false", s == OutcomeSetting && text == string(wire.OK):
		return "", nil
	case s.isSwitch() && text == "true":
		return text, nil
	case (s == RetriesSetting || s == TurnsSetting || s == TrialsSetting) && notCount == nil:
		return strconv.Itoa(count), nil
	case s == PassSetting && notShare == nil:
		return strconv.FormatFloat(share, 'f', -1, 64), nil
	case s.isList():
		ids := strings.FieldsFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
		return wire.Array(xslices.Map(ids, wire.Quote)), nil
	}
	return wire.Quote(text), nil
}

// Rename gives a step an id, or with none its default one. Its place on the canvas goes with a written id.
func (e *Editor) Rename(id, renamed string) {
	var layout []string
	for key, place := range gjson.Get(e.document, "layout").ForEach {
		switch {
		case key.Str == id && renamed != "":
			layout = append(layout, renamed, place.Raw)
		case key.Str != id && key.Str != renamed:
			layout = append(layout, key.Str, place.Raw)
		}
	}
	if gjson.Get(e.document, "layout").Map()[id].Exists() {
		e.document = withMember(e.document, "layout", strings.TrimPrefix(wire.Object(layout...), "{}"))
	}
	value, _ := IDSetting.JSON(renamed) // any text is an id
	e.Set(id, "id", value)
}

// RenameCapture gives one of a step's captures another variable.
func (e *Editor) RenameCapture(id, variable, renamed string) {
	captures := gjson.Get(e.find(id).json, "capture")
	if !captures.Map()[variable].Exists() {
		e.err = cmp.Or(e.err, fmt.Errorf("the step no longer captures $%s", variable))
	}
	if renamed != variable && e.captured[renamed] {
		e.err = cmp.Or(e.err, fmt.Errorf("the flow already has a variable $%s", renamed))
	}
	var members []string
	for name, expression := range captures.ForEach {
		if name.Str == variable {
			name.Str = renamed
		}
		members = append(members, name.Str, expression.Raw)
	}
	e.Set(id, "capture", wire.Object(members...))
}
