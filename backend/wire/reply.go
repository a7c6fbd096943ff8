package wire

import (
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// Reply is a server's final word on a request.
type Reply struct {
	Frame   *Frame
	Path    string // where Value is in the frame's body; a task nests it
	Value   gjson.Result
	IsError bool // Value is a JSON-RPC error object, not a result
	// Judged is closed once the warnings about a large reply have been recorded. It is nil if they came first.
	Judged <-chan struct{}

	// Each look into a large Value passes over all of it, so what is read is cached.
	readMembers, readBlocks sync.Once
	members                 memberSeq
	blocks                  []Block
}

// memberSeq gives the keys of an object with their values.
type memberSeq = iter.Seq2[gjson.Result, gjson.Result]

// cacheMembers reads an object once, unless it has too many members to hold.
func cacheMembers(object gjson.Result) memberSeq {
	const mostCached = 64
	var cached [][2]gjson.Result
	for key, value := range object.ForEach {
		if len(cached) == mostCached {
			return object.ForEach
		}
		cached = append(cached, [2]gjson.Result{key, value})
	}
	return func(yield func(key, value gjson.Result) bool) {
		for _, member := range cached {
			if !yield(member[0], member[1]) {
				return
			}
		}
	}
}

func (r *Reply) allMembers() memberSeq {
	r.readMembers.Do(func() { r.members = cacheMembers(r.Value) })
	return r.members
}

// Member returns the first member of Value that has this name.
func (r *Reply) Member(name string) gjson.Result {
	for key, value := range r.allMembers() {
		if key.Str == name {
			return value
		}
	}
	return gjson.Result{}
}

// Blocks returns the content of the reply.
func (r *Reply) Blocks() []Block {
	r.readBlocks.Do(func() { r.blocks = blocksOf(r.Value, r.allMembers()) })
	return r.blocks
}

// Outcome classes the reply. A nil one is that of a message that was due none.
func (r *Reply) Outcome() Outcome {
	switch {
	case r == nil:
		return OK
	case r.IsError:
		return RPCError
	case r.Member("isError").Bool(): // "true" is mistyped, but no success
		return ToolError
	default:
		return OK
	}
}

// Code returns the JSON-RPC error code, or zero for a result.
func (r *Reply) Code() int64 {
	if !r.IsError {
		return 0
	}
	return r.Member("code").Int()
}

// TaskResult returns the result or error inside the status of a 2026 task that
// is over, or nil if it holds neither.
func (r *Reply) TaskResult() *Reply {
	for _, member := range []string{"error", "result"} {
		if value := r.Value.Get(member); value.Type != gjson.Null {
			return &Reply{Frame: r.Frame, Path: r.Path + "." + member, Value: value, IsError: member == "error"}
		}
	}
	return nil
}

// TextBlocks returns those of a result that are text. An error has none, nor has a nil reply.
func (r *Reply) TextBlocks() []Block {
	if r == nil || r.IsError {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.Blocks()), func(block Block) bool { return !block.IsText() })
}

// Text is what a flow's .text means: the TextBlocks, joined.
func (r *Reply) Text() string {
	var texts []string
	for _, block := range r.TextBlocks() {
		texts = append(texts, block.Payload.Str)
	}
	return strings.Join(texts, "\n")
}

// JSON is what a flow's .json means: a result's structuredContent, or else its Text if that is JSON, or else "".
func (r *Reply) JSON(text string) string {
	if r == nil || r.IsError {
		return ""
	}
	structured := r.Member("structuredContent").Raw
	if structured == "" && CheckJSON(text) == nil {
		return text
	}
	return structured
}
