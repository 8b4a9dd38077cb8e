package model

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"selenium-flow/shared/assistant/chat"
)

func (c Client) askAnthropic(ctx context.Context, w *wire, request Request, s *stream) error {
	options := []option.RequestOption{option.WithBaseURL(strings.TrimSuffix(c.URL, "/v1") + "/"), option.WithHTTPClient(w), option.WithMaxRetries(0)}
	if c.Key != "" {
		options = append(options, option.WithAPIKey(c.Key))
	}
	// The service alone, unlike the SDK's client, reads no key or address from the environment.
	messages := anthropic.NewMessageService(options...)
	events := messages.NewStreaming(ctx, c.anthropicRequest(request))
	defer func() { _ = events.Close() }()
	var input, output int64
	var reason string
	for !s.overflowed() && events.Next() {
		switch e := events.Current(); e.Type {
		case "message_start":
			input = e.Message.Usage.InputTokens + e.Message.Usage.CacheReadInputTokens + e.Message.Usage.CacheCreationInputTokens
		case "content_block_start":
			switch block := e.ContentBlock; block.Type {
			case "tool_use":
				s.beginCall(block.ID, block.Name)
			case "redacted_thinking":
				s.addThought(chat.Thought{Signature: block.Data, Redacted: true})
			default:
				s.addText(block.Text)
			}
		case "content_block_delta":
			if e.Delta.Thinking+e.Delta.Signature != "" {
				s.addThought(chat.Thought{Text: e.Delta.Thinking, Signature: e.Delta.Signature})
			}
			s.addText(e.Delta.Text)
			s.addArguments(len(s.Calls)-1, e.Delta.PartialJSON)
		case "message_delta":
			input, output = max(input, e.Usage.InputTokens+e.Usage.CacheReadInputTokens+e.Usage.CacheCreationInputTokens), e.Usage.OutputTokens
			reason = string(e.Delta.StopReason)
		case "message_stop":
			s.stop(reason)
		}
		s.Tokens = int(input + output)
	}
	return events.Err()
}

func (c Client) anthropicRequest(request Request) anthropic.MessageNewParams {
	params := anthropic.MessageNewParams{
		Model: anthropic.Model(c.Model.Model), MaxTokens: int64(c.outputTokens()), System: []anthropic.TextBlockParam{{Text: request.System}},
		// Each request repeats the one before, which the provider then bills at a fraction.
		CacheControl: anthropic.NewCacheControlEphemeralParam(),
	}
	for _, tool := range request.Tools {
		params.Tools = append(params.Tools, anthropic.ToolUnionParam{OfTool: &anthropic.ToolParam{
			Name: tool.Name, Description: anthropic.String(tool.Description), InputSchema: param.Override[anthropic.ToolInputSchemaParam](tool.Schema),
		}})
	}
	for _, m := range request.Messages {
		message := anthropic.NewUserMessage
		if m.FromModel {
			message = anthropic.NewAssistantMessage
		}
		params.Messages = append(params.Messages, message(anthropicBlocks(m)...))
	}
	return params
}

func anthropicBlocks(m Message) (blocks []anthropic.ContentBlockParamUnion) {
	for _, thought := range m.Thoughts {
		if thought.Redacted {
			blocks = append(blocks, anthropic.NewRedactedThinkingBlock(thought.Signature))
		} else {
			blocks = append(blocks, anthropic.NewThinkingBlock(thought.Signature, thought.Text))
		}
	}
	for _, result := range m.Results {
		block := anthropic.NewToolResultBlock(result.CallID, result.Text, result.Failed)
		if result.Picture != "" {
			picture := anthropic.NewImageBlockBase64("image/png", result.Picture).OfImage
			block.OfToolResult.Content = append(block.OfToolResult.Content, anthropic.ToolResultBlockParamContentUnion{OfImage: picture})
		}
		blocks = append(blocks, block)
	}
	if m.Text != "" {
		blocks = append(blocks, anthropic.NewTextBlock(m.Text))
	}
	for _, call := range m.Calls {
		blocks = append(blocks, anthropic.NewToolUseBlock(call.ID, json.RawMessage(call.Arguments), call.Tool))
	}
	return blocks
}
