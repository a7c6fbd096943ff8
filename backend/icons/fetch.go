package icons

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"patchbay/backend/config"
	"patchbay/backend/servers"
	"patchbay/backend/transport"
)

const (
	mostFetched   = 200 // by one Load
	atOnce        = 4
	mostRedirects = 5
	loadTimeout   = 20 * time.Second
)

var (
	errWaiting     = errors.New("it has not been loaded")
	errElsewhere   = errors.New("it is not on the server's own origin")
	errRedirect    = errors.New("it redirects to another origin, or too often")
	errUnreachable = errors.New("it could not be fetched")
)

// fetched is what came of asking for an address.
type fetched struct {
	picture Picture
	err     error
	again   bool // the next Load may do better
}

// originOf returns the host and port of an https address with no credentials in it; else "".
func originOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "https" || parsed.User != nil {
		return ""
	}
	return strings.TrimSuffix(strings.ToLower(parsed.Host), ":443")
}

// Load fetches the icons that a server keeps at its own origin. Nothing else here makes a request.
func (l *Library) Load(ctx context.Context, ref servers.Ref) error {
	report, err := l.Report(ref)
	if err != nil {
		return err
	}
	server, err := l.servers.Resolve(ctx, ref)
	if err != nil {
		return err
	}
	// The server's certificate is trusted as ever, but ours is a credential.
	connections, err := transport.NewPool(config.TLS{CAFile: server.TLS.CAFile, SkipVerify: server.TLS.SkipVerify})
	if err != nil {
		return err
	}
	defer connections.CloseIdleConnections()
	client := &http.Client{Transport: connections, CheckRedirect: checkRedirect}
	ctx, cancel := context.WithTimeout(ctx, loadTimeout)
	defer cancel()
	var group errgroup.Group
	group.SetLimit(atOnce)
	for _, address := range report.wanted[:min(len(report.wanted), mostFetched)] {
		group.Go(func() error {
			l.fetched.Add(address, fetch(ctx, client, address))
			return nil
		})
	}
	return group.Wait()
}

func checkRedirect(next *http.Request, via []*http.Request) error {
	if len(via) > mostRedirects || originOf(next.URL.String()) != originOf(via[0].URL.String()) {
		return errRedirect
	}
	next.Header.Del("Referer")
	return nil
}

func fetch(ctx context.Context, client *http.Client, address string) fetched {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return fetched{err: errScheme}
	}
	response, err := client.Do(request)
	if errors.Is(err, errRedirect) {
		return fetched{err: errRedirect}
	} else if err != nil {
		return fetched{err: errUnreachable, again: true}
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fetched{err: fmt.Errorf("its address answers with HTTP %d", response.StatusCode), again: true}
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, mostBytes+1))
	if err != nil {
		return fetched{err: errUnreachable, again: true}
	}
	claim := response.Header.Get("Content-Type")
	if !strings.HasPrefix(claim, "image/") { // a server's guess, such as text/xml
		claim = ""
	}
	picture, err := pictureOf(data, claim)
	return fetched{picture: picture, err: err}
}
