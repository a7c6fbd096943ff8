package fuzz

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/check"
	"patchbay/backend/wire"
)

const (
	mostShrinks = 16
	// mostCostlyShrinks is for a bug that takes a restart each time.
	mostCostlyShrinks = 2
	logSays           = " Its log says: "
	mostAlso          = 8
	// mostDoubts is how often a symptom may fail to repeat before it is given up.
	mostDoubts = 2
)

// confirm repeats and shrinks a call, and makes a finding of its symptom if that holds. It reports whether there is such a finding.
func (r *run) confirm(ctx context.Context, a attempt, s symptom) (isReal bool, err error) {
	key := s.signature
	// A server that does not validate fails in a new way for each thing that is forbidden, and has one bug.
	if place, isKnown := r.seen[key]; (!isKnown || place < 0) && a.intent == forbidden && s.Rule == check.InternalError {
		key = strings.Join([]string{s.Rule, a.Name, "forbidden"}, "\n")
	}
	place, isKnown := r.seen[key]
	switch {
	case isKnown && place >= 0:
		r.noteLoss(a)
		r.merge(place, a, s)
		return true, nil
	case place <= -mostDoubts:
		r.noteLoss(a)
		return false, nil
	}
	if a.Died && a.linger == 0 { // it may be the victim of the call before
		again, err := r.send(ctx, a, Sending{Linger: shortLinger})
		if err == nil && !again.Died {
			return false, nil
		}
	}
	smallest, err := r.shrink(ctx, a, s)
	if err != nil {
		return false, err
	}
	// The one call that the history keeps is also the repeat that confirms it.
	shown, err := r.send(ctx, smallest, Sending{Limit: r.Patience, Linger: shortLinger, Records: true})
	if err != nil && !a.Died {
		return false, err
	}
	if err != nil { // a server that stays away cannot repeat it, and has confirmed it by that
		shown = a
	}
	again, repeats := r.shows(shown, s)
	if !repeats {
		r.seen[key] = place - 1
		a.isSlow = a.isSlow || a.Hung
		return false, nil
	}
	r.noteLoss(a)
	count := len(r.progress.Findings)
	r.seen[key] = r.report(shown, again.Finding, Proof{})
	// A crash or a hang has been repeated after a restart, and a flow makes for itself what a call names.
	if r.seen[key] == count && r.hasWritten() && !shown.isLoss() && r.progress.Findings[count].Proof.Before == nil {
		r.progress.Findings[count].Proof.IsUnproven = true
		r.doubts = append(r.doubts, doubtful{count, shown, again})
	}
	return true, err
}

func (r *run) shows(a attempt, wanted symptom) (symptom, bool) {
	symptoms := r.symptoms(a)
	place := slices.IndexFunc(symptoms, func(other symptom) bool { return other.signature == wanted.signature })
	if place < 0 {
		return symptom{}, false
	}
	return symptoms[place], true
}

func (r *run) noteLoss(a attempt) {
	if !a.isLoss() {
		return
	}
	a.losses++
	if a.edited != nil {
		a.edited.isFatal = true
	} else if !a.hasWorked {
		a.losses = max(a.losses, mostLosses-1)
	}
}

// shrink drops and shortens what the symptom does not need. What the schema allows stays allowed, and what it forbids stays forbidden in the same way.
func (r *run) shrink(ctx context.Context, a attempt, s symptom) (attempt, error) {
	left, verdict := mostShrinks, a.judge.Forbids(a.arguments)
	if a.isLoss() {
		left = mostCostlyShrinks
	}
	if a.destroys() { // to which less may mean more
		return a, nil
	}
	cutsText := s.Rule != check.ValidRefused && verdict == "" && !a.isLoss()
	tried := map[string]bool{}
	for hasShrunk := true; hasShrunk; {
		hasShrunk = false
		for _, arguments := range smaller(gjson.Parse(a.arguments), cutsText) {
			if left == 0 || tried[arguments] || a.judge.Forbids(arguments) != verdict {
				continue
			}
			tried[arguments] = true
			left--
			next := a
			next.arguments = arguments
			next, err := r.send(ctx, next, Sending{Linger: map[bool]time.Duration{true: shortLinger}[a.Died]})
			if err != nil && a.Died {
				return a, nil // the last call says what has become of the server
			} else if err != nil {
				return a, err
			}
			if _, hasShrunk = r.shows(next, s); hasShrunk {
				a = next
				break
			}
		}
	}
	return a, nil
}

// report adds a finding that a recorded call has shown, and returns its place.
func (r *run) report(a attempt, finding check.Finding, proof Proof) int {
	proof.Subject, proof.Patience = a.Name, r.Patience
	proof.Arguments, proof.Before = a.arguments, r.known.makersOf(a.arguments)
	// An SDK may hide an exception from the caller, and a crash has no reply at all.
	if finding.Rule == check.Crash || strings.Contains(finding.Message, "says nothing") {
		for _, line := range slices.Backward(a.Stderr) {
			if line = strings.TrimSpace(line); exceptionLine().MatchString(line) {
				finding.Message = strings.TrimSuffix(finding.Message, ".") + "." + logSays + wire.Clip(line, 200)
				break
			}
		}
	}
	finding.Subject = r.server.Mask(finding.Subject)
	// Only the log may show that two are the same.
	if place := slices.IndexFunc(r.progress.Findings, func(other Finding) bool {
		return other.Subject == finding.Subject && other.Message == finding.Message && strings.Contains(other.Message, logSays)
	}); place >= 0 {
		return place
	}
	r.progress.Findings = append(r.progress.Findings, Finding{
		Finding: finding, Arguments: r.server.Mask(a.arguments), CallID: max(a.CallID, 0), Stderr: append([]string{}, a.Stderr...), Also: []string{}, Proof: proof,
	})
	r.publish()
	return len(r.progress.Findings) - 1
}

// merge notes another argument through which a known bug shows.
func (r *run) merge(place int, a attempt, s symptom) {
	finding := &r.progress.Findings[place]
	if a.intent != forbidden || len(finding.Also) >= mostAlso || s.Rule != check.ForbiddenAccepted && s.Rule != check.InternalError {
		return
	}
	if way := r.server.Mask(a.judge.Forbids(a.arguments)); way != a.judge.Forbids(finding.Proof.Arguments) && !slices.Contains(finding.Also, way) {
		finding.Also = append(slices.Clone(finding.Also), way)
	}
}
