package gosdk

import (
	"context"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"patchbay/backend/wire"
)

// player is a server in memory, which shakes hands soundly and then gives one recorded result.
type player struct {
	revision, method string
	result           []byte
	greeted          bool

	replies chan jsonrpc.Message
	closed  chan struct{}
	closing sync.Once
}

func newPlayer(revision, method string, result []byte) *player {
	// The client hides why it refused a first `server/discover`, so that one too is played after a sound handshake.
	return &player{revision: revision, method: method, result: result, greeted: method == "initialize", replies: make(chan jsonrpc.Message, 1), closed: make(chan struct{})}
}

func (p *player) Connect(context.Context) (mcp.Connection, error) { return p, nil }

func (p *player) SessionID() string { return "" }

func (p *player) Close() error {
	p.closing.Do(func() { close(p.closed) })
	return nil
}

func (p *player) Read(context.Context) (jsonrpc.Message, error) {
	select {
	case reply := <-p.replies:
		return reply, nil
	case <-p.closed:
		return nil, io.EOF
	}
}

func (p *player) Write(_ context.Context, message jsonrpc.Message) error {
	request, ok := message.(*jsonrpc.Request)
	if !ok || !request.IsCall() {
		return nil
	}
	reply := &jsonrpc.Response{ID: request.ID}
	switch {
	case !p.greeted:
		p.greeted, reply.Result = true, []byte(p.greeting())
	case request.Method == p.method:
		reply.Result = p.result
	default:
		reply.Error = &jsonrpc.Error{Code: wire.CodeMethodNotFound, Message: "not recorded"}
	}
	select {
	case p.replies <- reply:
	case <-p.closed:
	}
	return nil
}

// greeting serves as the result of either handshake.
func (p *player) greeting() string {
	revision := wire.Quote(p.revision)
	return wire.Object("resultType", `"complete"`, "protocolVersion", revision, "supportedVersions", "["+revision+"]",
		"capabilities", `{"tools":{},"prompts":{},"resources":{},"completions":{}}`, "serverInfo", `{"name":"recorded","version":"0"}`)
}
