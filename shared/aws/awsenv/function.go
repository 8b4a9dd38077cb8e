package awsenv

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
)

// Function is a Lambda whose answer is waited for. It is safe for concurrent use.
type Function struct {
	lambda func() *lambda.Client
	arn    string
}

// NewFunction is for one that is safe to run twice. It sends no request, and makes its SDK client at the first use.
func NewFunction(cloud aws.Config, arn string) *Function {
	// The answer may be long in coming, so a connection that died while this process was frozen would go unnoticed.
	cloud.HTTPClient = awshttp.NewBuildableClient().WithTransportOptions(func(t *http.Transport) { t.DisableKeepAlives = true })
	return &Function{lambda: sync.OnceValue(func() *lambda.Client { return lambda.NewFromConfig(cloud) }), arn: arn}
}

// NewFunctionOnce is NewFunction for one that must not run twice, so only a request that Lambda has throttled is sent again.
func NewFunctionOnce(cloud aws.Config, arn string) *Function {
	cloud.Retryer = func() aws.Retryer {
		return retry.NewStandard(func(o *retry.StandardOptions) {
			o.MaxAttempts, o.RateLimiter = 5, ratelimit.None
			o.Retryables = []retry.IsErrorRetryable{retry.RetryableErrorCode{Codes: map[string]struct{}{"TooManyRequestsException": {}}}}
		})
	}
	return NewFunction(cloud, arn)
}

// Call sends and receives JSON of at most 6 MB. answered is false if the function failed or timed out.
func (f *Function) Call(ctx context.Context, event, answer any) (answered bool, err error) {
	payload, err := json.Marshal(event)
	if err != nil {
		return false, fmt.Errorf("encode an event: %w", err)
	}
	out, err := f.lambda().Invoke(ctx, &lambda.InvokeInput{FunctionName: &f.arn, Payload: payload})
	if err != nil {
		return false, fmt.Errorf("invoke a function: %w", err)
	}
	if out.FunctionError != nil {
		return false, nil
	}
	return true, json.Unmarshal(out.Payload, answer)
}
