package awsenv

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge/types"

	"selenium-flow/shared/config/topology"
)

// Bus is safe for concurrent use.
type Bus struct{ client func() *eventbridge.Client }

// NewBus builds its client when it is first needed.
func NewBus(cloud aws.Config) *Bus {
	return &Bus{sync.OnceValue(func() *eventbridge.Client { return eventbridge.NewFromConfig(cloud) })}
}

// Put sends one event, whose detail is a struct.
func (b *Bus) Put(ctx context.Context, detailType string, detail any) error {
	text, err := json.Marshal(detail)
	if err != nil {
		return err
	}
	out, err := b.client().PutEvents(ctx, &eventbridge.PutEventsInput{Entries: []types.PutEventsRequestEntry{
		{Source: new(topology.EventSource), DetailType: &detailType, Detail: new(string(text))},
	}})
	if err != nil {
		return err
	}
	// A refused entry comes in an answer of 200.
	for _, entry := range out.Entries {
		if entry.ErrorCode != nil {
			return fmt.Errorf("EventBridge refused the event: %s", *entry.ErrorCode)
		}
	}
	return nil
}
