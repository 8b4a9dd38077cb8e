package models

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/protocol/eventstream"

	"selenium-flow/shared/config/settings"
)

type bedrock struct{}

type bedrockBlock struct {
	Text                string
	Image               *struct{ Format string }
	ToolUse, ToolResult *struct {
		ToolUseID, Name string
		Input           json.RawMessage
		Content         []bedrockBlock
	}
	ReasoningContent *struct{ ReasoningText struct{ Signature string } }
}

func (bedrock) read(r *http.Request, body []byte) (Request, error) {
	var in struct {
		System     []bedrockBlock
		ToolConfig struct {
			Tools []struct {
				ToolSpec struct {
					Name        string
					InputSchema struct{ JSON struct{ Type string } }
				}
			}
		}
		Messages []struct {
			Role    string
			Content []bedrockBlock
		}
	}
	if err := json.Unmarshal(body, &in); err != nil || len(in.System) != 1 {
		return Request{}, errors.Join(err, errors.New("system is required"))
	}
	out := Request{
		Provider: settings.Bedrock, Model: strings.TrimSuffix(strings.TrimPrefix(r.URL.Path, "/model/"), "/converse-stream"),
		System: in.System[0].Text,
	}
	for _, tool := range in.ToolConfig.Tools {
		if out.Tools = append(out.Tools, tool.ToolSpec.Name); tool.ToolSpec.InputSchema.JSON.Type != "object" {
			return out, errors.New("inputSchema.json.type must be object")
		}
	}
	for _, m := range in.Messages {
		message := Message{FromModel: m.Role == "assistant"}
		for _, block := range m.Content {
			switch message.Text += block.Text; {
			case block.Image != nil:
				message.Pictures++
			case block.ReasoningContent != nil:
				message.Signatures = append(message.Signatures, block.ReasoningContent.ReasoningText.Signature)
			case block.ToolUse != nil:
				message.Calls = append(message.Calls, Call{block.ToolUse.ToolUseID, block.ToolUse.Name, string(block.ToolUse.Input)})
			case block.ToolResult != nil:
				message.Results = append(message.Results, Result{block.ToolResult.ToolUseID, block.ToolResult.Content[0].Text})
			}
		}
		out.Messages = append(out.Messages, message)
	}
	return out, nil
}

func (bedrock) refuse(w http.ResponseWriter, trouble Trouble, message string) {
	status, kind := http.StatusBadRequest, "ValidationException"
	switch trouble {
	case RateLimit:
		status, kind, message = http.StatusTooManyRequests, "ThrottlingException", "Too many tokens, please wait before trying again."
	case TooLong:
		message = "Input is too long for requested model."
	case BadKey:
		status, kind = http.StatusForbidden, "AccessDeniedException"
	case Down:
		status, kind = http.StatusServiceUnavailable, "ServiceUnavailableException"
	}
	w.Header().Set("X-Amzn-Errortype", kind)
	fail(w, status, object{"message": message})
}

func (bedrock) stream(w http.ResponseWriter, reply Reply, hold func()) {
	w.Header().Set("Content-Type", "application/vnd.amazon.eventstream")
	frame := func(messageType, kind string, payload object) {
		message := eventstream.Message{Payload: encode(payload)}
		message.Headers.Set(":message-type", eventstream.StringValue(messageType))
		message.Headers.Set(":"+messageType+"-type", eventstream.StringValue(kind))
		message.Headers.Set(":content-type", eventstream.StringValue("application/json"))
		var framed bytes.Buffer
		if err := eventstream.NewEncoder().Encode(&framed, message); err != nil {
			panic(err)
		}
		send(w, framed.Bytes())
	}
	index := 0
	block := func(parts []string, delta func(part string) object) {
		for _, part := range parts {
			frame("event", "contentBlockDelta", object{"contentBlockIndex": index, "delta": delta(part)})
		}
		frame("event", "contentBlockStop", object{"contentBlockIndex": index})
		index++
	}
	frame("event", "messageStart", object{"role": "assistant"})
	if reply.Signature != "" {
		block([]string{"text", "signature"}, func(field string) object { return object{"reasoningContent": object{field: reply.Signature}} })
	}
	block(halves(reply.Text), func(part string) object { return object{"text": part} })
	hold()
	for _, call := range reply.Calls {
		frame("event", "contentBlockStart", object{"contentBlockIndex": index, "start": object{"toolUse": object{"toolUseId": call.ID, "name": call.Tool}}})
		block(halves(call.Arguments), func(part string) object { return object{"toolUse": object{"input": part}} })
	}
	switch reply.Trouble {
	case Cut:
	case ErrorInStream:
		frame("exception", "throttlingException", object{"message": "Too many tokens, please wait before trying again."})
	default:
		frame("event", "messageStop", object{"stopReason": reply.stopReason("end_turn", "tool_use", "max_tokens")})
		frame("event", "metadata", object{"usage": object{"inputTokens": reply.Tokens, "outputTokens": OutputTokens, "totalTokens": reply.Tokens + OutputTokens}, "metrics": object{"latencyMs": 1}})
	}
}
