package session

import (
	"strconv"
	"sync"

	"github.com/tidwall/gjson"

	"patchbay/backend/wire"
)

// pendingRequests gives out ids, and finds the request that each reply is for.
type pendingRequests struct {
	mu     sync.Mutex
	lastID int64
	byID   map[string]*exchange // by the text of the id
}

func (p *pendingRequests) nextID() (id string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for id == "" || p.byID[id] != nil { // raw text may have taken it
		p.lastID++
		id = strconv.FormatInt(p.lastID, 10)
	}
	return id
}

// add reports false if the request's id is taken.
func (p *pendingRequests) add(request *exchange) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.byID[request.id] != nil {
		return false
	}
	p.byID[request.id] = request
	return true
}

func (p *pendingRequests) remove(request *exchange) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.byID[request.id] == request {
		delete(p.byID, request.id)
	}
}

// withdrawListen handles a server that closes a subscription by cancelling its request.
func (p *pendingRequests) withdrawListen(id string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if request := p.byID[id]; request != nil && request.method == listenMethod {
		request.settle(nil, errWithdrawn)
	}
}

// answeredBy finds the request that a reply answers, with a remark when the server
// named it wrongly. owner and carrier are those of the stream that it came on, if any.
func (p *pendingRequests) answeredBy(message wire.Message, owner *call, carrier *exchange) (request *exchange, remark string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if request := p.byID[message.ID.Raw]; request != nil {
		return request, ""
	}
	if request := p.byID[message.ID.String()]; request != nil && message.ID.Type == gjson.String {
		return request, "The server echoes a numeric id as a string. A reply must carry the id as it was sent."
	}
	if request := p.byID[strconv.FormatFloat(message.ID.Num, 'f', -1, 64)]; request != nil && message.ID.Type == gjson.Number {
		return request, "The server writes a whole id in another form, such as 1.0. A reply must carry the id as it was sent."
	}
	switch {
	case message.Kind == wire.Result && message.ID.Type != gjson.Null:
		return nil, ""
	case message.ID.Type == gjson.Null && carrier == nil && p.byID["null"] != nil:
		return p.byID["null"], ""
	case carrier != nil && p.byID[carrier.id] == carrier:
		return carrier, ""
	case carrier == nil && owner == nil && message.ID.Type == gjson.Null:
		return p.sole(), "The server replied without an id. The reply was taken for the only request that was waiting."
	}
	return nil, ""
}

// neverUsed reports whether an id is none that the session has given out.
func (p *pendingRequests) neverUsed(id gjson.Result) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return id.Type != gjson.Null && (id.Int() < 1 || id.Int() > p.lastID)
}

// sole returns the request that is waiting, if there is just one.
func (p *pendingRequests) sole() (sole *exchange) {
	for _, request := range p.byID {
		if request.method == listenMethod {
			continue
		}
		if sole != nil {
			return nil
		}
		sole = request
	}
	return sole
}
