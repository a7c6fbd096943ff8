package wire

import (
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// The limits on what a server may send.
const (
	MaxFrameBytes = 256 << 20
	MaxDepth      = 1000
)

// The reasons why text is not a message.
var (
	ErrNotJSON    = errors.New("not valid JSON")
	ErrNotMessage = errors.New("JSON, but not a JSON-RPC message")
	ErrTooDeep    = errors.New("nested deeper than the limit of 1,000 levels")
	ErrTooLarge   = errors.New("larger than the limit of 256 MiB a frame")
)

// Message is a JSON-RPC message, read in place.
type Message struct {
	Kind   Kind
	ID     gjson.Result
	Method string
	Params gjson.Result
	Value  gjson.Result // the result or the error
	Body   string
}

// Frame returns the record of the message.
func (m Message) Frame(direction Direction, at time.Time) *Frame {
	return &Frame{At: at, Direction: direction, Kind: m.Kind, Method: m.Method, RPCID: m.ID.Raw, Body: m.Body}
}

// Reply returns a result or an error as the reply that frame holds.
func (m Message) Reply(frame *Frame) *Reply {
	return &Reply{Frame: frame, Path: string(m.Kind), Value: m.Value, IsError: m.Kind == Error}
}

// Parse reads the message in body, or each message of a batch. It is lenient
// about all that leaves the meaning clear: a BOM, padding, no "jsonrpc".
func Parse(body string) ([]Message, error) {
	text := strings.TrimPrefix(body, "\uFEFF")
	peek := meanwhile(text, Peek)
	if err := CheckJSON(text); err != nil {
		return nil, err
	}
	value := gjson.Parse(text)
	if !value.IsArray() {
		message := peek()
		if message.Kind == Stray {
			return nil, ErrNotMessage
		}
		message.Body = body
		return []Message{message}, nil
	}
	var batch []Message
	for _, item := range value.Array() {
		message := Peek(item.Raw)
		if message.Kind == Stray {
			return nil, ErrNotMessage
		}
		batch = append(batch, message)
	}
	if len(batch) == 0 {
		return nil, ErrNotMessage
	}
	return batch, nil
}

// Peek reads what it can of a message that may be broken or cut short.
func Peek(body string) Message {
	message := Message{Kind: Stray, Body: body}
	root := gjson.Parse(body)
	if !root.IsObject() {
		return message
	}
	var method, result, failure gjson.Result
	versioned := false
	for key, value := range root.ForEach {
		switch key.Str {
		case "jsonrpc":
			versioned = true
		case "id":
			message.ID = value
		case "method":
			method = value
		case "params":
			message.Params = value
		case "result":
			result = value
		case "error":
			failure = value
		}
	}
	hasID := message.ID.Type != gjson.Null
	switch {
	// A JSON log line may well have a "method" or an "error" of its own.
	case !versioned && (!hasID || method.Exists()) && !strings.Contains(method.Str, "/"):
	case failure.Type != gjson.Null:
		message.Kind, message.Value = Error, failure
	case result.Exists():
		message.Kind, message.Value = Result, result
	case method.Type == gjson.String && hasID:
		message.Kind, message.Method = Request, method.Str
	case method.Type == gjson.String:
		message.Kind, message.Method = Notification, method.Str
	}
	return message
}

// CheckJSON reports whether text is one JSON value within the nesting limit.
func CheckJSON(text string) error {
	isTooDeep := meanwhile(text, tooDeep)
	// Unlike gjson, jsontext bounds its recursion, so it need not wait for the depth.
	valid := jsontext.Value(BytesOf(text)).IsValid(lenient...)
	switch {
	case isTooDeep():
		return ErrTooDeep
	case !valid:
		return ErrNotJSON
	}
	return nil
}

// meanwhile starts reading a long text on another processor. A short one is read when the result is asked for.
func meanwhile[T any](text string, read func(string) T) (result func() T) {
	const long = 256 << 10
	result = func() T { return read(text) }
	if len(text) > long {
		result = sync.OnceValue(result)
		go result()
	}
	return result
}

func tooDeep(text string) bool {
	if len(text) <= MaxDepth {
		return false
	}
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '[', '{':
			if depth++; depth > MaxDepth {
				return true
			}
		case ']', '}':
			depth--
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		}
	}
	return false
}
