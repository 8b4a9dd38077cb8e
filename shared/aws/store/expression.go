package store

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/feature/dynamodb/expression"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"selenium-flow/shared/config/topology"
)

// change is one update of one item.
type change struct {
	// add adds to numbers and sets, and discard takes from sets.
	set, add, discard attrs
	remove            []string
	when              condition
	// into, unless it is nil, gets the item as the change left it.
	into any
}

// attrs has values by path. A value is one of ours, or an operand such as ifAbsent gives.
type attrs map[string]any

func (c change) build() (expression.Expression, error) {
	var update expression.UpdateBuilder
	for _, path := range slices.Sorted(maps.Keys(c.set)) {
		update = update.Set(attr(path), operand(c.set[path]))
	}
	for path, v := range c.add {
		update = update.Add(attr(path), value(v))
	}
	for path, v := range c.discard {
		update = update.Delete(attr(path), value(v))
	}
	for _, path := range c.remove {
		update = update.Remove(attr(path))
	}
	builder := expression.NewBuilder().WithUpdate(update)
	if c.when.IsSet() {
		builder = builder.WithCondition(c.when)
	}
	return builder.Build()
}

// entryOf is the path of a map's entry whose name is data, and so may hold dots.
func entryOf(path, name string) string { return path + "\x00" + name }

// attr takes a path such as state.browser.id or turns[0], or one from entryOf.
func attr(path string) expression.NameBuilder {
	if path, name, ok := strings.Cut(path, "\x00"); ok {
		return expression.Name(path).AppendName(expression.NameNoDotSplit(name))
	}
	return expression.Name(path)
}

// value goes by JSON tags, which expression.Value does not.
func value(v any) expression.ValueBuilder { return expression.Value(encode(v)) }

func operand(v any) expression.OperandBuilder {
	if built, ok := v.(expression.OperandBuilder); ok {
		return built
	}
	return value(v)
}

func stringSet(members ...string) types.AttributeValue {
	return &types.AttributeValueMemberSS{Value: members}
}

func ifAbsent(path string, v any) expression.OperandBuilder { return attr(path).IfNotExists(value(v)) }
func plusOne(path string) expression.OperandBuilder         { return attr(path).Plus(value(1)) }

type condition = expression.ConditionBuilder

var always condition

func exists(path string) condition             { return attr(path).AttributeExists() }
func absent(path string) condition             { return attr(path).AttributeNotExists() }
func is(path string, v any) condition          { return attr(path).Equal(value(v)) }
func isEither(path string, a, b any) condition { return attr(path).In(value(a), value(b)) }
func atMost(path string, v any) condition      { return attr(path).LessThanEqual(value(v)) }
func above(path string, v any) condition       { return attr(path).GreaterThan(value(v)) }

// The sort keys of the table and of the index, for a query's range.
var (
	sortKey   = expression.Key(topology.SortKey)
	listOrder = expression.Key(topology.ListSortKey)
)

// inTable asks for a partition of the table, or for one range of its sortKey.
func inTable(partition string, within ...expression.KeyConditionBuilder) *dynamodb.QueryInput {
	in := keyed(topology.PartitionKey, partition, within)
	in.ConsistentRead = new(true)
	return in
}

// inIndex asks for a partition of the index, or for one range of its listOrder.
func inIndex(list string, within ...expression.KeyConditionBuilder) *dynamodb.QueryInput {
	in := keyed(topology.ListPartitionKey, list, within)
	in.IndexName = new(topology.ListIndex)
	return in
}

// startingWith asks for those of a workspace's items whose sort key has the prefix.
func startingWith(workspace, prefix string) *dynamodb.QueryInput {
	return inTable(ofWorkspace(workspace), sortKey.BeginsWith(prefix))
}

func keyed(name, partition string, within []expression.KeyConditionBuilder) *dynamodb.QueryInput {
	keys := expression.Key(name).Equal(value(partition))
	for _, part := range within {
		keys = keys.And(part)
	}
	e, err := expression.NewBuilder().WithKeyCondition(keys).Build()
	if err != nil {
		panic(fmt.Sprintf("store: a key condition of ours: %v", err))
	}
	return &dynamodb.QueryInput{KeyConditionExpression: e.KeyCondition(), ExpressionAttributeNames: e.Names(), ExpressionAttributeValues: e.Values()}
}
