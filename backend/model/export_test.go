package model

import (
	"net/http"
	"testing"
)

// UseTransport takes the network's place until the test ends.
func UseTransport(t *testing.T, network http.RoundTripper) {
	client := sharedClient()
	pool := client.Transport
	client.Transport = network
	t.Cleanup(func() { client.Transport = pool })
}
