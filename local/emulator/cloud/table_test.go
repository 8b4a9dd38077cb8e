package cloud_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/smithy-go"

	"selenium-flow/local/emulator/cloud"
	"selenium-flow/shared/config/topology"
	"selenium-flow/tests/awsfault"
	"selenium-flow/tests/harness"
)

type item = map[string]types.AttributeValue

var table = aws.String(cloud.Table)

func start(t *testing.T, cfg cloud.Config) *awsfault.Cloud {
	t.Helper()
	tools, err := harness.Toolchain()
	if err != nil {
		t.Fatal(err)
	}
	cfg.Node, cfg.Dynalite = tools.Node, tools.Dynalite
	if cfg.Dir == "" {
		cfg.Dir = t.TempDir()
	}
	c, err := cloud.Start(t.Context(), cfg)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.Close() })
	return awsfault.On(c)
}

// database makes one attempt at each call, so that a test sees every fault.
func database(c *awsfault.Cloud, function string) *dynamodb.Client {
	return dynamodb.NewFromConfig(c.SDKConfig(function), func(o *dynamodb.Options) { o.RetryMaxAttempts = 1 })
}

func text(s string) types.AttributeValue { return &types.AttributeValueMemberS{Value: s} }

func key(name string) item {
	return item{topology.PartitionKey: text(name), topology.SortKey: text("item")}
}

func listed(name, order string) item {
	it := key(name)
	it[topology.ListPartitionKey], it[topology.ListSortKey] = text("all"), text(order)
	return it
}

func put(t *testing.T, db *dynamodb.Client, it item) error {
	_, err := db.PutItem(t.Context(), &dynamodb.PutItemInput{TableName: table, Item: it})
	return err
}

func get(t *testing.T, db *dynamodb.Client, name string) item {
	t.Helper()
	out, err := db.GetItem(t.Context(), &dynamodb.GetItemInput{TableName: table, Key: key(name), ConsistentRead: aws.Bool(true)})
	must(t, err)
	return out.Item
}

// indexed joins the sort keys in the index.
func indexed(t *testing.T, db *dynamodb.Client) string {
	t.Helper()
	out, err := db.Query(t.Context(), &dynamodb.QueryInput{
		TableName: table, IndexName: aws.String(topology.ListIndex),
		KeyConditionExpression:    aws.String(topology.ListPartitionKey + " = :all"),
		ExpressionAttributeValues: item{":all": text("all")},
	})
	must(t, err)
	var orders []string
	for _, it := range out.Items {
		orders = append(orders, it[topology.ListSortKey].(*types.AttributeValueMemberS).Value)
	}
	return strings.Join(orders, ",")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, code, message string) {
	t.Helper()
	got, ok := errors.AsType[smithy.APIError](err)
	if !ok || got.ErrorCode() != code || !strings.Contains(got.ErrorMessage(), message) {
		t.Errorf("got %v, want %s saying %q", err, code, message)
	}
}

func TestTableReadsMustBeConsistent(t *testing.T) {
	db := database(start(t, cloud.Config{}), "test")
	must(t, put(t, db, key("a")))
	reads := map[string]func(consistent *bool) error{
		"GetItem": func(consistent *bool) error {
			_, err := db.GetItem(t.Context(), &dynamodb.GetItemInput{TableName: table, Key: key("a"), ConsistentRead: consistent})
			return err
		},
		"Query": func(consistent *bool) error {
			_, err := db.Query(t.Context(), &dynamodb.QueryInput{
				TableName: table, ConsistentRead: consistent,
				KeyConditionExpression: aws.String(topology.PartitionKey + " = :a"), ExpressionAttributeValues: item{":a": text("a")},
			})
			return err
		},
		"Scan": func(consistent *bool) error {
			_, err := db.Scan(t.Context(), &dynamodb.ScanInput{TableName: table, ConsistentRead: consistent})
			return err
		},
		"BatchGetItem": func(consistent *bool) error {
			_, err := db.BatchGetItem(t.Context(), &dynamodb.BatchGetItemInput{
				RequestItems: map[string]types.KeysAndAttributes{cloud.Table: {Keys: []item{key("a")}, ConsistentRead: consistent}},
			})
			return err
		},
	}
	for name, read := range reads {
		t.Run(name, func(t *testing.T) {
			must(t, read(aws.Bool(true)))
			wantError(t, read(nil), "ValidationException", "ConsistentRead")
		})
	}
}

func TestTableLimits(t *testing.T) {
	db := database(start(t, cloud.Config{}), "test")
	set := func(attribute string, value types.AttributeValue, padding int) error {
		_, err := db.UpdateItem(t.Context(), &dynamodb.UpdateItemInput{
			TableName: table, Key: key(attribute),
			UpdateExpression:         aws.String("SET #a =" + strings.Repeat(" ", padding) + ":v"),
			ExpressionAttributeNames: map[string]string{"#a": attribute}, ExpressionAttributeValues: item{":v": value},
		})
		return err
	}
	limits := []struct {
		name    string
		most    int
		write   func(n int) error
		message string
	}{
		{"item bytes", 399, func(kb int) error { return set("big", text(strings.Repeat("é", kb*512)), 0) }, "size"},
		{"expression", 4096, func(n int) error { return set("short", text("x"), n-len("SET #a =:v")) }, "Expression size"},
		{"index key", 1024, func(n int) error { return put(t, db, listed("a", strings.Repeat("k", n))) }, topology.ListSortKey},
		{"nesting", 32, func(levels int) error {
			value := text("core")
			for range levels - 1 {
				value = &types.AttributeValueMemberL{Value: []types.AttributeValue{value}}
			}
			return set("deep", value, 0)
		}, "Nesting"},
	}
	for _, limit := range limits {
		t.Run(limit.name, func(t *testing.T) {
			must(t, limit.write(limit.most))
			wantError(t, limit.write(limit.most+1), "ValidationException", limit.message)
		})
	}
}

func TestIndexCatchesUpInOrder(t *testing.T) {
	db := database(start(t, cloud.Config{}), "test")
	for _, it := range []item{listed("a", "1"), listed("a", "2"), listed("a", "3"), listed("b", "4")} {
		must(t, put(t, db, it))
	}
	harness.Eventually(t, "the index to hold only the last writes", func() bool { return indexed(t, db) == "3,4" })
}

func TestIndexLagsYetSurvivesARestart(t *testing.T) {
	dir := t.TempDir()
	for _, step := range []struct{ before, write string }{{"", "1"}, {"1", "2"}, {"2", "3"}} {
		c := start(t, cloud.Config{Dir: dir, IndexLag: time.Hour})
		db := database(c, "test")
		must(t, put(t, db, listed("a", step.write)))
		if get(t, db, "a") == nil {
			t.Error("the table does not show the write")
		}
		if got := indexed(t, db); got != step.before {
			t.Errorf("the index holds %q, want %q", got, step.before)
		}
		must(t, c.Close())
	}
}
