package apps

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFileNameIsSafe(t *testing.T) {
	for uri, want := range map[string]string{
		"file:///report%202.csv?x=1": "report 2.csv", "file:///a/..%2F..%2F.bashrc": "bashrc", `C:\Windows\a.dll`: "a.dll", "file://notes.txt": "notes.txt",
		"file:///100%.txt": "100%.txt", "file:///": "download", "file:///..": "download", "": "download", "file:///NUL.txt": "_NUL.txt", "file:///-rf": "rf",
		"file:///a%E2%80%AEfdp.exe": "afdp.exe", "file:///a%00%0Ab:c.txt.%20": "a b_c.txt", "file:///a.pdf%20%20%20%E3%85%A4%20.exe": "a.pdf .exe",
		"file:///Report #3.csv": "Report #3.csv", "file:///Report%20#3": "Report #3", "file:///v1.2#3.csv": "v1.2#3.csv", "file:///C#/a.cs": "a.cs",
		"file:///Why?.txt": "Why_.txt", "file:///5% #1.csv": "5% #1.csv", "file:///a.pdf#page=2": "a.pdf", "file:///a.html#top": "a.html", "x://s/a?v=1.2": "a",
		"file:///x" + strings.Repeat("é", 200) + ".txt": "x" + strings.Repeat("é", 59) + ".txt",
	} {
		if got := safeFileName(nameInURI(uri)); got != want {
			t.Errorf("%q gave %q, want %q", uri, got, want)
		}
	}
}

type fileServer struct{ reads int }

func (s *fileServer) Request(context.Context, string, string) (string, string) {
	s.reads++
	return `{"contents":[{"text":"read"}]}`, ""
}

const oneFile = `{"contents":[{"type":"resource","resource":{"uri":"file:///a.txt","text":"a"}}]}`

func TestEachFileOfADownloadWaitsForTheUser(t *testing.T) {
	server, dir, opened := &fileServer{}, t.TempDir(), ""
	desktop := Desktop{
		AskWhereToSave: func(name string) (string, error) { return filepath.Join(dir, name), nil },
		OpenLink:       func(address string) error { opened = address; return nil },
	}
	p := openPage(t, server, "{}")
	p.post("1", downloadFile, `{"contents":[{"type":"resource","resource":{"uri":"file:///../a.bin","blob":"AAE="}},
		{"type":"resource_link","uri":"notes://b","name":"../b.txt"},{"type":"resource_link","uri":"https://a.example/c.zip"}]}`)
	id := p.now().Download.ID
	equal(t, server.reads, 0)

	path, err := p.TakeFile(t.Context(), id, 0, Desktop{AskWhereToSave: func(string) (string, error) { return "", nil }})
	equal(t, path == "" && err == nil && !p.now().Download.Files[0].Taken, true)
	for at, want := range [][2]string{{"a.bin", "\x00\x01"}, {"b.txt", "read"}} {
		_, err := p.TakeFile(t.Context(), id, at, desktop)
		equal(t, err, nil)
		data, _ := os.ReadFile(filepath.Join(dir, want[0]))
		equal(t, string(data), want[1])
	}
	p.now()
	equal(t, len(p.unread), 0)
	_, err = p.TakeFile(t.Context(), id, 2, desktop)
	equal(t, err, nil)
	equal(t, opened, "https://a.example/c.zip")
	equal(t, server.reads, 1)
	equal(t, p.sent("id", "1").Get("result").Raw, "{}")
}

func TestTheUsersWordHoldsOnlyForTheDownloadThatWasShown(t *testing.T) {
	p := openPage(t, silentServer{}, "{}")
	p.post("1", downloadFile, oneFile)
	shown := p.now().Download.ID
	p.post("2", downloadFile, oneFile)
	equal(t, p.sent("id", "2").Get("error.message").Str, "another download is waiting for the user")

	p.post("", "notifications/cancelled", `{"requestId":1}`)
	p.post("3", downloadFile, oneFile)
	_, err := p.TakeFile(t.Context(), shown, 0, Desktop{})
	equal(t, err.Error(), "the app no longer offers that file")
	p.DeclineDownload(p.now().Download.ID)
	equal(t, p.sent("id", "3").Get("result").Raw, `{"isError":true}`)

	for _, contents := range []string{`[]`, `{}`, `[{"type":"text"}]`, `[{"type":"resource_link"}]`, `[{"type":"resource","resource":{"blob":"*"}}]`, `[{"type":"resource"}]`} {
		p.post("4", downloadFile, `{"contents":`+contents+`}`)
		equal(t, p.sent("id", "4").Get("error.code").Int(), -32602)
	}
	equal(t, p.now().Download, nil)
}

// lateServer does something while a file is being read, and then answers all the same.
type lateServer struct{ meanwhile func(context.Context) }

func (s *lateServer) Request(ctx context.Context, _, _ string) (string, string) {
	s.meanwhile(ctx)
	return `{"contents":[{"text":"read"}]}`, ""
}

func TestAFileIsNotSavedOnceItsOfferHasEnded(t *testing.T) {
	for _, ending := range []string{"decline", "cancel", "reload", "close"} {
		t.Run(ending, func(t *testing.T) {
			server := &lateServer{}
			p := openPage(t, server, "{}")
			p.post("1", downloadFile, `{"contents":[{"type":"resource_link","uri":"notes://a"}]}`)
			id := p.now().Download.ID
			server.meanwhile = func(ctx context.Context) {
				switch ending {
				case "decline":
					p.DeclineDownload(id)
				case "cancel":
					p.post("", "notifications/cancelled", `{"requestId":1}`)
				case "reload":
					p.post("2", "ui/initialize", "{}")
				case "close":
					p.torn()
					p.Close()
				}
				<-ctx.Done()
			}
			path, err := p.TakeFile(t.Context(), id, 0, Desktop{AskWhereToSave: func(string) (string, error) {
				t.Error("the dialog opened")
				return "", nil
			}})
			equal(t, path, "")
			equal(t, err, nil)
		})
	}
}
