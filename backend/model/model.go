// Package model talks to language models: Chat Completions, Anthropic's Messages and Gemini.
// It has one shape for a conversation, and passes each tool's schema on as it was written.
package model

// API is a way of talking to a model.
type API string

// The APIs.
const (
	OpenAI    API = "openai" // Chat Completions, which local servers speak too
	Anthropic API = "anthropic"
	Gemini    API = "gemini"
)

// Role says who speaks.
type Role string

// The roles. The results of tools are the user's.
const (
	User      Role = "user"
	Assistant Role = "assistant"
)

// Message is one side's turn.
type Message struct {
	Role    Role         `json:"role"`
	Text    string       `json:"text,omitempty"`
	Media   []Media      `json:"media,omitempty"`
	Calls   []ToolCall   `json:"calls,omitempty"`
	Results []ToolResult `json:"results,omitempty"` // one for each call of the message before

	Reasoning string `json:"reasoning,omitempty"` // to be read
	// Signed is JSON that the API SignedBy wants back unchanged, such as its reasoning blocks.
	// It has neither the text nor the calls' arguments, and no other API is sent it.
	Signed   string `json:"signed,omitempty"`
	SignedBy API    `json:"signedBy,omitempty"`
}

// Media is an image or a sound.
type Media struct {
	MimeType string `json:"mimeType"`
	Base64   string `json:"base64"`
}

// ToolCall is a model's wish to call a tool.
type ToolCall struct {
	ID        string `json:"id"` // made up where the API gives none
	Name      string `json:"name"`
	Arguments string `json:"arguments"` // as the model wrote them, which may not be JSON
}

// ToolResult is what a model is told of a call.
type ToolResult struct {
	CallID  string `json:"callId"`
	Name    string `json:"name"`
	Text    string `json:"text"`
	IsError bool   `json:"isError,omitempty"`
}

// Tool is one that a model may call.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Schema      string `json:"schema"` // JSON
}

// ToolChoice says whether a model has to call a tool. The zero value leaves that to it.
type ToolChoice string

// The choices.
const (
	MustCall ToolChoice = "required"
	NoCall   ToolChoice = "none"
)

// Request asks for the next message.
type Request struct {
	System      string
	Messages    []Message
	Tools       []Tool
	ToolChoice  ToolChoice
	MaxTokens   int // of the reply; zero for the API's default
	Temperature *float64
	Stop        []string
}

// Ending says why a reply has ended.
type Ending string

// The endings.
const (
	Finished     Ending = "finished"
	CallsTools   Ending = "callsTools"
	StopSequence Ending = "stopSequence"
	CutOff       Ending = "cutOff"  // at a limit of tokens, so its last call may be unfinished
	Refused      Ending = "refused" // by the model or by a filter
)

// Usage counts tokens.
type Usage struct {
	Input       int  `json:"input"`
	Output      int  `json:"output"`                // reasoning included
	IsEstimated bool `json:"isEstimated,omitempty"` // the provider gave no count
}

// Total is both counts together.
func (u Usage) Total() int { return u.Input + u.Output }

// Reply is a model's message and what it took.
type Reply struct {
	Message  Message  `json:"message"`
	Ending   Ending   `json:"ending"`
	Usage    Usage    `json:"usage"`
	Model    string   `json:"model"` // as the provider names it
	Ms       float64  `json:"ms"`
	FirstMs  float64  `json:"firstMs"` // until the first token
	Retries  int      `json:"retries,omitempty"`
	Exchange Exchange `json:"-"`
}

// Exchange is the bodies of the last attempt, byte for byte. It has no header, and so no key.
type Exchange struct {
	URL      string `json:"url"`
	Request  string `json:"request"`
	Status   int    `json:"status"` // zero if there was no answer
	Response string `json:"response"`
}

// Delta is a piece of a reply, as it arrives. One of its members is set.
type Delta struct {
	Text      string
	Reasoning string
	Waiting   string // why the request will be sent again, and when
}
