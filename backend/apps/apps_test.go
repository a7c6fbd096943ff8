package apps

import (
	"context"
	"flag"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"patchbay/backend/wire"
)

func init() { _ = flag.Set("rapid.seed", "1") }

func pageOf(t *testing.T, html, ui string) Page {
	t.Helper()
	page, err := NewPage(parse(`{"contents":[`+wire.Object("mimeType", wire.Quote(wire.AppMimeType), "text", wire.Quote(html))+`]}`), parse(`{"_meta":{"ui":`+ui+`}}`))
	if err != nil {
		t.Fatal(err)
	}
	return page
}

func TestPolicyGrantsOnlyOrigins(t *testing.T) {
	for domain, want := range map[string]string{
		"https://api.example.com": "https://api.example.com", "wss://*.example.com:8443/a/": "wss://*.example.com:8443/a/",
		"example.com": "https://example.com", "http://localhost:*": "http://localhost:*",
		"*": "", "https:": "", "https://*": "", "'self'": "", "data:": "", "wails://wails": "", "wails": "", "http://*.localhost": "",
		"HTTP://Wails.localhost": "", "http://wails.localhost:34115": "", "https://a.com https://b.com": "", "https://a.com\n": "",
	} {
		p := newPolicy(parse(`{"csp":{"connectDomains":[` + wire.Quote(domain) + `]}}`))
		if got := strings.Join(p.connect, " "); got != want || (want == "") != (len(p.refused) == 1) {
			t.Errorf("%q: granted %q, refused %q", domain, got, p.refused)
		}
	}
}

func TestNoDeclarationAddsADirectiveOrAKeyword(t *testing.T) {
	plain := policy{}.header()
	pieces := rapid.SampledFrom([]string{"https://", "a.com", "*", ".", ";", ",", " ", "\n", "'unsafe-eval'", "/", ":", "script-src", "%3B"})
	rapid.Check(t, func(t *rapid.T) {
		domain := strings.Join(rapid.SliceOfN(pieces, 1, 6).Draw(t, "pieces"), "")
		header := newPolicy(parse(`{"csp":{"resourceDomains":[` + wire.Quote(domain) + `]}}`)).header()
		for _, mark := range []string{";", ",", "'", "\n", " *"} {
			if strings.Count(header, mark) != strings.Count(plain, mark) {
				t.Fatalf("%q gave %s", domain, header)
			}
		}
	})
}

func TestSiteServesOnlyThePublishedAddress(t *testing.T) {
	var site Site
	defer site.Close()
	address, withdraw, err := site.Publish(pageOf(t, "\uFEFF<!-- a -->\n<!DOCTYPE html>\n<p>hi", `{"csp":{"connectDomains":["a.com"]}}`))
	if err != nil {
		t.Fatal(err)
	}
	get := func(address, host string) (int, string) {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
		request.Host = host
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body)
		return response.StatusCode, response.Header.Get("Content-Security-Policy") + string(body)
	}
	if _, text := get(address, ""); !strings.Contains(text, "connect-src https://a.com;") || !strings.Contains(text, "<!DOCTYPE html><script>") || strings.Count(text, "\n") != 2 {
		t.Fatalf("got %s", text)
	}
	rebound, _ := get(address, "rebound.example")
	guessed, _ := get(address+"x", "")
	withdraw()
	if gone, _ := get(address, ""); rebound != 404 || guessed != 404 || gone != 404 {
		t.Fatalf("got %d, %d and %d", rebound, guessed, gone)
	}
}

type silentServer struct{}

func (silentServer) Request(ctx context.Context, _, _ string) (string, string) {
	<-ctx.Done()
	return "{}", ""
}

func TestAnAppCannotPressTheUser(t *testing.T) {
	v := NewView(pageOf(t, "<p>", "{}"), silentServer{}, Subject{})
	defer v.Close()
	ask := func(method, params string) gjson.Result {
		v.Receive(wire.Object("jsonrpc", `"2.0"`, "id", "1", "method", wire.Quote(method), "params", params))
		return parse(wire.Array(v.Next(time.Minute).Messages)).Get("0")
	}
	wants := func(got gjson.Result, path, part string) {
		t.Helper()
		if !strings.Contains(got.Get(path).String(), part) {
			t.Fatalf("%s of %s lacks %q", path, got.Raw, part)
		}
	}
	wants(ask("ui/request-display-mode", `{"mode":"fullscreen"}`), "result.mode", string(fullscreen))
	v.SetMode(inline)
	wants(ask("ui/request-display-mode", `{"mode":"fullscreen"}`), "result.mode", string(inline))

	ask("ui/open-link", `{"url":"https://a.example/"}`)
	wants(ask("ui/open-link", `{"url":"https://b.example/"}`), "error.message", "another link")
	settle := func(err error) (opened string, answer gjson.Result) {
		_ = v.SettleLink("https://b.example/", func(link string) error { opened = link; return err })
		return opened, parse(v.Next(time.Minute).Messages[0])
	}
	if link, _ := settle(nil); link != "" {
		t.Fatalf("opened %s", link)
	}
	ask("ui/open-link", `{"url":"https://b.example/"}`)
	link, answer := settle(io.ErrClosedPipe)
	if link != "https://b.example/" {
		t.Fatalf("opened %q", link)
	}
	wants(answer, "result.isError", "true")

	ask("ui/initialize", `{"appCapabilities":{"availableDisplayModes":["inline"]}}`)
	if v.SetMode(fullscreen); v.state.Mode != inline {
		t.Fatal("it is in a mode that it does not declare")
	}

	for range mostUnderWay {
		ask(wire.CallTool, "{}")
	}
	wants(ask(wire.CallTool, "{}"), "error.message", "under way")
	wants(ask("sampling/createMessage", "{}"), "error.code", "-32601")
}

func TestARequestEndsUnansweredWhenItsAppCancelsItOrReloads(t *testing.T) {
	for _, ending := range []string{`"method":"notifications/cancelled","params":{"requestId":7}`, `"id":0,"method":"ui/initialize"`} {
		v := NewView(pageOf(t, "<p>", "{}"), silentServer{}, Subject{})
		v.Receive(`{"jsonrpc":"2.0","id":7,"method":"tools/call"}`)
		v.Receive(`{"jsonrpc":"2.0",` + ending + `}`)
		v.workers.Wait()
		if sent := wire.Array(v.Next(time.Minute).Messages); strings.Contains(sent, `"id":7`) {
			t.Errorf("after %s it was sent %s", ending, sent)
		}
		v.Close()
	}
}
