package awsenv

import (
	"context"
	"errors"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"selenium-flow/shared/wait"
)

// RideOutages is an API option. Under wait.RideOutages, it goes on sending a request that the SDK would
// retry but has given up on. Each is safe to repeat, as it must be for the SDK's own retries.
func RideOutages(stack *middleware.Stack) error {
	retries := new(retry.Attempt).ID()
	if _, found := stack.Finalize.Get(retries); !found {
		// A presigned request is not sent.
		return nil
	}
	return stack.Finalize.Insert(middleware.FinalizeMiddlewareFunc("RideOutages", sendThroughOutage), retries, middleware.Before)
}

func sendThroughOutage(ctx context.Context, in middleware.FinalizeInput, next middleware.FinalizeHandler) (middleware.FinalizeOutput, middleware.Metadata, error) {
	var outage wait.Outage
	for {
		out, metadata, err := next.HandleFinalize(ctx, in)
		if err == nil || retry.IsErrorRetryables(retry.DefaultRetryables).IsErrorRetryable(err) != aws.TrueTernary ||
			!outage.Again(ctx) || in.Request.(*smithyhttp.Request).RewindStream() != nil {
			return out, metadata, err
		}
	}
}

// Failed reports whether err is that of a request to AWS, which has had all its tries.
func Failed(err error) bool {
	_, failed := errors.AsType[*smithy.OperationError](err)
	return failed
}
