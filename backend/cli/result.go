package cli

import (
	"context"
	"encoding/base64"
	"strings"

	"github.com/dustin/go-humanize"

	"patchbay/backend/core"
	"patchbay/backend/pool"
	"patchbay/backend/schema"
	"patchbay/backend/servers"
	"patchbay/backend/wire"
)

// resultPrinter prints a result for a person.
type resultPrinter func(out *output, reply *wire.Reply)

func (a *app) printReply(ctx context.Context, result pool.Result, as format, show resultPrinter) error {
	reply := result.Reply
	if reply == nil {
		return nil
	}
	if reply.IsError {
		a.notices.printf(red, "patchbay: the server answered with an error: %s", wire.DescribeError(reply.Value))
	}
	var err error
	switch {
	case as.wanted():
		err = as.print(ctx, a.out, reply.Value.Raw)
	case !reply.IsError:
		show(a.out, reply)
	}
	if result.Outcome == wire.OK {
		return err
	}
	// A filter written for a result may well fail on an error, and must not hide it.
	a.notices.explain(err)
	if !reply.IsError {
		_ = a.out.flush() // keeps the order on a terminal; Main reports a failure
		a.notices.printf(red, "patchbay: the tool reported an error")
	}
	return errRefused
}

// checkResult warns of each way in which a successful result breaks its outputSchema.
func (n *notices) checkResult(outputSchema string, result pool.Result) {
	if result.Outcome != wire.OK || result.Reply == nil {
		return
	}
	for _, problem := range schema.ValidateResult(outputSchema, result.Reply.Member("structuredContent").Raw) {
		where := ""
		if problem.Pointer != "" {
			where = " at " + escapeLine(problem.Pointer)
		}
		n.warn("the result breaks the tool's outputSchema" + where + ": " + escapeLine(problem.Message))
	}
}

// warnOfResult follows a tool's answer with what in it would hurt a model.
func (a *app) warnOfResult(c *core.Core, server servers.Ref, result pool.Result) {
	_ = a.out.flush() // the result does not wait for the check; Main reports a failure
	for _, warning := range c.Inspect.ResultWarnings(server, result) {
		a.notices.warn(escapeLine(warning.Message + " " + warning.Fix + " [" + warning.Rule + "]"))
	}
}

func printJSON(out *output, reply *wire.Reply) { out.json(reply.Value.Raw) }

// printContent prints a result's text, and a line for each thing that is not text.
func printContent(out *output, reply *wire.Reply) {
	hasText := false
	for _, block := range reply.Blocks() {
		text, isText := blockText(block)
		hasText = hasText || isText
		if block.Role != "" {
			text = words(block.Role) + ": " + text
		}
		if out.terminal && looksLikeJSON(text) {
			out.json(text)
		} else {
			out.text(text)
		}
	}
	// Servers are told to repeat structured content as text, so showing both would show it twice.
	if !hasText {
		if structured := reply.Member("structuredContent"); structured.Exists() {
			out.json(structured.Raw)
		}
	}
}

func looksLikeJSON(text string) bool {
	return strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
}

// blockText returns a block's own text if it has any, and else describes it.
func blockText(block wire.Block) (text string, isText bool) {
	switch {
	case block.Kind == wire.UnknownBlock:
		return block.Payload.Raw, false
	case block.Kind == wire.LinkBlock:
		return "[" + words("link", block.URI, block.Name) + "]", false
	case block.Base64:
		size := base64.RawStdEncoding.DecodedLen(len(strings.TrimRight(block.Payload.Str, "=")))
		return "[" + words(string(block.Kind), block.URI, block.MimeType) + ", " + humanize.Bytes(uint64(size)) + "]", false
	default:
		return block.Payload.Str, true
	}
}

// words joins those of parts that are not empty, on one line.
func words(parts ...string) string {
	return escapeLine(strings.Join(strings.Fields(strings.Join(parts, " ")), " "))
}
