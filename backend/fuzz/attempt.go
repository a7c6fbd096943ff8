package fuzz

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"patchbay/backend/check"
	"patchbay/backend/schema"
	"patchbay/backend/wire"
)

// intent is why a call is made, which says what its answer can show.
type intent int

const (
	plain     intent = iota
	declared         // it has a value that the schema names
	awkward          // it has a value that is allowed, and seldom expected
	omitted          // it lacks an optional argument, with which it works
	forbidden        // by the schema
)

const (
	// firstPatience is how long a call gets before it is made again with all the patience.
	firstPatience = 2 * time.Second
	mostLosses    = 3
	slowShare     = 8
	mostWorked    = 24
)

// attempt is a call, and once it is made its answer.
type attempt struct {
	*target
	arguments string
	intent    intent
	edited    *slot // the one that differs from the base, if one does
	value     string

	wasSent bool
	linger  time.Duration // after its reply, for a crash that it has been seen to cause that late
	Answer
}

func (a attempt) worked() bool {
	if a.Reply == nil {
		return false
	}
	_, refuses := check.Refusal(a.Reply)
	return !refuses
}

// key is the same for two attempts that can show the same.
func (a attempt) key() string { return fmt.Sprint(a.intent, a.arguments) }

func (a attempt) isLoss() bool { return a.Died || a.Hung }

// send makes the call, and leaves the server ready for the next.
func (r *run) send(ctx context.Context, a attempt, how Sending) (_ attempt, err error) {
	if how.Limit == 0 {
		how.Limit = min(r.Patience, firstPatience)
		if a.isSlow {
			how.Limit = r.Patience
		}
	}
	how.Linger = max(how.Linger, a.linger)
	began := time.Now()
	a.Answer, err = r.server.Call(ctx, a.call(a.arguments), how)
	if !a.Hung {
		a.spent += time.Since(began) - a.Waited - how.Linger
	}
	a.wasSent = true
	r.progress.Calls++
	r.publish()
	if a.Died {
		r.progress.Restarts++
	}
	if err == nil && a.Hung {
		err = r.restart(ctx)
	}
	return a, err
}

// try makes a call unless it has been made, and follows up whatever is wrong with its answer.
func (r *run) try(ctx context.Context, a attempt) (_ attempt, err error) {
	if a.sent[a.key()] || a.losses >= mostLosses {
		return a, nil
	}
	if a.spent > r.Time/time.Duration(min(len(r.targets), slowShare)) { // one slow tool must not take the time of all
		r.progress.Cut = "time"
		return a, nil
	}
	if err := r.checkBounds(1); err != nil {
		return a, err
	}
	if err := r.explainDeath(ctx); err != nil {
		return a, err
	}
	a.sent[a.key()] = true
	a.calls++
	if a, err = r.send(ctx, a, Sending{}); err != nil {
		return a, err
	}
	if a.worked() && a.intent != forbidden {
		r.noteWorked(a)
	}
	for _, symptom := range r.symptoms(a) {
		isReal, err := r.confirm(ctx, a, symptom)
		if err == nil && !isReal && a.Died {
			err = r.blameRecent(ctx)
		}
		if err != nil {
			return a, err
		}
	}
	if r.recent = append(r.recent[max(0, len(r.recent)+1-mostRecent):], a); a.isLoss() {
		r.recent = nil
	}
	return a, nil
}

func (r *run) noteWorked(a attempt) {
	t, text := a.target, a.Reply.Text()
	t.hasWorked = true
	r.progress.Worked++
	if slices.ContainsFunc(t.worked, func(other attempt) bool { return other.Reply.Value.Raw == a.Reply.Value.Raw }) && a.intent != declared {
		return
	}
	if len(t.worked) < mostWorked && len(a.Reply.Value.Raw) < mostHarvested {
		t.worked = append(t.worked, a)
	}
	if body := a.Reply.JSON(text); body != "" {
		text = body
	}
	var madeBy *maker
	if t.creates() {
		madeBy = &maker{t.call(a.arguments), text}
	}
	// An awkward value that comes back would crowd out the real ones.
	if a.intent != awkward {
		r.known.learn(t.Name, text, madeBy)
	}
}

// symptom is a finding that has yet to be confirmed.
type symptom struct {
	check.Finding
	signature string // the same for the same bug
}

var (
	// What differs between two messages of one bug: the values in them.
	particulars   = wire.Pattern(`(?s)'[^']*'|"[^"]*"|\d+`)
	onlyQuoted    = wire.Pattern(`^['"](.*['"]|.{250,})$`)
	exceptionLine = wire.Pattern(`^[\w.]*(Error|Exception)\b`)
	// Such an answer is about what the server holds, and not about its schema.
	aboutState  = wire.Pattern(`(?i)not found|no such|not exist|already|in stock|available|permission|denied|authori|api.key|configur|declin|cancel|out of range|\b(has|only) \d|(before|after|than|exceed) (the )?[a-z]`)
	aboutSize   = wire.Pattern(`(?i)too (long|short|many|few)|at (most|least) \d|characters|length`)
	conditional = wire.Pattern(`(?i)(required|needed|provided|specified|given) (for|when|if|with|unless)\b|\beither\b`)
	saysNeeded  = wire.Pattern(`(?i)required|missing|must (be )?(provide|specif|give|suppl|set|pass)|needs?\b|provide|specify`)
)

