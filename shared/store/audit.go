package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"selenium-flow/shared/topology"
)

const auditPartition = "audit"

// AuditEntry is one row of the audit log. It holds names, and never a value.
type AuditEntry struct {
	// ID sorts by At, which is in epoch milliseconds.
	ID string `json:"id"`
	At int64  `json:"at"`
	// Kind is that of the principal, and Subject its provider's id for it.
	Who       string `json:"who"`
	Kind      string `json:"kind"`
	Subject   string `json:"subject,omitempty"`
	Action    string `json:"action"`
	Workspace string `json:"workspace,omitempty"`
	Target    string `json:"target,omitempty"`
	Origin    string `json:"origin,omitempty"`
}

// AddAuditEntry gives the row its id and time.
func (s *Store) AddAuditEntry(ctx context.Context, d AuditEntry, expires time.Time) error {
	now := time.Now()
	d.At, d.ID = now.UnixMilli(), fmt.Sprintf("%017d-%s", now.UnixMicro(), rand.Text()[:8])
	_, err := s.apply(ctx, key(auditPartition, d.ID), change{
		update: "SET v = :format, expires = :expires, deed = :deed",
		values: values{":format": number(format), ":expires": expiry(expires), ":deed": encode(d)},
	}, nil)
	return err
}

// AuditEntries reads up to limit rows before an id, or from the newest.
func (s *Store) AuditEntries(ctx context.Context, before string, limit int) (entries []AuditEntry, more bool, err error) {
	out, err := s.db.Query(ctx, &dynamodb.QueryInput{
		TableName: &s.table, ConsistentRead: new(true), ScanIndexForward: new(false), Limit: new(int32(limit)),
		KeyConditionExpression:    new("#partition = :audit AND #id < :before"),
		ExpressionAttributeNames:  aliases{"#partition": topology.PartitionKey, "#id": topology.SortKey},
		ExpressionAttributeValues: values{":audit": text(auditPartition), ":before": text(cmp.Or(before, "~"))},
	})
	if err != nil {
		return nil, false, unusable(ctx, err)
	}
	for _, one := range out.Items {
		var record struct {
			Header
			AuditEntry AuditEntry `json:"deed"`
		}
		if err := decode(one, &record); err != nil || record.expired(time.Now()) {
			return entries, false, err
		}
		entries = append(entries, record.AuditEntry)
	}
	return entries, out.LastEvaluatedKey != nil, nil
}
