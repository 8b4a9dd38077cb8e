package awsenv

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/lambda/types"
)

// Worker is safe for concurrent use.
type Worker struct {
	lambda   func() *lambda.Client
	function string
}

// NewWorker sends no request, and makes its SDK client at the first use.
func NewWorker(cloud aws.Config, function string) *Worker {
	return &Worker{lambda: sync.OnceValue(func() *lambda.Client { return lambda.NewFromConfig(cloud) }), function: function}
}

// Send returns once Lambda has queued the event, as JSON of at most 1 MB. Lambda
// may deliver it more than once.
func (c *Worker) Send(ctx context.Context, event any) error {
	payload, err := json.Marshal(event)
	if err == nil {
		_, err = c.lambda().Invoke(ctx, &lambda.InvokeInput{FunctionName: &c.function, InvocationType: types.InvocationTypeEvent, Payload: payload})
	}
	if err != nil {
		return fmt.Errorf("invoke the worker: %w", err)
	}
	return nil
}
