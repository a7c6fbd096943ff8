package check

import (
	"fmt"

	"patchbay/backend/registry"
	"patchbay/backend/xslices"
)

// verdict is what the rules have to say of one definition, or of one schema.
type verdict struct {
	notes       []note
	undescribed []string  // the required arguments that nothing explains
	arguments   arguments // of an input
	reach       reach
}

type note struct{ rule, sentence string }

func (v *verdict) add(rule, format string, args ...any) {
	v.notes = append(v.notes, note{rule, fmt.Sprintf(format, args...)})
}

// about makes one finding of all the notes of each rule. namesakes are the
// positions of all the entries with the definition's name.
func (v *verdict) about(definition *registry.Definition, index int, namesakes []int) (findings []Finding) {
	kind, subject := string(definition.Kind), definition.Name
	if subject == "" {
		kind, subject = AboutFrame, fmt.Sprintf("%s %d", kind, index+1)
	}
	var rules []string
	sentences := map[string][]string{}
	for _, n := range v.notes {
		rules = append(rules, n.rule)
		sentences[n.rule] = append(sentences[n.rule], n.sentence)
	}
	for _, rule := range xslices.Unique(rules) {
		finding := Found(rule, kind, subject, few(sentences[rule], " "))
		finding.List, finding.Positions = definition.Kind, []int{index}
		if rule == duplicateName {
			finding.Positions = namesakes
		}
		findings = append(findings, finding)
	}
	return findings
}

// noteUndescribed reports each argument at the first tool that has it: tools tend to share theirs.
func noteUndescribed(verdicts []verdict) {
	tools := map[string]int{}
	for _, v := range verdicts {
		for _, name := range v.undescribed {
			tools[name]++
		}
	}
	for i := range verdicts {
		for _, name := range verdicts[i].undescribed {
			if n := tools[name]; n == 1 {
				verdicts[i].add(undescribedArgument, "Nothing describes %.160q.", name)
			} else if n > 1 {
				verdicts[i].add(undescribedArgument, "Nothing describes %.160q in %d tools, starting with this one.", name, n)
			}
			delete(tools, name)
		}
	}
}
