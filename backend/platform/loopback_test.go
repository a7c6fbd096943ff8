package platform

import "testing"

func TestLoopback(t *testing.T) {
	for host, want := range map[string]bool{
		"localhost": true, "LocalHost.": true, "a.b.localhost": true, "127.9.9.9": true, "::1": true, "::ffff:127.0.0.1": true,
		"": false, "notlocalhost": false, "localhost.example": false, "127.0.0.1.example": false, "0.0.0.0": false, "::": false,
	} {
		if Loopback(host) != want {
			t.Errorf("Loopback(%q) is not %v", host, want)
		}
	}
	for address, want := range map[string]string{"App.localhost.:80": "127.0.0.1:80", "[::1]:80": "[::1]:80"} {
		if got := ListenAddress(address); got != want {
			t.Errorf("ListenAddress(%q) is %q", address, got)
		}
	}
}
