package model

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/document"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"
	"github.com/aws/smithy-go/auth"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"selenium-flow/shared/assistant/chat"
)

func (c Client) askBedrock(ctx context.Context, w *wire, request Request, s *stream) error {
	client := bedrockruntime.NewFromConfig(c.Cloud, func(o *bedrockruntime.Options) {
		o.HTTPClient, o.Retryer, o.EndpointOptions.UseDualStackEndpoint = w, aws.NopRetryer{}, aws.DualStackEndpointStateDisabled
		if c.URL != "" {
			o.BaseEndpoint = &c.URL
		}
		if c.Key != "" {
			// The SDK's own bearer scheme refuses http, and so a gateway on this machine.
			o.AuthSchemeResolver, o.APIOptions = unsigned{}, append(o.APIOptions, smithyhttp.SetHeaderValue("Authorization", "Bearer "+c.Key))
			o.AuthSchemes = []smithyhttp.AuthScheme{smithyhttp.NewAnonymousScheme()}
		}
	})
	out, err := client.ConverseStream(ctx, c.bedrockRequest(request))
	if err != nil {
		return err
	}
	events := out.GetStream()
	defer func() { _ = events.Close() }()
	for event := range events.Events() {
		switch e := event.(type) {
		case *types.ConverseStreamOutputMemberContentBlockStart:
			if call, ok := e.Value.Start.(*types.ContentBlockStartMemberToolUse); ok {
				s.beginCall(aws.ToString(call.Value.ToolUseId), aws.ToString(call.Value.Name))
			}
		case *types.ConverseStreamOutputMemberContentBlockDelta:
			s.addBedrockDelta(e.Value.Delta)
		case *types.ConverseStreamOutputMemberMessageStop:
			s.stop(string(e.Value.StopReason))
		case *types.ConverseStreamOutputMemberMetadata:
			if usage := e.Value.Usage; usage != nil {
				s.Tokens = int(cmp.Or(aws.ToInt32(usage.TotalTokens), aws.ToInt32(usage.InputTokens)+aws.ToInt32(usage.OutputTokens)))
			}
		}
		if s.overflowed() {
			break
		}
	}
	return events.Err()
}

// unsigned keeps the function's own credentials out of a request that has a key.
type unsigned struct{}

func (unsigned) ResolveAuthSchemes(context.Context, *bedrockruntime.AuthResolverParameters) ([]*auth.Option, error) {
	return []*auth.Option{{SchemeID: auth.SchemeIDAnonymous}}, nil
}

func (s *stream) addBedrockDelta(delta types.ContentBlockDelta) {
	switch d := delta.(type) {
	case *types.ContentBlockDeltaMemberText:
		s.addText(d.Value)
	case *types.ContentBlockDeltaMemberToolUse:
		s.addArguments(len(s.Calls)-1, aws.ToString(d.Value.Input))
	case *types.ContentBlockDeltaMemberReasoningContent:
		switch part := d.Value.(type) {
		case *types.ReasoningContentBlockDeltaMemberText:
			s.addThought(chat.Thought{Text: part.Value})
		case *types.ReasoningContentBlockDeltaMemberSignature:
			s.addThought(chat.Thought{Signature: part.Value})
		case *types.ReasoningContentBlockDeltaMemberRedactedContent:
			s.addThought(chat.Thought{Signature: base64.StdEncoding.EncodeToString(part.Value), Redacted: true})
		}
	}
}

func (c Client) bedrockRequest(request Request) *bedrockruntime.ConverseStreamInput {
	in := &bedrockruntime.ConverseStreamInput{
		ModelId: &c.Model.Model, System: []types.SystemContentBlock{&types.SystemContentBlockMemberText{Value: request.System}},
		// Many of Bedrock's models refuse more than this.
		InferenceConfig: &types.InferenceConfiguration{MaxTokens: new(int32(min(c.outputTokens(), 4096)))},
	}
	for _, tool := range request.Tools {
		in.ToolConfig = cmp.Or(in.ToolConfig, &types.ToolConfiguration{})
		in.ToolConfig.Tools = append(in.ToolConfig.Tools, &types.ToolMemberToolSpec{Value: types.ToolSpecification{
			Name: &tool.Name, Description: &tool.Description, InputSchema: &types.ToolInputSchemaMemberJson{Value: documentOf(tool.Schema)},
		}})
	}
	for _, m := range request.Messages {
		message := types.Message{Role: types.ConversationRoleUser, Content: bedrockBlocks(m)}
		if m.FromModel {
			message.Role = types.ConversationRoleAssistant
		}
		in.Messages = append(in.Messages, message)
	}
	return in
}

func documentOf(object []byte) document.Interface {
	var value any
	_ = json.Unmarshal(object, &value) // A request holds only JSON.
	return document.NewLazyDocument(value)
}

func bedrockBlocks(m Message) (blocks []types.ContentBlock) {
	for _, thought := range m.Thoughts {
		var block types.ReasoningContentBlock = &types.ReasoningContentBlockMemberReasoningText{Value: types.ReasoningTextBlock{Text: &thought.Text, Signature: &thought.Signature}}
		if thought.Redacted {
			block = &types.ReasoningContentBlockMemberRedactedContent{Value: bytesOf(thought.Signature)}
		}
		blocks = append(blocks, &types.ContentBlockMemberReasoningContent{Value: block})
	}
	var pictures []types.ContentBlock
	for _, result := range m.Results {
		// Only some models take a status, or a picture inside a result.
		if result.Failed {
			result.Text = "Error: " + result.Text
		}
		blocks = append(blocks, &types.ContentBlockMemberToolResult{Value: types.ToolResultBlock{
			ToolUseId: &result.CallID, Content: []types.ToolResultContentBlock{&types.ToolResultContentBlockMemberText{Value: result.Text}},
		}})
		if result.Picture != "" {
			pictures = append(pictures, &types.ContentBlockMemberImage{Value: types.ImageBlock{Format: types.ImageFormatPng, Source: &types.ImageSourceMemberBytes{Value: bytesOf(result.Picture)}}})
		}
	}
	if blocks = append(blocks, pictures...); m.Text != "" {
		blocks = append(blocks, &types.ContentBlockMemberText{Value: m.Text})
	}
	for _, call := range m.Calls {
		blocks = append(blocks, &types.ContentBlockMemberToolUse{Value: types.ToolUseBlock{ToolUseId: &call.ID, Name: &call.Tool, Input: documentOf([]byte(call.Arguments))}})
	}
	return blocks
}

func bytesOf(encoded string) []byte {
	decoded, _ := base64.StdEncoding.DecodeString(encoded) // We encoded it.
	return decoded
}
