package models

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"selenium-flow/shared/config/settings"
)

type openAI struct{}

func (openAI) read(_ *http.Request, body []byte) (Request, error) {
	type function struct {
		ID, Type string
		Function struct{ Name, Arguments string }
	}
	var in struct {
		Model    string
		Stream   bool
		Tools    []function
		Messages []struct {
			Role    string
			Content json.RawMessage
			Calls   []function `json:"tool_calls"`
			CallID  string     `json:"tool_call_id"`
		}
	}
	if err := json.Unmarshal(body, &in); err != nil || !in.Stream {
		return Request{}, errors.Join(err, errors.New("stream is required"))
	}
	out := Request{Provider: settings.OpenAI, Model: in.Model}
	for _, tool := range in.Tools {
		out.Tools = append(out.Tools, tool.Function.Name)
	}
	for _, m := range in.Messages {
		var text string
		_ = json.Unmarshal(m.Content, &text) // One with a picture is a list.
		if m.Role == "system" {
			out.System = text
			continue
		}
		if n := len(out.Messages); n == 0 || m.Role == "assistant" || out.Messages[n-1].FromModel {
			out.Messages = append(out.Messages, Message{FromModel: m.Role == "assistant"})
		}
		last := &out.Messages[len(out.Messages)-1]
		if m.Role == "tool" {
			last.Results = append(last.Results, Result{m.CallID, text})
			continue
		}
		last.Text, last.Pictures = last.Text+text, last.Pictures+strings.Count(string(m.Content), `"data:image/png;base64,`)
		for _, call := range m.Calls {
			last.Calls = append(last.Calls, Call{call.ID, call.Function.Name, call.Function.Arguments})
		}
	}
	return out, nil
}

func openAIError(kind, code, message string) object {
	return object{"error": object{"type": kind, "code": code, "message": message, "param": nil}}
}

func (openAI) refuse(w http.ResponseWriter, trouble Trouble, message string) {
	switch trouble {
	case RateLimit:
		fail(w, http.StatusTooManyRequests, openAIError("tokens", "rate_limit_exceeded", "Rate limit reached on tokens per min."))
	case TooLong:
		fail(w, http.StatusBadRequest, openAIError("invalid_request_error", "context_length_exceeded", "This model's maximum context length is 128000 tokens."))
	case BadKey:
		fail(w, http.StatusUnauthorized, openAIError("invalid_request_error", "invalid_api_key", message))
	case Down:
		fail(w, http.StatusServiceUnavailable, openAIError("server_error", "", "The engine is currently overloaded."))
	default:
		fail(w, http.StatusBadRequest, openAIError("invalid_request_error", "", message))
	}
}

func (openAI) stream(w http.ResponseWriter, reply Reply, hold func()) {
	w.Header().Set("Content-Type", "text/event-stream")
	data := func(value object) { send(w, fmt.Appendf(nil, "data: %s\n\n", encode(value))) }
	chunk := func(delta object, finish any) {
		data(object{"id": "chatcmpl-1", "object": "chat.completion.chunk", "choices": []object{{"index": 0, "delta": delta, "finish_reason": finish}}})
	}
	chunk(object{"role": "assistant", "content": ""}, nil)
	for _, part := range halves(reply.Text) {
		chunk(object{"content": part}, nil)
	}
	hold()
	for i, call := range reply.Calls {
		chunk(object{"tool_calls": []object{{"index": i, "id": call.ID, "type": "function", "function": object{"name": call.Tool, "arguments": ""}}}}, nil)
		for _, part := range halves(call.Arguments) {
			chunk(object{"tool_calls": []object{{"index": i, "function": object{"arguments": part}}}}, nil)
		}
	}
	switch reply.Trouble {
	case Cut:
	case ErrorInStream:
		data(openAIError("server_error", "", "The server had an error while processing your request."))
	default:
		chunk(object{}, reply.stopReason("stop", "tool_calls", "length"))
		data(object{"choices": []object{}, "usage": object{"prompt_tokens": reply.Tokens, "completion_tokens": OutputTokens, "total_tokens": reply.Tokens + OutputTokens}})
		send(w, []byte("data: [DONE]\n\n"))
	}
}
