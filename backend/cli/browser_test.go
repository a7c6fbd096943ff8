//go:build unix

package cli_test

import (
	"io"
	"log"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
)

// browser URL is a person at the demo's consent page. The file "choice" says what they do:
//
//	approve (the default), deny
//	close   leaves the page unanswered
//	stale   first comes back with another sign-in's state, then approves
//	remote  approves on another machine, and prints the address that it cannot reach
//
// Each visit adds a line to the file "visits".
func browser() {
	visits := must(os.OpenFile("visits", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600))
	must(visits.WriteString(os.Args[1] + "\n"))
	written, _ := os.ReadFile("choice")
	choice, button := strings.TrimSpace(string(written)), "approve"
	client := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	read := func(response *http.Response, err error) (page, location string) {
		defer must(response, err).Body.Close()
		return string(must(io.ReadAll(response.Body))), response.Header.Get("Location")
	}
	page, back := read(client.Get(os.Args[1]))
	switch choice {
	case "close":
		return
	case "deny":
		button = choice
	}
	if id := regexp.MustCompile(`name="id" value="(\w+)"`).FindStringSubmatch(page); id != nil {
		action := must(must(url.Parse(os.Args[1])).Parse("/consent")).String()
		_, back = read(client.PostForm(action, url.Values{"id": {id[1]}, "choice": {button}}))
	}
	switch choice {
	case "remote":
		must(os.Stdout.WriteString(back + "\n"))
		return
	case "stale":
		read(client.Get(strings.Replace(back, "state=", "state=old", 1)))
	}
	read(client.Get(back))
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
