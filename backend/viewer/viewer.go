// Package viewer serves large bodies in parts, so that the window need not hold them.
package viewer

import (
	"bytes"
	"cmp"
	"context"
	"errors"

	"github.com/tidwall/gjson"

	"patchbay/backend/codegen"
	"patchbay/backend/datafolder"
	"patchbay/backend/document"
	"patchbay/backend/jq"
	"patchbay/backend/memo"
	"patchbay/backend/pool"
	"patchbay/backend/registry"
	"patchbay/backend/reject"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
)

// Elsewhere gives the bodies that are in neither the pool nor the store.
type Elsewhere struct {
	Question func(id int64) (pool.Question, error)
	Types    func(ctx context.Context, ref servers.Ref) ([]codegen.File, error)
}

// Pool is what this package asks of the pool.
type Pool interface {
	Call(id int64) (pool.Result, error)
	Catalog(servers.Ref, registry.Kind) (*registry.List, error)
	Definition(ref servers.Ref, kind registry.Kind, name string) (*registry.Definition, error)
}

// Viewer finds and indexes them. It is safe for concurrent use.
type Viewer struct {
	data      *datafolder.Folder
	servers   *servers.Directory
	pool      Pool
	elsewhere Elsewhere
}

// New returns a Viewer.
func New(data *datafolder.Folder, directory *servers.Directory, p Pool, elsewhere Elsewhere) *Viewer {
	return &Viewer{data: data, servers: directory, pool: p, elsewhere: elsewhere}
}

// Source names a body, or a part of one, that the window shows without holding
// it: a call's reply, a frame, a question, a definition, a list or generated code.
type Source struct {
	CallID     int64         `json:"callId,omitempty"`
	FrameID    int64         `json:"frameId,omitempty"`
	QuestionID int64         `json:"questionId,omitempty"`
	Server     string        `json:"server,omitempty"`
	Kind       registry.Kind `json:"kind,omitempty"`
	Name       string        `json:"name,omitempty"`
	List       registry.Kind `json:"list,omitempty"`      // all the entries of a kind, as an array
	Generated  string        `json:"generated,omitempty"` // a file of the server's types
	Revision   string        `json:"revision,omitempty"`  // tells apart the versions of a definition, or of that file

	Path   string `json:"path,omitempty"`   // a string there stands for its text
	Base64 bool   `json:"base64,omitempty"` // and that text for the bytes that it encodes
	IsText bool   `json:"isText,omitempty"` // which are text in their turn
	Filter string `json:"filter,omitempty"` // a jq expression to apply

	Columns int `json:"columns,omitempty"` // the width that its rows are to fit
}

// Bytes returns all of a source.
func (v *Viewer) Bytes(ctx context.Context, source Source) ([]byte, error) {
	text, err := v.whole(ctx, source)
	if err != nil {
		return nil, err
	}
	if source.Path != "" {
		part := gjson.Get(text, source.Path)
		text = part.Raw
		if part.Type == gjson.String {
			text = part.Str
		}
	}
	var body []byte
	if !source.Base64 {
		body = []byte(text)
	} else if body, err = wire.DecodeBase64(text); err != nil {
		return nil, reject.Invalid("the server's data is not base64: %w", err)
	}
	if source.Filter == "" {
		return body, nil
	}
	outputs, err := jq.Run(ctx, source.Filter, body)
	if err != nil {
		return nil, reject.Invalid("%w", err)
	}
	return bytes.Join(outputs, []byte("\n")), nil
}

// Document returns a source indexed for paging.
func (v *Viewer) Document(ctx context.Context, source Source) (*document.Document, error) {
	unfitted := source
	unfitted.Columns = 0
	indexed, err := v.index(unfitted, func() ([]byte, error) { return v.Bytes(ctx, unfitted) })
	if err != nil || source.Columns <= 0 || indexed.IsFixed() {
		return indexed, err
	}
	return memo.Get(v.data.Memo, source, func() (*document.Document, int, error) {
		fitted := indexed.Fit(source.Columns)
		return fitted, fitted.Size(), nil
	})
}

// DocumentOf is Document for a caller that has the source's text at hand, which
// spares finding and decoding it again.
func (v *Viewer) DocumentOf(source Source, text string) (*document.Document, error) {
	return v.index(source, func() ([]byte, error) { return wire.BytesOf(text), nil })
}

func (v *Viewer) index(source Source, read func() ([]byte, error)) (*document.Document, error) {
	return memo.Get(v.data.Memo, source, func() (*document.Document, int, error) {
		body, err := read()
		if err != nil {
			return nil, 0, err
		}
		indexed := document.New(body)
		return indexed, indexed.Size(), nil
	})
}

func (v *Viewer) whole(ctx context.Context, source Source) (string, error) {
	switch {
	case source.Generated != "":
		files, err := v.elsewhere.Types(ctx, v.servers.Named(source.Server))
		for _, file := range files {
			if file.Name == source.Generated {
				return file.Text, err
			}
		}
		return "", cmp.Or(err, reject.NotFound("%s is not a generated file", source.Generated))
	case source.List != "":
		list, err := v.pool.Catalog(v.servers.Named(source.Server), source.List)
		if err != nil {
			return "", err
		}
		return list.JSON(), nil
	case source.FrameID != 0:
		frame, err := v.data.Store.Frames.Get(source.FrameID)
		return frame.Body, err
	case source.QuestionID != 0:
		question, err := v.elsewhere.Question(source.QuestionID)
		return question.Params.Raw, err
	case source.CallID != 0:
		result, err := v.pool.Call(source.CallID)
		if err != nil || result.Reply == nil {
			return "", errors.Join(err, reject.NotFound("call %d has no reply", source.CallID))
		}
		return result.Reply.Frame.Body, nil
	}
	definition, err := v.pool.Definition(v.servers.Named(source.Server), source.Kind, source.Name)
	if err != nil {
		return "", err
	}
	return definition.Raw, nil
}