func (r *run) symptoms(a attempt) (symptoms []symptom) {
	add := func(finding check.Finding, particular string) {
		symptoms = append(symptoms, symptom{finding, strings.Join([]string{finding.Rule, string(a.Kind), a.Name, particular}, "\n")})
	}
	found := func(rule, message string) check.Finding { return check.Found(rule, string(a.Kind), a.Name, message) }
	switch {
	case a.Died:
		add(found(check.Crash, "After this call, "+a.Failure.Message), "")
	case a.Hung:
		add(found(check.Hang, "No answer came in "+r.Patience.String()+"."), "")
	case a.Dropped:
		add(found(check.InternalError, "The server gave no answer: "+a.Failure.Message), "dropped")
	case a.Failure != nil && a.Failure.Status >= http.StatusInternalServerError:
		add(found(check.InternalError, a.Failure.Message), "")
	}
	for _, flaw := range a.Flaws {
		if flaw.IsError() {
			add(found(string(flaw.Rule), flaw.Message), "")
		}
	}
	if a.Reply == nil {
		return symptoms
	}
	findings := a.judge.Answer(a.arguments, a.Reply)
	isInternal := slices.ContainsFunc(findings, func(finding check.Finding) bool { return finding.Rule == check.InternalError })
	for _, finding := range findings {
		particular := ""
		switch finding.Rule {
		case check.ForbiddenAccepted:
			if a.intent != forbidden {
				continue
			}
		case check.ValidRefused:
			if a.Asked || !a.showsLie() {
				continue
			}
			particular = a.edited.Pointer()
		case check.InternalError:
			particular = a.cause(finding.Message)
		case check.BrokenOutput:
			particular, _, _ = strings.Cut(particulars().ReplaceAllString(finding.Message, ""), ": ")
		case check.ResultCredential:
			if strings.Contains(a.arguments, madeUpSecret) && !a.worked() { // a refusal may quote a part of it
				continue
			}
		case check.ResultStackTrace:
			if isInternal {
				continue
			}
		}
		add(finding, particular)
	}
	return symptoms
}

// cause tells one internal error from another, without the values that each quotes.
func (a attempt) cause(message string) string {
	kind, said, _ := strings.Cut(message, ": ")
	letters := func(text string) string { return notInWord().ReplaceAllString(text, "") }
	isKey := onlyQuoted().MatchString(said) // as Python's KeyError is
	isEcho := false
	wire.MapStrings("", gjson.Parse(a.arguments), func(_, sent string) string {
		start := letters(wire.Clip(sent, 20))
		isEcho = isEcho || isKey && strings.HasPrefix(letters(said), start[:min(len(start), 3)])
		if sent = strings.Join(strings.Fields(sent), " "); len(sent) > 2 {
			said = strings.ReplaceAll(said, sent, "")
		}
		return ""
	})
	switch {
	case strings.Contains(kind, "says nothing") && a.edited != nil:
		return a.edited.Pointer()
	case isEcho, strings.Contains(kind, "database") && !strings.Contains(said, "constraint"), strings.Contains(kind, "regular expression"):
		return kind
	case !strings.ContainsAny(said, " ") && !strings.ContainsAny(said, "0123456789"): // the name of a missing key
		return said
	}
	// The start names the exception. What follows is often the input, escaped in some way of its own.
	words := strings.Fields(notInWord().ReplaceAllString(particulars().ReplaceAllString(said, " "), " "))
	return strings.Join(words[:min(len(words), 5)], " ")
}

// showsLie reports whether a refusal is of the very thing that the schema offers, and not of what the server holds or of another argument.
func (a attempt) showsLie() bool {
	if a.edited == nil || !a.hasWorked {
		return false
	}
	said, _ := check.Refusal(a.Reply)
	said = strings.ReplaceAll(said, a.Name, "")
	isQuoted := func(other gjson.Result) bool {
		return other.Type == gjson.String && other.Raw != a.value && (&slot{words: wordsOf(notInWord().ReplaceAllString(other.Str, " "))}).mentionedIn(said)
	}
	isOther := func(s *slot) bool {
		return !isWithin(s, a.edited) && !isWithin(a.edited, s) && s.Name != a.edited.Name && (s.mentionedIn(said) || isQuoted(valueAt(a.arguments, s.Path)))
	}
	if slices.ContainsFunc(a.slots, isOther) || conditional().MatchString(said) {
		return false
	}
	if a.intent == omitted {
		return a.edited.mentionedIn(said) && saysNeeded().MatchString(said)
	}
	value := gjson.Parse(a.value)
	if a.intent != declared || a.edited.Node.Kind == schema.Boolean {
		return false
	}
	// A text or a list that only has the right form may well name nothing.
	isFiller := a.edited.Node.Kind != schema.Enum && a.value != a.edited.Node.Default && (value.Type == gjson.String || value.IsArray())
	if isFiller && !aboutSize().MatchString(said) {
		return false
	}
	namesValue := value.Type != gjson.JSON && strings.Contains(said, value.String())
	isOption := a.edited.Node.Kind == schema.Enum
	return (namesValue || a.edited.mentionedIn(said)) && (!aboutState().MatchString(said) || isOption && namesValue && unknownOption().MatchString(said))
}

var unknownOption = wire.Pattern(`(?i)unsupported|unknown|invalid|not (supported|implemented)`)
