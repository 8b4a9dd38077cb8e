// Package store keeps the records in one DynamoDB table.
//
// Reads are consistent. Any write may be applied and then sent again because its
// answer was lost, so each is harmless to repeat, or is conditional on something that
// it changes and on a failed condition looks at whether it has already happened.
package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/feature/dynamodb/attributevalue"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"selenium-flow/shared/diskfault"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/topology"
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

type (
	item = map[string]types.AttributeValue
	// values and aliases are an expression's :placeholders and #placeholders.
	values  = item
	aliases = map[string]string
)

func key(partition, sort string) item {
	return item{topology.PartitionKey: text(partition), topology.SortKey: text(sort)}
}

// inWorkspace is the key of one of a workspace's items. Names hold no '#'.
func inWorkspace(workspace, sort string) item { return key("workspace#"+workspace, sort) }

func text(s string) types.AttributeValue { return &types.AttributeValueMemberS{Value: s} }

func number(n int64) types.AttributeValue {
	return &types.AttributeValueMemberN{Value: strconv.FormatInt(n, 10)}
}

// expiry rounds up to the whole seconds that DynamoDB's TTL takes.
func expiry(t time.Time) types.AttributeValue { return number(t.Add(time.Second - 1).Unix()) }

// Header is what every item carries.
type Header struct {
	Format int `json:"v"`
	// Expires is in epoch seconds.
	Expires int64 `json:"expires"`
}

func (h Header) expired(now time.Time) bool { return h.Expires <= now.Unix() }

// encode is for records of ours, which cannot fail to marshal.
func encode(record any) types.AttributeValue {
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

// change is one update of one item.
type change struct {
	update, condition string
	aliases           aliases
	values            values
}

// apply reports whether the condition held. If so, and record is not nil, it
// holds the item as the change left it.
func (s *Store) apply(ctx context.Context, at item, c change, record any) (bool, error) {
	in := &dynamodb.UpdateItemInput{
		TableName: &s.table, Key: at, UpdateExpression: &c.update,
		ExpressionAttributeNames: c.aliases, ExpressionAttributeValues: c.values,
	}
	if c.condition != "" {
		in.ConditionExpression = &c.condition
	}
	if record != nil {
		in.ReturnValues = types.ReturnValueAllNew
	}
	out, err := s.db.UpdateItem(ctx, in)
	if _, failed := errors.AsType[*types.ConditionalCheckFailedException](err); failed {
		return false, nil
	}
	if err != nil {
		return false, unusable(ctx, err)
	}
	if record == nil {
		return true, nil
	}
	return true, decode(out.Attributes, record)
}

// remove deletes an item, and reports whether c's condition held. c has no update.
func (s *Store) remove(ctx context.Context, at item, c change) (bool, error) {
	in := &dynamodb.DeleteItemInput{TableName: &s.table, Key: at, ExpressionAttributeNames: c.aliases, ExpressionAttributeValues: c.values}
	if c.condition != "" {
		in.ConditionExpression = &c.condition
	}
	_, err := s.db.DeleteItem(ctx, in)
	if _, failed := errors.AsType[*types.ConditionalCheckFailedException](err); failed {
		return false, nil
	}
	if err != nil {
		return false, unusable(ctx, err)
	}
	return true, nil
}

// query reads every page.
func query[Record any](ctx context.Context, s *Store, in *dynamodb.QueryInput) ([]Record, error) {
	in.TableName = &s.table
	var records []Record
	for pages := dynamodb.NewQueryPaginator(s.db, in); pages.HasMorePages(); {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, unusable(ctx, err)
		}
		for _, found := range page.Items {
			var record Record
			if err := decode(found, &record); err != nil {
				return nil, err
			}
			records = append(records, record)
		}
	}
	return records, nil
}

// startingWith asks for those of a workspace's items whose sort key has the prefix.
func startingWith(workspace, prefix string) *dynamodb.QueryInput {
	return &dynamodb.QueryInput{
		ConsistentRead:            new(true),
		KeyConditionExpression:    new("#partition = :partition AND begins_with(#sort, :prefix)"),
		ExpressionAttributeNames:  aliases{"#partition": topology.PartitionKey, "#sort": topology.SortKey},
		ExpressionAttributeValues: values{":partition": inWorkspace(workspace, "")[topology.PartitionKey], ":prefix": text(prefix)},
	}
}

// listed asks for one partition of the index.
func listed(list string) *dynamodb.QueryInput {
	return &dynamodb.QueryInput{
		IndexName: new(topology.ListIndex), KeyConditionExpression: new("#list = :list"),
		ExpressionAttributeNames: aliases{"#list": topology.ListPartitionKey}, ExpressionAttributeValues: values{":list": text(list)},
	}
}

// unusable keeps the reason why ctx ended, if it did, for errors.Is.
func unusable(ctx context.Context, err error) error {
	return diskfault.Or(err, fault.New(fault.Unavailable, "The server's store (DynamoDB) is not answering. Try again shortly.").
		Because(cmp.Or(context.Cause(ctx), err)))
}

var errContended = fault.New(fault.Internal, "The session's record kept changing under the call. Call again.")
