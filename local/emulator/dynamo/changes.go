package dynamo

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/aws/aws-lambda-go/events"
)

// Change is one write that altered an item. Old is nil for a new item, and New
// for a deleted one.
type Change struct {
	Old map[string]events.DynamoDBAttributeValue `json:"old"`
	New map[string]events.DynamoDBAttributeValue `json:"new"`
}

// Changes takes the oldest writes that fit one batch of a stream.
// The table keeps them only if its Config says Stream.
func (s *Server) Changes(ctx context.Context) ([]Change, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://dynalite/changes", nil)
	if err != nil {
		return nil, err
	}
	current := s.current.Load()
	answer, err := s.transport.RoundTrip(request)
	if err != nil {
		if err = current.explain(err); isDiskError(err) {
			return nil, nil // The table is waiting for room.
		}
		return nil, fmt.Errorf("read the table's changes: %w", err)
	}
	defer func() { _ = answer.Body.Close() }()
	var changes []Change
	err = json.NewDecoder(answer.Body).Decode(&changes)
	return changes, err
}
