package mock

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"patchbay/backend/recording"
	"patchbay/backend/wire"
	"patchbay/backend/xslices"
)

// incidental are the params that say how a call is made, and not what it asks.
var incidental = []string{"_meta", "task", "inputResponses", "requestState"}

// question is what a request asks, in a form that can be compared.
type question struct {
	method, subject string
	params          string            // for showing
	leaves          map[string]string // every literal, by its path
	key             string
}

func questionOf(request wire.Message) question {
	q := question{method: request.Method, subject: cmp.Or(request.Params.Get("name").Str, request.Params.Get("uri").Str), leaves: map[string]string{}}
	var members, leaves []string
	for key, value := range request.Params.ForEach {
		if !slices.Contains(incidental, key.Str) && (key.Str != "arguments" || wire.Compact(value.Raw) != "{}") {
			members = append(members, key.Str, value.Raw)
			q.flatten(strconv.Quote(key.Str), value)
		}
	}
	for path, leaf := range q.leaves {
		leaves = append(leaves, path+"="+strconv.Quote(leaf))
	}
	slices.Sort(leaves)
	q.params, q.key = wire.OneLine(wire.Object(members...)), q.method+"\n"+strings.Join(leaves, "\n")
	return q
}

func (q *question) flatten(path string, value gjson.Result) {
	switch {
	case value.IsArray():
		q.leaves[path] = "["
		for i, item := range value.Array() {
			q.flatten(path+"/"+strconv.Itoa(i), item)
		}
	case value.IsObject():
		q.leaves[path] = "{"
		for key, item := range value.ForEach {
			q.flatten(path+strconv.Quote(key.Str), item)
		}
	case value.Type == gjson.String:
		q.leaves[path] = `"` + value.Str // however it was escaped
	default:
		q.leaves[path] = value.Raw
	}
}

// distance counts the literals in which a request differs from this recorded one.
func (q *question) distance(asked question) (differing int) {
	for path, leaf := range q.leaves {
		if given := asked.leaves[path]; given != leaf && !fitsMasks(leaf, given) {
			differing++
		}
	}
	for path := range asked.leaves {
		if q.leaves[path] == "" {
			differing++
		}
	}
	return differing
}

// fitsMasks lets a mask stand for any text, since its secret is not recorded.
func fitsMasks(recorded, given string) bool {
	parts := wire.MaskPattern.Split(quotedNumber().ReplaceAllString(recorded, "$1"), -1)
	if len(parts) < 2 {
		return false
	}
	parts = xslices.Map(parts, regexp.QuoteMeta)
	fits, _ := regexp.MatchString("(?s)^"+strings.Join(parts, ".+")+"$", given) // what cannot be compiled fits nothing
	return fits
}

type answer struct {
	question
	replies []reply // those still to give; the last one stays
}

type answers struct {
	mu    sync.Mutex
	byKey map[string]*answer
	all   []*answer
}

// requestOf returns a call's first request, or nil if it sent none.
func requestOf(call *recording.Call) *wire.Frame {
	for _, frame := range call.Frames {
		if frame.Direction == wire.Out && frame.Kind == wire.Request {
			return frame
		}
	}
	return nil
}

func (a *answers) add(call *recording.Call) {
	request := requestOf(call)
	if request == nil || call.Reply == nil || !isFinal(call.Reply.Value) {
		return
	}
	requests, _ := wire.Parse(request.Body)
	if len(requests) != 1 {
		return
	}
	asked := questionOf(requests[0])
	// Which secret a request has cannot be told, so calls that differ only in theirs are answered in turn.
	key := wire.MaskPattern.ReplaceAllString(asked.key, wire.Mask(""))
	if a.byKey[key] == nil {
		a.byKey[key] = &answer{question: asked}
		a.all = append(a.all, a.byKey[key])
	}
	given := reply{"result", withStandIns(call.Reply.Value.Raw)}
	if call.Reply.IsError {
		given.member = "error"
	}
	a.byKey[key].replies = append(a.byKey[key].replies, given)
}

var (
	maskedNumber = wire.Pattern(`\\*"\[masked:[\w.~-]+~number\]\\*"`)
	quotedNumber = wire.Pattern(`\\*"(\[masked:[\w.~-]+~number\])(\\*"|$)`) // a leaf has no closing quote
	taggedMask   = wire.Pattern(`\[masked:([\w.-]+)\.([a-z2-7]{10})(~\d+)?\]`)
)

// withStandIns gives a reply's secrets values that a client can send back, as it does a token. Patchbay sends no mask.
func withStandIns(reply string) string {
	if !strings.Contains(reply, "[masked:") {
		return reply
	}
	return taggedMask().ReplaceAllString(maskedNumber().ReplaceAllString(reply, "0"), "masked-${1}-${2}")
}

// isFinal is false for a reply that only leads on to a question or a task.
func isFinal(value gjson.Result) bool {
	kind := value.Get("resultType").Str
	return gjson.Valid(value.Raw) && kind != "input_required" && kind != "task" && !value.Get("task.taskId").Exists()
}

func (a *answers) next(request wire.Message) reply {
	asked := questionOf(request)
	found := a.byKey[asked.key]
	if found == nil {
		if found = a.nearest(asked); found == nil {
			return refusal(wire.CodeMethodNotFound, "The recording has no answered "+asked.method+" call.", "")
		} else if found.distance(asked) > 0 {
			const longest = 500
			return refusal(wire.CodeInvalidParams,
				fmt.Sprintf("The recording has no such call. The nearest is %s %s", found.method, wire.Clip(found.params, longest)),
				wire.Object("nearest", wire.Object("method", wire.Quote(found.method), "params", found.params)))
		}
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	given := found.replies[0]
	if len(found.replies) > 1 {
		found.replies = found.replies[1:]
	}
	return given
}

// nearest prefers a call to the same tool, prompt or resource.
func (a *answers) nearest(asked question) (nearest *answer) {
	const otherSubject = 1 << 30
	least := 0
	for _, recorded := range a.all {
		if recorded.method != asked.method {
			continue
		}
		distance := recorded.distance(asked)
		if distance > 0 && recorded.subject != asked.subject {
			distance += otherSubject
		}
		if nearest == nil || distance < least {
			nearest, least = recorded, distance
		}
	}
	return nearest
}
