package wire

import (
	"bytes"
	"encoding/base64"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// BlockKind says how a piece of content is shown.
type BlockKind string

// The kinds of content. Whatever is malformed or new is an UnknownBlock.
const (
	TextBlock     BlockKind = "text"
	ImageBlock    BlockKind = "image"
	AudioBlock    BlockKind = "audio"
	ResourceBlock BlockKind = "resource"
	LinkBlock     BlockKind = "link"
	UnknownBlock  BlockKind = "unknown"
	JSONBlock     BlockKind = "json" // how the window shows some of the others; Blocks gives none
)

// Block is one piece of content in a result or a sampling request.
type Block struct {
	Kind        BlockKind
	Role        string       // in a conversation, who speaks
	Payload     gjson.Result // the text or base64; for a link or an unknown kind, the whole block
	Path        string       // of Payload, from the value given to Blocks
	Base64      bool
	MimeType    string
	URI         string
	Name        string
	Description string
}

// IsText reports whether the block is text, its own or a resource's.
func (b Block) IsText() bool { return b.Kind == TextBlock || b.Kind == ResourceBlock && !b.Base64 }

var textType = Pattern(`(?i)^\s*(text/|[^;]*[/+-](json|jsonl|ndjson|xml|yaml|toml|javascript|sql|sh)\s*(;|$))`)

// BlobText returns what a resource's blob encodes, if its type says that it is text and it is UTF-8.
func (b Block) BlobText() (string, bool) {
	if b.Kind != ResourceBlock || !b.Base64 || !textType().MatchString(b.MimeType) {
		return "", false
	}
	decoded, err := DecodeBase64(b.Payload.Str)
	if err != nil || !utf8.Valid(decoded) || bytes.IndexByte(decoded, 0) >= 0 {
		return "", false
	}
	return string(decoded), true
}

// DecodeBase64 reads a block's data, with or without its padding.
func DecodeBase64(data string) ([]byte, error) {
	return base64.RawStdEncoding.DecodeString(strings.TrimRight(data, "=\r\n"))
}

// Blocks returns the content of a tool result, a resource read, a prompt or
// a sampling request, in order. A value of no such shape is one unknown block.
func Blocks(value gjson.Result) []Block { return blocksOf(value, value.ForEach) }

func blocksOf(value gjson.Result, members memberSeq) (blocks []Block) {
	shaped := false
	for key, member := range members {
		switch key.Str {
		case "content":
			blocks = append(blocks, contentBlocks(member, "content", "")...)
		case "contents":
			each(member, "contents", func(item gjson.Result, path string) {
				blocks = append(blocks, resourceBlock(item, path))
			})
		case "messages":
			each(member, "messages", func(turn gjson.Result, path string) {
				if content := turn.Get("content"); content.Exists() {
					blocks = append(blocks, contentBlocks(content, path+".content", turn.Get("role").String())...)
				} else {
					blocks = append(blocks, Block{Kind: UnknownBlock, Payload: turn, Path: path})
				}
			})
		case "structuredContent":
		default:
			continue
		}
		shaped = true
	}
	if !shaped {
		return []Block{{Kind: UnknownBlock, Payload: value}}
	}
	return blocks
}

// each visits the items of an array, or the value itself when it is none.
func each(value gjson.Result, path string, visit func(item gjson.Result, path string)) {
	if !value.IsArray() {
		visit(value, path)
		return
	}
	for place, item := range value.ForEach {
		visit(item, path+"."+place.String())
	}
}

func contentBlocks(content gjson.Result, path, role string) (blocks []Block) {
	each(content, path, func(item gjson.Result, path string) {
		block := contentBlock(item, path)
		block.Role = role
		blocks = append(blocks, block)
	})
	return blocks
}

func contentBlock(item gjson.Result, path string) Block {
	fields := membersOf(item)
	switch kind := fields["type"].Str; {
	case kind == "text" && fields["text"].Type == gjson.String:
		return Block{Kind: TextBlock, Payload: fields["text"], Path: path + ".text"}
	case (kind == "image" || kind == "audio") && fields["data"].Type == gjson.String:
		return Block{Kind: BlockKind(kind), Payload: fields["data"], Path: path + ".data", Base64: true, MimeType: fields["mimeType"].Str}
	case kind == "resource" && fields["resource"].IsObject():
		return resourceBlock(fields["resource"], path+".resource")
	case kind == "resource_link" && fields["uri"].Type == gjson.String:
		return Block{
			Kind: LinkBlock, Payload: item, Path: path, URI: fields["uri"].Str,
			Name: fields["name"].Str, Description: fields["description"].Str, MimeType: fields["mimeType"].Str,
		}
	}
	return Block{Kind: UnknownBlock, Payload: item, Path: path}
}

func resourceBlock(item gjson.Result, path string) Block {
	fields := membersOf(item)
	for _, key := range []string{"text", "blob"} {
		if fields[key].Type == gjson.String {
			return Block{
				Kind: ResourceBlock, Payload: fields[key], Path: path + "." + key, Base64: key == "blob",
				URI: fields["uri"].Str, MimeType: fields["mimeType"].Str,
			}
		}
	}
	return Block{Kind: UnknownBlock, Payload: item, Path: path}
}
