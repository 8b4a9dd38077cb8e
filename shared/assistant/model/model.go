// Package model asks a language model for one reply, through its provider's SDK. Only the assistant function links it.
package model

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"

	"selenium-flow/shared/assistant/chat"
	"selenium-flow/shared/config/settings"
)

// Request is a conversation that ends with a user's message. Its messages alternate.
type Request struct {
	System   string
	Tools    []Tool
	Messages []Message
}

// Tool is one that the model may call.
type Tool struct {
	Name, Description string
	Schema            json.RawMessage
}

// Message is the model's, with its calls, or else the user's, with their results.
type Message struct {
	FromModel bool
	Text      string
	Thoughts  []chat.Thought
	// Calls have arguments that are a JSON object.
	Calls   []chat.Call
	Results []Result
}

// Result answers a call. Picture is a PNG, as base64.
type Result struct {
	CallID, Text, Picture string
	Failed                bool
}

// Reply is what the model wrote.
type Reply struct {
	Text     string
	Thoughts []chat.Thought
	Calls    []chat.Call
	// Tokens counts the request and the reply. It is 0 if the server did not say.
	Tokens int
	// Truncated is set if the reply reached its limit of length.
	Truncated bool
}

// Client talks to one model.
type Client struct {
	settings.Model
	// Key may be empty. Bedrock then takes Cloud's credentials.
	Key   string
	Cloud aws.Config
}

const (
	// maxOutput is the most tokens that a reply is asked to have.
	maxOutput = 8192
	// maxReply holds whatever a server sends to what one of a transcript's entries can take.
	maxReply = 96 << 10
	maxCalls = 32
)

func (c Client) outputTokens() int { return min(maxOutput, c.Context/4) }

// Ask sends one request, and never a second. It gives onText the reply's text so far, as that grows. Its error is a *Failure,
// unless ctx has ended.
func (c Client) Ask(ctx context.Context, request Request, onText func(string)) (Reply, error) {
	asking, w, done := newWire(ctx)
	defer done()
	s := &stream{onText: onText}
	var err error
	switch c.Provider {
	case settings.Anthropic:
		err = c.askAnthropic(asking, w, request, s)
	case settings.Bedrock:
		err = c.askBedrock(asking, w, request, s)
	default:
		err = c.askOpenAI(asking, w, request, s)
	}
	s.Text, s.Tokens = s.text.String(), min(max(s.Tokens, 0), math.MaxInt32)
	switch {
	case ctx.Err() != nil:
		return s.Reply, context.Cause(ctx)
	case s.overflowed():
		return s.Reply, &Failure{Kind: Refused, Text: "The model's reply was too long, or had too many calls. Ask for less at once."}
	case err != nil:
		return s.Reply, c.failure(w, errors.Join(err, context.Cause(asking)))
	case s.refused:
		return s.Reply, &Failure{Kind: Refused, Text: "The model declined to go on, or its provider's filter stopped it."}
	case !s.ended:
		return s.Reply, &Failure{Kind: Passing, Text: "The model's reply was cut off."}
	case strings.TrimSpace(s.Text) == "" && s.Calls == nil:
		return s.Reply, &Failure{Kind: Passing, Text: "The model's reply was empty."}
	}
	return s.Reply, nil
}

// stream gathers a reply. The SDKs' own accumulators refuse arguments that are no JSON, of which the model must be told.
type stream struct {
	Reply
	text   strings.Builder
	size   int
	onText func(string)
	// ended is set once the provider has said why the reply stops.
	ended, refused bool
}

func (s *stream) overflowed() bool { return s.size > maxReply || len(s.Calls) > maxCalls }

func (s *stream) addText(text string) {
	if s.size += len(text); text != "" && !s.overflowed() {
		s.text.WriteString(text)
		s.onText(s.text.String())
	}
}

func (s *stream) beginCall(id, tool string) {
	s.Calls, s.size = append(s.Calls, chat.Call{ID: id, Tool: tool}), s.size+len(id)+len(tool)
}

// addArguments is for the call of that index.
func (s *stream) addArguments(call int, part string) {
	if call >= 0 {
		s.Calls[call].Arguments += part
		s.size += len(part)
	}
}

// addThought goes on with the last one, unless that has been signed.
func (s *stream) addThought(part chat.Thought) {
	if n := len(s.Thoughts); n == 0 || s.Thoughts[n-1].Signature != "" {
		s.Thoughts = append(s.Thoughts, chat.Thought{})
	}
	last := &s.Thoughts[len(s.Thoughts)-1]
	*last = chat.Thought{Text: last.Text + part.Text, Signature: part.Signature, Redacted: part.Redacted}
	s.size += len(part.Text) + len(part.Signature)
}

// stop takes a provider's reason for the reply's end.
func (s *stream) stop(reason string) {
	switch s.ended = s.ended || reason != ""; reason {
	case "max_tokens", "length", "model_context_window_exceeded":
		s.Truncated = true
	case "refusal", "content_filter", "content_filtered", "guardrail_intervened":
		s.refused = true
	case "malformed_model_output", "malformed_tool_use":
		s.ended = false
	}
}
