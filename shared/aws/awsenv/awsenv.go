// Package awsenv configures the AWS SDK for a function, and sends its events to the
// account's default bus and to the worker.
package awsenv

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/smithy-go/middleware"

	"selenium-flow/shared/config/topology"
)

// A connection can die unnoticed while the function is frozen. The SDK's own
// defaults would wait on it without limit, and then back off for seconds.
const (
	attemptTimeout = 2 * time.Second
	attempts       = 4
	firstBackoff   = 20 * time.Millisecond
)

// Config reads Lambda's environment alone. The SDK's config package could too, but it
// brings the clients of five more services, which every start would pay for.
func Config() (aws.Config, error) {
	keys := aws.Credentials{
		AccessKeyID: os.Getenv("AWS_ACCESS_KEY_ID"), SecretAccessKey: os.Getenv("AWS_SECRET_ACCESS_KEY"), SessionToken: os.Getenv("AWS_SESSION_TOKEN"),
	}
	region := os.Getenv("AWS_REGION")
	if region == "" || !keys.HasKeys() {
		return aws.Config{}, errors.New("AWS_REGION, AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY must be set, as Lambda sets them")
	}
	cloud := aws.Config{
		Region:      region,
		Credentials: aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) { return keys, nil }),
		APIOptions:  []func(*middleware.Stack) error{RideOutages},
		HTTPClient:  awshttp.NewBuildableClient().WithTimeout(attemptTimeout),
		Retryer: func() aws.Retryer {
			return retry.NewStandard(func(o *retry.StandardOptions) {
				o.MaxAttempts = attempts
				o.RateLimiter = ratelimit.None
				o.Backoff = retry.BackoffDelayerFunc(backoff)
			})
		},
	}
	if endpoint := os.Getenv("AWS_ENDPOINT_URL"); endpoint != "" {
		cloud.BaseEndpoint = &endpoint
	}
	if os.Getenv(topology.EnvDualStack) != "" {
		cloud.ConfigSources = []any{dualStack{}}
	}
	return cloud, nil
}

// dualStack moves every client to its service's endpoint with IPv6. The table's and the bucket's opt out, and so keep their gateway endpoints.
type dualStack struct{}

func (dualStack) GetUseDualStackEndpoint(context.Context) (aws.DualStackEndpointState, bool, error) {
	return aws.DualStackEndpointStateEnabled, true, nil
}

func backoff(attempt int, _ error) (time.Duration, error) {
	wait := firstBackoff << attempt
	return wait/2 + rand.N(wait/2), nil
}

// DynamoDB makes the table's client.
func DynamoDB(cloud aws.Config) *dynamodb.Client {
	return dynamodb.NewFromConfig(cloud, func(o *dynamodb.Options) {
		o.HTTPClient, o.EndpointOptions.UseDualStackEndpoint = oneWrite{o.HTTPClient}, aws.DualStackEndpointStateDisabled
	})
}

// oneWrite sends a request's head and body together. net/http sends the head first unless it can see that the body is in memory.
type oneWrite struct{ aws.HTTPClient }

func (c oneWrite) Do(r *http.Request) (*http.Response, error) {
	if r.ContentLength > 0 {
		body := make([]byte, r.ContentLength)
		if _, err := io.ReadFull(r.Body, body); err != nil {
			return nil, err
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
	}
	return c.HTTPClient.Do(r)
}
