package wire

import (
	"strings"

	"github.com/tidwall/gjson"
)

const (
	summaryBytes = 240
	peekBytes    = 4096
)

// Progress is what a progress notification says. Total is zero when unknown.
type Progress struct {
	Progress float64 `json:"progress"`
	Total    float64 `json:"total"`
	Message  string  `json:"message"`
}

// ProgressOf returns what the frame says of progress, or nil.
func ProgressOf(frame *Frame) *Progress {
	if frame.Direction != In || frame.Method != "notifications/progress" {
		return nil
	}
	params := gjson.Get(frame.Body, "params")
	return &Progress{
		Progress: finite(params.Get("progress")),
		Total:    finite(params.Get("total")),
		Message:  Clip(params.Get("message").String(), summaryBytes),
	}
}

// finite keeps 1e999 from becoming a value that JSON cannot carry.
func finite(number gjson.Result) float64 {
	if number.Type != gjson.Number {
		return 0
	}
	return max(min(number.Num, 1e300), -1e300)
}

// Summarize returns one short line about a frame for lists, and its level
// when it is a log message.
func Summarize(frame *Frame) (summary, level string) {
	head := frame.Body[:min(len(frame.Body), peekBytes)]
	switch frame.Kind {
	case Request, Notification:
		summary, level = summarizeParams(frame.Method, gjson.Get(head, "params"))
	case Result:
		summary = summarizeResult(gjson.Get(head, "result"))
	case Error:
		summary = DescribeError(gjson.Get(head, "error"))
	case HTTP:
		summary, _, _ = strings.Cut(head, "\n")
	default:
		summary = head
	}
	return Clip(Escape(strings.Join(strings.Fields(summary), " "), ""), summaryBytes), Clip(Escape(level, ""), 16)
}

func summarizeResult(result gjson.Result) string {
	if text := result.Get("content.0.text").Str; text != "" {
		return text
	}
	if !result.IsObject() {
		return result.Raw
	}
	var members []string
	for key, value := range result.ForEach {
		// These open every 2026-07-28 result, and would fill the line.
		routine := key.Str == "ttlMs" || key.Str == "cacheScope" || key.Str == "resultType" && value.Str == "complete"
		if key.Str != "_meta" && !routine {
			members = append(members, key.Str, value.Raw)
		}
	}
	return Object(members...)
}

func summarizeParams(method string, params gjson.Result) (summary, level string) {
	switch method {
	case "notifications/message":
		summary = params.Get("data").String()
		if logger := params.Get("logger").String(); logger != "" {
			summary = logger + ": " + summary
		}
		return summary, params.Get("level").String()
	case "notifications/progress":
		summary = params.Get("progress").Raw
		if total := params.Get("total"); total.Exists() {
			summary += "/" + total.Raw
		}
		return summary + " " + params.Get("message").String(), ""
	case "elicitation/create":
		return params.Get("message").String(), ""
	}
	var members []string
	for key, value := range params.ForEach {
		switch key.Str {
		case "_meta":
		case "name", "uri", "arguments":
			members = append(members, value.String())
		default:
			members = append(members, key.String()+"="+value.String())
		}
	}
	return strings.Join(members, " "), ""
}

// DescribeError puts a JSON-RPC error object in words.
func DescribeError(failure gjson.Result) string {
	message, code := failure.Get("message"), failure.Get("code")
	if !message.Exists() || !code.Exists() {
		return failure.String()
	}
	return message.String() + " (" + code.String() + ")"
}

// Clip returns valid UTF-8 of about limit bytes at most, marking a cut. The
// result does not keep a large text alive.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return strings.Clone(strings.ToValidUTF8(text, "\uFFFD"))
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
