// Package stream stands in for a DynamoDB stream of new and old images, and for
// the event source mapping that feeds it to a function.
package stream

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"log/slog"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"selenium-flow/local/emulator/dynamo"
	"selenium-flow/local/emulator/lambda"
	"selenium-flow/shared/config/topology"
)

// pollEvery is Lambda's own rate.
const pollEvery = 250 * time.Millisecond

// Table gives each write once, in order.
type Table interface {
	Changes(context.Context) ([]dynamo.Change, error)
}

// Mapping feeds a table's writes to a function, one batch at a time.
type Mapping struct {
	Table    Table
	Function lambda.Invoker
	Log      *slog.Logger

	sequence int64
}

// Run returns when ctx ends or the table does not answer.
func (m *Mapping) Run(ctx context.Context) error {
	for ticks := time.Tick(pollEvery); ; {
		changes, err := m.Table.Changes(ctx)
		if err != nil {
			return err
		}
		if len(changes) > 0 {
			event, err := json.Marshal(m.event(changes))
			if err != nil {
				return err
			}
			m.deliver(ctx, event)
		}
		if len(changes) == topology.StreamBatch {
			continue
		}
		select {
		case <-ticks:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (m *Mapping) event(changes []dynamo.Change) (event events.DynamoDBEvent) {
	for _, change := range changes {
		kind, item := events.DynamoDBOperationTypeModify, change.New
		switch {
		case change.Old == nil:
			kind = events.DynamoDBOperationTypeInsert
		case change.New == nil:
			kind, item = events.DynamoDBOperationTypeRemove, change.Old
		}
		m.sequence++
		event.Records = append(event.Records, events.DynamoDBEventRecord{
			EventID: rand.Text(), EventName: string(kind), EventSource: "aws:dynamodb", EventVersion: "1.1",
			Change: events.DynamoDBStreamRecord{
				Keys: map[string]events.DynamoDBAttributeValue{
					topology.PartitionKey: item[topology.PartitionKey], topology.SortKey: item[topology.SortKey],
				},
				OldImage: change.Old, NewImage: change.New, StreamViewType: string(events.DynamoDBStreamViewTypeNewAndOldImages),
				SequenceNumber:              fmt.Sprintf("%021d", m.sequence),
				ApproximateCreationDateTime: events.SecondsEpochTime{Time: time.Now().Truncate(time.Second)},
			},
		})
	}
	return event
}

// deliver holds up the batches behind one that fails, until it is given up.
func (m *Mapping) deliver(ctx context.Context, event []byte) {
	var err error
	for range 1 + topology.StreamRetries {
		if err = lambda.Await(m.Function, event); err == nil || ctx.Err() != nil {
			return
		}
	}
	m.Log.Warn("a batch of the table's stream was given up", "reason", err)
}
