// Package store keeps the records in one DynamoDB table.
//
// Reads are consistent. Any write may be applied and then sent again because its
// answer was lost, so each is harmless to repeat, or is conditional on something that
// it changes and on a failed condition looks at whether it has already happened.
//
// An item past its expires reads as absent, because DynamoDB deletes late. Each has its format
// version in v, and one of another version is refused.
//
// The partition workspace#<name> has these sort keys:
//
//	session#<name>             the browser, its settings, latest visits and journal entries, and queue
//	history#<session>          earlier visits, once the session's item has over 8 origins or 1 KB of them
//	site-data#<session>#<id>   a pointer to saved sign-ins that outlives the session
//	own-site-data#…            the name that a credential's own session had
//	library, library#names     the config and a mark that changes with the flows; the names that count toward their limit
//	flow#<name>                a flow's summary and writer, and the objects of its revisions
//	file#<folder>#<digest>     a name's claim on an object
//	arrival#…                  an unfinished move, upload or rename, which any reader can finish
//	copy#<browser>#<download>  the kept file that has a download's bytes
//	clashes#…                  the next number for a taken file name
//	run#<id>, runkey#…         a run and its latest entries; the run that an idempotency key started
//	schedule#<name>            a schedule, its timer and its last run
//	delivery#<run>             a webhook's attempts
//	seat#<session>#<n>         a viewer's place, renewed every 10 s
//
// The other partitions are:
//
//	workspaces            each one's sessions and last use, which orders the list index; written once a minute at most
//	keys, key#<id>        a key's hash and rights; its open browsers and uploads
//	reel#<digest>         a recording's upload token
//	secrets, schedules    a mark that changes with the secrets, and their locks; which stack made the timers
//	schedules#recent      workspaces whose schedules the index may lack, for a minute
//	profiles, audit       a profile's hosts and object; audit entries
//	settings, activity    the admin site's changes; an hour's runs
//	viewers, pass#<hash>  an open admin page; a ticket for one
//	suspects              objects that may be orphans
//	fleet, fleet#<shard>  slot#<n> is a node's claim, and pool has the spares and how nodes have started
//	sought#<workspace>    the slot that each session last went for
package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/feature/dynamodb/attributevalue"
	"github.com/aws/aws-sdk-go-v2/feature/dynamodb/expression"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"selenium-flow/shared/aws/diskfault"
	"selenium-flow/shared/config/topology"
	"selenium-flow/shared/fault"
)

// format is the version of every item's layout.
const format = 1

// attempts bounds a write that keeps losing to other writers.
const attempts = 16

// Store is safe for concurrent use.
type Store struct {
	db    *dynamodb.Client
	table string
}

// New sends no request.
func New(db *dynamodb.Client, table string) *Store { return &Store{db: db, table: table} }

// Check returns why the table cannot be used, if it cannot.
func (s *Store) Check(ctx context.Context) error {
	_, err := s.db.GetItem(ctx, &dynamodb.GetItemInput{TableName: &s.table, Key: key("check", "check"), ConsistentRead: new(true)})
	if err != nil {
		return fmt.Errorf("the table %s cannot be used: %w", s.table, err)
	}
	return nil
}

type item = map[string]types.AttributeValue

// The attributes that put an item in the index.
const listKey, orderKey = topology.ListPartitionKey, topology.ListSortKey

func key(partition, sort string) item {
	return item{topology.PartitionKey: encode(partition), topology.SortKey: encode(sort)}
}

// ofWorkspace is the partition of a workspace's items. Names hold no '#'.
func ofWorkspace(name string) string { return "workspace#" + name }

func inWorkspace(workspace, sort string) item { return key(ofWorkspace(workspace), sort) }

// expiry rounds up to the whole seconds that DynamoDB's TTL takes.
func expiry(t time.Time) int64 { return t.Add(time.Second - 1).Unix() }

func hasExpired() condition { return atMost("expires", time.Now().Unix()) }
func notExpired() condition { return above("expires", time.Now().Unix()) }

// atRevision holds while an item has the revision that was read, which is empty for none,
// or has the next already.
func atRevision(read, next string) condition {
	if read == "" {
		return absent("revision").Or(is("revision", next))
	}
	return isEither("revision", read, next)
}

// Header is what every item carries.
type Header struct {
	Format int `json:"v"`
	// Expires is in epoch seconds.
	Expires int64 `json:"expires"`
}

func (h Header) expired(now time.Time) bool { return h.Expires <= now.Unix() }

// encode is for records of ours, which cannot fail to marshal.
func encode(record any) types.AttributeValue {
	if encoded, ok := record.(types.AttributeValue); ok {
		return encoded
	}
	value, err := attributevalue.MarshalWithOptions(record, func(o *attributevalue.EncoderOptions) { o.TagKey = "json" })
	if err != nil {
		panic(fmt.Sprintf("store: encode a %T: %v", record, err))
	}
	return value
}

