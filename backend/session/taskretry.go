package session

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"time"

	"patchbay/backend/conform"
	"patchbay/backend/platform"
	"patchbay/backend/wire"
)

// longestBackoff bounds our own waits between tries. A server may ask for longer.
const longestBackoff = 10 * time.Second

// request makes a request about the task, and again after a failure that may
// pass, until the call's time is up. None of them runs the tool a second time.
func (t *followedTask) request(method, params string) (*wire.Reply, error) {
	for backoff := time.Duration(t.interval.Load()); ; backoff = min(2*backoff, longestBackoff) {
		reply, response, err := t.attempt(method, params)
		if t.call.ctx.Err() != nil || t.rpc.life.Err() != nil {
			return reply, err
		}
		if !mayPass(method, response, reply, err) {
			t.setback.Store(nil)
			return reply, err
		}
		if err == nil {
			err = errors.New(wire.DescribeError(reply.Value))
		}
		setback := method + " failed: " + err.Error()
		if last := t.setback.Swap(&setback); last == nil || *last != setback {
			t.rpc.log(t.call, wire.Warning, setback+". The task may be unharmed, so this is tried again until the call times out.")
		}
		platform.Pause(t.call.ctx, max(backoff, time.Duration(t.interval.Load()), retryAfter(response)))
	}
}

// attempt makes one request, and also returns the head of its response on Streamable HTTP.
func (t *followedTask) attempt(method, params string) (*wire.Reply, *conform.Response, error) {
	x := newExchange(t.call, t.rpc.pending.nextID(), method)
	params = t.rpc.withMeta(t.call, method, params)
	body := wire.Object("jsonrpc", `"2.0"`, "id", x.id, "method", wire.Quote(method), "params", params)
	reply, err := t.rpc.exchange(t.call.ctx, &wire.Frame{Kind: wire.Request, Method: method, RPCID: x.id, Body: body}, params, x)
	return reply, x.response.Load(), err
}

// mayPass reports whether a request failed in a way that says nothing of its task. response is nil where there was none.
func mayPass(method string, response *conform.Response, reply *wire.Reply, err error) bool {
	status := http.StatusOK
	if response != nil {
		status = response.Status
	}
	if err == nil {
		busy := []int{http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}
		// Any other error from `tasks/result` is the tool's own.
		return reply.IsError && slices.Contains(busy, status) || reply.Code() == wire.CodeInternal && method != "tasks/result"
	}
	failure := wire.AsFailure(err, wire.StageHTTP)
	status = max(status, failure.Status)
	refused := status >= 300 && status < 500 && status != http.StatusRequestTimeout && status != http.StatusTooManyRequests
	onTheWay := []wire.Stage{wire.StageDNS, wire.StageConnect, wire.StageTLS, wire.StageHTTP}
	return !refused && !isOverLimit(err) && slices.Contains(onTheWay, failure.Stage)
}

// retryAfter is the wait that a response asks for, in seconds or as a date.
func retryAfter(response *conform.Response) time.Duration {
	if response == nil {
		return 0
	}
	value := response.Header.Get("Retry-After")
	if at, err := http.ParseTime(value); err == nil {
		return time.Until(at)
	}
	seconds, _ := strconv.ParseInt(value, 10, 32) // zero for what is no number
	return time.Duration(seconds) * time.Second
}

// withSetback adds to a timeout the failure that used the time up.
func (t *followedTask) withSetback(err error) error {
	failure, failed := errors.AsType[*wire.Failure](err)
	setback := t.setback.Load()
	if !failed || setback == nil || !errors.Is(err, context.Cause(t.call.ctx)) {
		return err
	}
	explained := *failure
	explained.Message += "; the last " + *setback
	return &explained
}
