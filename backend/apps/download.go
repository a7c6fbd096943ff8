package apps

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"patchbay/backend/platform"
	"patchbay/backend/reject"
	"patchbay/backend/wire"
)

const (
	downloadFile = "ui/download-file"
	mostFiles    = 20
)

// Download is the files that an app asks the user to save. It is replaced, never changed.
type Download struct {
	ID      int    `json:"id"` // so that the user's word holds only for what was shown
	Files   []File `json:"files"`
	request string
	life    context.Context // ends with the offer
	end     context.CancelFunc
}

// File is in the request itself, on the app's server, or on the web.
type File struct {
	Name  string         `json:"name"`
	Size  int            `json:"size"`           // of one in the request
	URI   string         `json:"uri"`            // of one on the server
	Link  *platform.Link `json:"link,omitempty"` // to one on the web
	Taken bool           `json:"taken"`
	data  []byte
}

// Desktop is where a download goes.
type Desktop struct {
	// AskWhereToSave returns "" when the user cancels.
	AskWhereToSave func(name string) (string, error)
	OpenLink       func(address string) error
}

func (v *View) askForDownload(id string, contents gjson.Result) (failure string) {
	if v.state.Download != nil {
		return Failure(codeRefused, "another download is waiting for the user")
	}
	items := contents.Array()
	if !contents.IsArray() || len(items) == 0 || len(items) > mostFiles {
		return Failure(wire.CodeInvalidParams, "contents must be an array of 1 to %d resources", mostFiles)
	}
	v.serial++
	download := &Download{ID: v.serial, request: id}
	for at, item := range items {
		file, err := fileOf(item)
		if err != nil {
			return Failure(wire.CodeInvalidParams, "contents[%d]: %v", at, err)
		}
		download.Files = append(download.Files, file)
	}
	download.life, download.end = context.WithCancel(v.loaded.life)
	v.state.Download = download
	return ""
}

func fileOf(item gjson.Result) (File, error) {
	switch uri := item.Get("uri").Str; item.Get("type").Str {
	case "resource":
		data, err := bytesOf(item.Get("resource"))
		return File{Name: safeFileName(nameInURI(item.Get("resource.uri").Str)), Size: len(data), data: data}, err
	case "resource_link":
		if uri == "" || len(uri) > longestBody {
			return File{}, errors.New("the link needs a uri of at most 16 KiB")
		}
		name := safeFileName(cmp.Or(item.Get("name").Str, nameInURI(uri)))
		if _, err := platform.WebURL(uri); err != nil {
			return File{Name: name, URI: uri}, nil //nolint:nilerr // it is the server's
		}
		// Fetching it here would let the app reach what its policy forbids.
		link := platform.InspectLink(uri)
		return File{Name: name, Link: &link}, nil
	}
	return File{}, errors.New(`the type must be "resource" or "resource_link"`)
}

func bytesOf(resource gjson.Result) ([]byte, error) {
	if text := resource.Get("text"); text.Type == gjson.String {
		return []byte(text.Str), nil
	}
	blob := resource.Get("blob")
	data, err := base64.StdEncoding.DecodeString(blob.Str)
	if blob.Type != gjson.String || err != nil {
		return nil, errors.New("the resource has neither text nor a blob in base64")
	}
	return data, nil
}

// TakeFile saves a file of a download where the user says, or hands its link to the browser. It returns
// the path, if any. The app is answered once all of its files are taken.
func (v *View) TakeFile(ctx context.Context, downloadID, at int, desktop Desktop) (path string, err error) {
	v.mu.Lock()
	download := v.state.Download
	v.mu.Unlock()
	if download == nil || download.ID != downloadID || at < 0 || at >= len(download.Files) {
		return "", reject.NotFound("the app no longer offers that file")
	}
	file := download.Files[at]
	if file.Link != nil {
		err = desktop.OpenLink(addressOf(file.Link))
	} else if path, err = v.saveFile(ctx, download.life, file, desktop); path == "" {
		return "", err
	}
	if err == nil {
		v.noteTaken(downloadID, at)
	}
	return path, err
}

// saveFile gives up if the offer ends before the dialog opens. From then on, the user's word in the dialog holds.
func (v *View) saveFile(ctx, offer context.Context, file File, desktop Desktop) (path string, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(offer, cancel)()
	if file.URI != "" {
		file.data, err = v.readFile(ctx, file.URI)
	}
	if offer.Err() != nil {
		return "", nil //nolint:nilerr // as when the user cancels the dialog
	}
	if err != nil {
		return "", reject.Invalid("%s could not be read from the server: %w", file.Name, err)
	}
	if path, err = desktop.AskWhereToSave(file.Name); err != nil || path == "" {
		return "", err
	}
	if err := platform.Replace(path, 0o600, file.data); err != nil {
		return "", err
	}
	return path, nil
}

func (v *View) readFile(ctx context.Context, uri string) ([]byte, error) {
	result, failure := v.server.Request(ctx, wire.ReadResource, wire.Object("uri", wire.Quote(uri)))
	if failure != "" {
		return nil, errors.New(wire.DescribeError(parse(failure)))
	}
	contents := parse(result).Get("contents").Array()
	if len(contents) != 1 {
		return nil, fmt.Errorf("the resource has %d contents, and a file takes one", len(contents))
	}
	return bytesOf(contents[0])
}

func (v *View) noteTaken(downloadID, at int) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.state.Download == nil || v.state.Download.ID != downloadID { // the app gave up while the user chose a folder
		return
	}
	download := *v.state.Download
	download.Files = slices.Clone(download.Files)
	download.Files[at].Taken = true
	v.state.Download = &download
	v.wake()
	if !slices.ContainsFunc(download.Files, func(file File) bool { return !file.Taken }) {
		v.endDownload("{}")
	}
}

// DeclineDownload tells the app that not all of its files were saved.
func (v *View) DeclineDownload(downloadID int) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.state.Download != nil && v.state.Download.ID == downloadID {
		v.endDownload(`{"isError":true}`)
	}
}

func (v *View) endDownload(result string) {
	v.reply(v.state.Download.request, downloadFile, result, "")
	v.dropDownload()
}

// dropDownload takes the offer away, and stops the reading of its files.
func (v *View) dropDownload() {
	if v.state.Download != nil {
		v.state.Download.end()
		v.state.Download = nil
	}
}
