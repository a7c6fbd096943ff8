package icons_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"patchbay/backend/config"
	. "patchbay/backend/coretest"
	"patchbay/backend/mcptest"
	"patchbay/backend/registry"
	"patchbay/backend/wire"
)

func TestMain(m *testing.M) { Main(m) }

func drawing(title string) string {
	return `<svg xmlns="http://www.w3.org/2000/svg"><title>` + title + `</title></svg>`
}

func embedded(title string, members ...string) string {
	return wire.Object(append(members, "src", wire.Quote("data:image/svg+xml,"+drawing(title)))...)
}

func at(address string) string { return wire.Object("src", wire.Quote(address)) }

func tool(name string, icons ...string) string {
	return wire.Object("name", wire.Quote(name), "inputSchema", `{"type":"object"}`, "icons", wire.Array(icons))
}

func shown(b *Bench, name, theme string) string {
	picture, _ := b.Icons.Picture(b.Ref("s"), registry.Tool, name, theme)
	return string(picture.Data)
}

func TestTheBestIconThatIsSafeIsChosen(t *testing.T) {
	b := Open(t).Add(Stdio("s", mcptest.Options{Tools: []string{
		tool("themed", embedded("any"), embedded("dark", "theme", `"dark"`)),
		tool("sized", embedded("16", "sizes", `["16x16"]`), embedded("512", "sizes", `["512x512"]`), embedded("48", "sizes", `["48x48"]`)),
		tool("second", at("file:///icon.png"), embedded("second", "theme", `"dark"`)),
		tool("file", at("file:///icon.png")), tool("odd", "7", "null"), tool("remote", at("https://icons.example/a.png")),
	}}))
	Must(b.Pool.List(t.Context(), b.Ref("s"), registry.Tool))(t)
	for _, test := range [][3]string{{"themed", "light", "any"}, {"themed", "dark", "dark"}, {"sized", "light", "48"}, {"second", "light", "second"}} {
		Equal(t, shown(b, test[0], test[1]), drawing(test[2]))
	}
	report := Must(b.Icons.Report(b.Ref("s")))(t)
	Equal(t, report.Loadable, 0)
	Equal(t, fmt.Sprint(report.Refusals), "[{its address is neither a data: nor an https: URI 2 File} {it is not on the server's own origin 1 Remote}]")
}

func TestAnIconIsFetchedOnlyOnRequestFromItsOwnOriginWithoutCredentials(t *testing.T) {
	var asked, strayed atomic.Int32
	other := httptest.NewTLSServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strayed.Add(1) }))
	defer other.Close()
	routes := http.NewServeMux()
	own := httptest.NewTLSServer(routes)
	t.Cleanup(func() { own.CloseClientConnections(); own.Close() })
	routes.Handle("/mcp", mcptest.Handler(mcptest.Options{Tools: []string{
		tool("own", at(own.URL+"/a.svg")), tool("same", at(own.URL+"/a.svg")), tool("other", at(other.URL+"/a.svg")),
		tool("away", at(own.URL+"/away")), tool("gone", at(own.URL+"/gone")), tool("login", at(strings.Replace(own.URL, "//", "//me:pw@", 1)+"/a.svg")),
	}}))
	routes.Handle("/away", http.RedirectHandler(other.URL, http.StatusFound))
	routes.HandleFunc("/a.svg", func(w http.ResponseWriter, r *http.Request) {
		asked.Add(1)
		_, _ = io.WriteString(w, drawing("own"+r.Header.Get("X-Team")+r.Header.Get("Authorization")))
	})
	b := Open(t).Add(config.Server{
		Name: "s", Transport: config.HTTP, URL: own.URL + "/mcp", TLS: config.TLS{SkipVerify: true}, Headers: []config.Pair{{Name: "X-Team", Value: "blue"}},
	})
	Must(b.Pool.List(t.Context(), b.Ref("s"), registry.Tool))(t)
	Equal(t, shown(b, "own", "light"), "")
	Equal(t, Must(b.Icons.Report(b.Ref("s")))(t).Loadable, 3)
	Equal(t, asked.Load(), 0)

	Check(t, b.Icons.Load(t.Context(), b.Ref("s")))
	Equal(t, shown(b, "same", "light"), drawing("own"))
	Equal(t, asked.Load(), 1)
	Equal(t, strayed.Load(), 0)
	report := Must(b.Icons.Report(b.Ref("s")))(t)
	Equal(t, report.Loadable, 1) // what was not found may be there next time
	Contains(t, fmt.Sprint(report.Refusals), "own origin 2 Other", "redirects to another origin", "HTTP 404")
}
