package store_test

import (
	"crypto/rand"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/feature/dynamodb/attributevalue"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/options"
	"selenium-flow/shared/config/topology"
	"selenium-flow/shared/fault"
	"selenium-flow/tests/awsfault"
	"selenium-flow/tests/harness"
)

var (
	stores  *harness.Stores
	records *store.Store
)

func TestMain(m *testing.M) {
	var err error
	if stores, err = harness.StartStores(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	records = store.New(dynamodb.NewFromConfig(stores.SDKConfig(harness.TestFunction), func(o *dynamodb.Options) {
		o.Retryer = retry.NewStandard(func(o *retry.StandardOptions) {
			o.MaxAttempts, o.MaxBackoff, o.RateLimiter = 10, time.Millisecond, ratelimit.None
		})
	}), stores.Table)
	code := m.Run()
	if err := stores.Close(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

// must turns an error into a panic, which fails the test from any goroutine.
func must[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Sprintf("%v: %s", err, fault.Trace(err)))
	}
	return value
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func later() time.Time { return time.Now().Add(time.Hour) }

func newKey() store.SessionKey { return store.SessionKey{Workspace: rand.Text(), Session: "admin"} }

func passing(settings options.Settings) options.Resolved {
	return must(options.Resolve(options.Settings{}, options.Settings{}, options.Resolved{}, settings))
}

func stateWith(browser string) store.State {
	return store.State{Browser: &store.Browser{ID: browser}, Options: passing(options.Settings{}), Page: "http://site.test/"}
}

// opened is a session at its first generation, with the browser "first".
func opened(t *testing.T) (store.SessionKey, store.Session) {
	t.Helper()
	k := newKey()
	return k, must(records.Bind(t.Context(), k, 0, stateWith("first"), nil, later()))
}

func itemKey(k store.SessionKey, sort string) map[string]any {
	return map[string]any{topology.PartitionKey: "workspace#" + k.Workspace, topology.SortKey: sort}
}

func TestTheFirstBindWinsAndAnEndNamesItsBrowser(t *testing.T) {
	k, record := opened(t)
	ctx := t.Context()
	equal(t, "state", record.State, stateWith("first"))
	equal(t, "after a second bind", must(records.Bind(ctx, k, 0, stateWith("second"), nil, later())), record)
	equal(t, "after ending another browser", must(records.End(ctx, k, stateWith("second"), later())), record)

	for range 2 {
		ended := must(records.End(ctx, k, record.State, later()))
		equal(t, "ended", []any{ended.Generation, ended.State.BrowserID(), ended.State.Page}, []any{int64(2), "", record.State.Page})
	}
	equal(t, "after a late bind", must(records.Bind(ctx, k, 0, record.State, nil, later())).State.BrowserID(), "")
	equal(t, "after the next", must(records.Bind(ctx, k, 2, stateWith("third"), nil, later())).State.BrowserID(), "third")
}

func TestAnExpiredSessionReadsAsAbsent(t *testing.T) {
	k, ctx := newKey(), t.Context()
	must(records.Bind(ctx, k, 0, stateWith("first"), nil, time.Now().Add(-time.Second)))
	equal(t, "read", must(records.Session(ctx, k)), store.Session{Generation: 1})
	equal(t, "joined", must(records.Join(ctx, store.Ticket{SessionKey: k, Call: "a"}, 9, later(), later())), store.Session{Generation: 1})
	equal(t, "bound again", must(records.Bind(ctx, k, 1, stateWith("second"), nil, later())).Generation, 2)
}

func TestAJoinAndAResizeLoseNoUpdate(t *testing.T) {
	k, read := opened(t)
	ctx := t.Context()
	resize := func(width int) {
		ticket := store.Ticket{SessionKey: k, Call: rand.Text()}
		must(records.Join(ctx, ticket, 9, later(), later()))
		// Its state is from before any join's change.
		next := stateWith("first")
		next.Options = next.Options.Resized(width, 600)
		must(records.Settle(ctx, ticket, 1, next, true, later()))
	}
	read.State.Options = passing(options.Settings{Browser: new("chrome")})
	equal(t, "the join is stored", must(records.Rejoin(ctx, k, read, true, later())), true)
	resize(800)
	read = must(records.Session(ctx, k))
	equal(t, "settings", read.State.Options, passing(options.Settings{Browser: new("chrome"), Width: new(800), Height: new(600)}))

	resize(700)
	equal(t, "a join from before the resize is stored", must(records.Rejoin(ctx, k, read, true, later())), false)
	read = must(records.Session(ctx, k))
	equal(t, "width", *read.State.Options.Settings.Width, 700)
	must(records.End(ctx, k, read.State, later()))
	equal(t, "a join from before the end is stored", must(records.Rejoin(ctx, k, read, false, later())), false)
}

func TestANewerFormatIsRefused(t *testing.T) {
	k := newKey()
	item := itemKey(k, "session#admin")
	item["v"] = 2
	must(stores.DB.PutItem(t.Context(), &dynamodb.PutItemInput{TableName: &stores.Table, Item: must(attributevalue.MarshalMap(item))}))
	if _, err := records.Session(t.Context(), k); err == nil || !strings.Contains(err.Error(), "newer release") {
		t.Errorf("got %v", err)
	}
}

func TestAStoreThatFailsIsUnavailable(t *testing.T) {
	defer stores.Inject(awsfault.Fault{Effect: awsfault.Fail, Status: 400, Code: "ResourceNotFoundException"}).Off()
	if _, err := records.Session(t.Context(), newKey()); !fault.Is(err, fault.Unavailable) || !strings.Contains(fault.Trace(err), "ResourceNotFound") {
		t.Errorf("a read got %v", err)
	}
	if err := records.Check(t.Context()); err == nil || !strings.Contains(err.Error(), stores.Table) {
		t.Errorf("the check got %v", err)
	}
}

func TestATouchListsTheSessionOnce(t *testing.T) {
	k, used := newKey(), time.UnixMilli(1234)
	for range 2 {
		must(0, records.TouchWorkspace(t.Context(), k, used, later()))
	}
	out := must(stores.DB.GetItem(t.Context(), &dynamodb.GetItemInput{
		TableName: &stores.Table, Key: must(attributevalue.MarshalMap(map[string]string{topology.PartitionKey: "workspaces", topology.SortKey: k.Workspace})), ConsistentRead: new(true),
	}))
	var item map[string]any
	must(0, attributevalue.UnmarshalMap(out.Item, &item))
	equal(t, "item", []any{item["sessions"], item[topology.ListSortKey]}, []any{[]string{"admin"}, "000000000001234#" + k.Workspace})
}
