package harness

import (
	"context"
	"errors"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"selenium-flow/local/emulator/cloud"
	"selenium-flow/local/emulator/process"
	"selenium-flow/tests/awsfault"
)

// TestFunction is the function that a test's own AWS calls are attributed to.
const TestFunction = "test"

// Stores is an empty table and bucket, with no Grid and no functions.
type Stores struct {
	// Cloud has the fault switches, Record and Inject.
	*awsfault.Cloud
	DB      *dynamodb.Client
	Table   string
	scratch *process.Scratch
}

// StartStores starts stores for a whole package to share, from TestMain.
func StartStores() (*Stores, error) {
	tools, err := installed()
	if err != nil {
		return nil, err
	}
	scratch, err := process.NewScratch()
	if err != nil {
		return nil, err
	}
	aws, err := cloud.Start(context.Background(), cloud.Config{Node: tools.Node, Dynalite: tools.Dynalite, Dir: scratch.Dir})
	if err != nil {
		return nil, errors.Join(err, scratch.Close())
	}
	db := dynamodb.NewFromConfig(aws.SDKConfig(TestFunction))
	return &Stores{Cloud: awsfault.On(aws), DB: db, Table: cloud.Table, scratch: scratch}, nil
}

// NewStores starts stores that last as long as one test.
func NewStores(t testing.TB) *Stores {
	t.Helper()
	stores, err := StartStores()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := stores.Close(); err != nil {
			t.Error(err)
		}
	})
	return stores
}

// Close stops the stores and removes their data.
func (s *Stores) Close() error { return errors.Join(s.Cloud.Close(), s.scratch.Close()) }
