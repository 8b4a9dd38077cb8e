package store

import (
	"context"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"selenium-flow/shared/topology"
)

// Viewer is an open WebSocket of the admin site.
type Viewer struct {
	Header
	Connection string `json:"connection"`
	// Since is in epoch milliseconds.
	Since int64 `json:"since"`
}

func ticketItem(hash string) item { return key(topology.TicketPartitions+hash, "pass") }

// AddViewerTicket stores the hash of a ticket that admits one viewer until it expires.
func (s *Store) AddViewerTicket(ctx context.Context, hash string, expires time.Time) error {
	_, err := s.apply(ctx, ticketItem(hash), change{
		update: "SET v = :format, expires = :expires",
		values: values{":format": number(format), ":expires": expiry(expires)},
	}, nil)
	return err
}

// UseViewerTicket reports whether the ticket is good, and was used by no other connection.
func (s *Store) UseViewerTicket(ctx context.Context, hash, connection string) (bool, error) {
	return s.apply(ctx, ticketItem(hash), change{
		update:    "SET used_by = :connection",
		condition: "expires > :now AND (attribute_not_exists(used_by) OR used_by = :connection)",
		values:    values{":connection": text(connection), ":now": number(time.Now().Unix())},
	}, nil)
}

// AddViewer lists a connection until it expires.
func (s *Store) AddViewer(ctx context.Context, connection string, expires time.Time) error {
	_, err := s.apply(ctx, key(topology.ViewersPartition, connection), change{
		update:  "SET v = :format, #connection = :connection, since = :now, expires = :expires",
		aliases: aliases{"#connection": "connection"},
		values: values{
			":format": number(format), ":connection": text(connection),
			":now": number(time.Now().UnixMilli()), ":expires": expiry(expires),
		},
	}, nil)
	return err
}

// KeepViewer moves a viewer's expiry, and reports whether it was still listed.
func (s *Store) KeepViewer(ctx context.Context, connection string, expires time.Time) (bool, error) {
	return s.apply(ctx, key(topology.ViewersPartition, connection), change{
		update: "SET expires = :expires", condition: "expires > :now",
		values: values{":expires": expiry(expires), ":now": number(time.Now().Unix())},
	}, nil)
}

// RemoveViewer succeeds if there is none.
func (s *Store) RemoveViewer(ctx context.Context, connection string) error {
	if _, err := s.db.DeleteItem(ctx, &dynamodb.DeleteItemInput{TableName: &s.table, Key: key(topology.ViewersPartition, connection)}); err != nil {
		return unusable(ctx, err)
	}
	return nil
}

// Viewers lists the connections that are not known to have ended.
func (s *Store) Viewers(ctx context.Context) ([]Viewer, error) {
	viewers, err := query[Viewer](ctx, s, &dynamodb.QueryInput{
		ConsistentRead:            new(true),
		KeyConditionExpression:    new("#partition = :viewers"),
		ExpressionAttributeNames:  aliases{"#partition": topology.PartitionKey},
		ExpressionAttributeValues: values{":viewers": text(topology.ViewersPartition)},
	})
	now := time.Now()
	return slices.DeleteFunc(viewers, func(v Viewer) bool { return v.expired(now) }), err
}