func decode(from item, record any) error {
	if v, ok := from["v"].(*types.AttributeValueMemberN); ok && v.Value != strconv.Itoa(format) {
		return fault.New(fault.Internal, "This workspace was stored by a newer release of the server. The operator must upgrade it.")
	}
	if err := attributevalue.UnmarshalMapWithOptions(from, record, func(o *attributevalue.DecoderOptions) { o.TagKey = "json" }); err != nil {
		return fmt.Errorf("decode a %T: %w", record, err)
	}
	return nil
}

// get leaves record as it is when there is no item.
func (s *Store) get(ctx context.Context, at item, record any) error {
	out, err := s.db.GetItem(ctx, &dynamodb.GetItemInput{TableName: &s.table, Key: at, ConsistentRead: new(true)})
	if err != nil {
		return unusable(ctx, err)
	}
	return decode(out.Item, record)
}

// unexpired reads an item, and takes one that DynamoDB has yet to delete for absent.
func unexpired[Record interface{ expired(time.Time) bool }](ctx context.Context, s *Store, at item) (Record, error) {
	var record, none Record
	if err := s.get(ctx, at, &record); err != nil || record.expired(time.Now()) {
		return none, err
	}
	return record, nil
}

// update reports whether the change's condition held.
func (s *Store) update(ctx context.Context, at item, c change) (bool, error) {
	e, err := c.build()
	if err != nil {
		return false, fmt.Errorf("build an update: %w", err)
	}
	in := &dynamodb.UpdateItemInput{
		TableName: &s.table, Key: at, UpdateExpression: e.Update(), ConditionExpression: e.Condition(),
		ExpressionAttributeNames: e.Names(), ExpressionAttributeValues: e.Values(),
	}
	if c.into != nil {
		in.ReturnValues = types.ReturnValueAllNew
	}
	out, err := s.db.UpdateItem(ctx, in)
	if err != nil || c.into == nil {
		return held(ctx, err)
	}
	return true, decode(out.Attributes, c.into)
}

// write is update for a change that is not needed if its condition fails.
func (s *Store) write(ctx context.Context, at item, c change) error {
	_, err := s.update(ctx, at, c)
	return err
}

// remove deletes an item, and reports whether the condition held.
func (s *Store) remove(ctx context.Context, at item, when condition) (ok bool, err error) {
	var e expression.Expression
	if when.IsSet() {
		if e, err = expression.NewBuilder().WithCondition(when).Build(); err != nil {
			return false, fmt.Errorf("build a condition: %w", err)
		}
	}
	_, err = s.db.DeleteItem(ctx, &dynamodb.DeleteItemInput{
		TableName: &s.table, Key: at, ConditionExpression: e.Condition(), ExpressionAttributeNames: e.Names(), ExpressionAttributeValues: e.Values(),
	})
	return held(ctx, err)
}

// held tells a write's failed condition, which is no error, from a failure.
func held(ctx context.Context, err error) (bool, error) {
	if _, failed := errors.AsType[*types.ConditionalCheckFailedException](err); failed || err == nil {
		return !failed, nil
	}
	return false, unusable(ctx, err)
}

// query reads every page.
func query[Record any](ctx context.Context, s *Store, in *dynamodb.QueryInput) (records []Record, err error) {
	for more := true; more; {
		var page []Record
		if page, more, err = nextPage[Record](ctx, s, in); err != nil {
			return nil, err
		}
		records = append(records, page...)
	}
	return records, nil
}

// nextPage sends one request, and moves in past what it read.
func nextPage[Record any](ctx context.Context, s *Store, in *dynamodb.QueryInput) (page []Record, more bool, err error) {
	in.TableName = &s.table
	out, err := s.db.Query(ctx, in)
	if err != nil {
		return nil, false, unusable(ctx, err)
	}
	page = make([]Record, len(out.Items))
	for i, found := range out.Items {
		if err := decode(found, &page[i]); err != nil {
			return nil, false, err
		}
	}
	in.ExclusiveStartKey = out.LastEvaluatedKey
	return page, out.LastEvaluatedKey != nil, nil
}

// unusable keeps the reason why ctx ended, if it did, for errors.Is.
func unusable(ctx context.Context, err error) error {
	return diskfault.Or(err, fault.New(fault.Unavailable, "The server's store (DynamoDB) is not answering. Try again shortly.").
		Because(cmp.Or(context.Cause(ctx), err)))
}

var errContended = fault.New(fault.Internal, "The session's record kept changing under the call. Call again.")
