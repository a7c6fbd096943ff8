package apps

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

var errLeft = errors.New("the app reloaded or closed before it answered")

// ask sends the app a request, and waits for its result. The caller holds no lock.
func (v *View) ask(ctx context.Context, loaded *document, method, params string) (gjson.Result, error) {
	answered := make(chan gjson.Result, 1)
	v.mu.Lock()
	if loaded.life.Err() != nil {
		v.mu.Unlock()
		return gjson.Result{}, errLeft
	}
	v.serial++
	id := strconv.Itoa(v.serial)
	loaded.awaited[id] = awaited{method, answered}
	v.send(summaryOf(method, parse(params)), wire.Object("jsonrpc", `"2.0"`, "id", id, "method", wire.Quote(method), "params", params), false)
	v.mu.Unlock()

	select {
	case answer := <-answered:
		if failure := answer.Get("error"); failure.Exists() {
			return gjson.Result{}, fmt.Errorf("the app answered with an error: %s", wire.DescribeError(failure))
		}
		if !answer.Get("result").IsObject() {
			return gjson.Result{}, errors.New("the app's answer has no result object")
		}
		return answer.Get("result"), nil
	case <-loaded.life.Done():
		return gjson.Result{}, errLeft
	case <-ctx.Done():
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if delete(loaded.awaited, id); loaded.life.Err() == nil {
		v.notify("notifications/cancelled", wire.Object("requestId", id))
	}
	return gjson.Result{}, context.Cause(ctx)
}

// awaited is a request of ours that the app has yet to answer.
type awaited struct {
	method   string
	answered chan<- gjson.Result
}

func (v *View) takeAnswer(message gjson.Result) {
	id := message.Get("id")
	entry := Entry{Kind: FromApp, Summary: "Answer to " + id.String(), Body: message.Raw}
	if request, found := v.loaded.awaited[id.Raw]; found {
		delete(v.loaded.awaited, id.Raw)
		entry.Summary, entry.Problem = "Answer to "+request.method, message.Get("error").Exists()
		request.answered <- message
	}
	v.log(entry)
	if id.Raw == teardownID {
		v.torn()
	}
}
