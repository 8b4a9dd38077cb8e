package models

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"selenium-flow/shared/config/settings"
)

type anthropic struct{}

type anthropicBlock struct {
	Type, Text, ID, Name, Signature string
	Input                           json.RawMessage
	ToolUseID                       string `json:"tool_use_id"`
	Content                         []anthropicBlock
}

func (anthropic) read(r *http.Request, body []byte) (Request, error) {
	var in struct {
		Model     string
		MaxTokens int `json:"max_tokens"`
		Stream    bool
		System    []anthropicBlock
		Tools     []struct {
			Name   string
			Schema struct{ Type string } `json:"input_schema"`
		}
		Messages []struct {
			Role    string
			Content []anthropicBlock
		}
	}
	if err := json.Unmarshal(body, &in); err != nil || !in.Stream || in.MaxTokens == 0 || len(in.System) != 1 || r.Header.Get("Anthropic-Version") == "" {
		return Request{}, errors.Join(err, errors.New("stream, max_tokens, system and anthropic-version are required"))
	}
	out := Request{Provider: settings.Anthropic, Model: in.Model, System: in.System[0].Text}
	for _, tool := range in.Tools {
		if out.Tools = append(out.Tools, tool.Name); tool.Schema.Type != "object" {
			return out, errors.New("input_schema.type must be object")
		}
	}
	for _, m := range in.Messages {
		message := Message{FromModel: m.Role == "assistant"}
		for _, block := range m.Content {
			switch message.Text += block.Text; block.Type {
			case "thinking":
				message.Signatures = append(message.Signatures, block.Signature)
			case "tool_use":
				message.Calls = append(message.Calls, Call{block.ID, block.Name, string(block.Input)})
			case "tool_result":
				message.Results, message.Pictures = append(message.Results, Result{block.ToolUseID, block.Content[0].Text}), message.Pictures+len(block.Content)-1
			}
		}
		out.Messages = append(out.Messages, message)
	}
	return out, nil
}

func anthropicError(kind, message string) object {
	return object{"type": "error", "error": object{"type": kind, "message": message}}
}

func (anthropic) refuse(w http.ResponseWriter, trouble Trouble, message string) {
	switch trouble {
	case RateLimit:
		fail(w, http.StatusTooManyRequests, anthropicError("rate_limit_error", "This request would exceed the rate limit of 30,000 input tokens per minute."))
	case TooLong:
		fail(w, http.StatusBadRequest, anthropicError("invalid_request_error", "prompt is too long: 201000 tokens > 200000 maximum"))
	case BadKey:
		fail(w, http.StatusUnauthorized, anthropicError("authentication_error", message))
	case Down:
		fail(w, 529, anthropicError("overloaded_error", "Overloaded"))
	default:
		fail(w, http.StatusBadRequest, anthropicError("invalid_request_error", message))
	}
}

func (anthropic) stream(w http.ResponseWriter, reply Reply, hold func()) {
	w.Header().Set("Content-Type", "text/event-stream")
	event := func(kind string, data object) {
		data["type"] = kind
		send(w, fmt.Appendf(nil, "event: %s\ndata: %s\n\n", kind, encode(data)))
	}
	index := 0
	block := func(start object, kind, field string, parts []string, last ...object) {
		event("content_block_start", object{"index": index, "content_block": start})
		for _, part := range parts {
			event("content_block_delta", object{"index": index, "delta": object{"type": kind, field: part}})
		}
		for _, delta := range last {
			event("content_block_delta", object{"index": index, "delta": delta})
		}
		event("content_block_stop", object{"index": index})
		index++
	}
	event("message_start", object{"message": object{
		"id": "msg_1", "type": "message", "role": "assistant", "content": []any{}, "usage": object{"input_tokens": 1, "cache_read_input_tokens": reply.Tokens - 1, "output_tokens": 1},
	}})
	event("ping", object{})
	if reply.Signature != "" {
		block(object{"type": "thinking", "thinking": ""}, "thinking_delta", "thinking", halves("Let me see."), object{"type": "signature_delta", "signature": reply.Signature})
	}
	if reply.Text != "" {
		block(object{"type": "text", "text": ""}, "text_delta", "text", halves(reply.Text))
	}
	hold()
	for _, call := range reply.Calls {
		block(object{"type": "tool_use", "id": call.ID, "name": call.Tool, "input": object{}}, "input_json_delta", "partial_json", halves(call.Arguments))
	}
	switch reply.Trouble {
	case Cut:
	case ErrorInStream:
		event("error", anthropicError("overloaded_error", "Overloaded"))
	default:
		event("message_delta", object{"delta": object{"stop_reason": reply.stopReason("end_turn", "tool_use", "max_tokens")}, "usage": object{"output_tokens": OutputTokens}})
		event("message_stop", object{})
	}
}
