// Package awsenv configures the AWS SDK for a function, and sends its events to the
// account's default bus and to the worker.
package awsenv

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
)

// A connection can die unnoticed while the function is frozen. The SDK's own
// defaults would wait on it without limit, and then back off for seconds.
const (
	attemptTimeout = 2 * time.Second
	attempts       = 4
	firstBackoff   = 20 * time.Millisecond
)

// Config reads Lambda's environment alone: no shared config file, and no
// instance metadata. Endpoints follow the SDK's AWS_ENDPOINT_URL variables.
func Config() (aws.Config, error) {
	env, err := config.NewEnvConfig()
	if err != nil {
		return aws.Config{}, fmt.Errorf("reading the AWS environment: %w", err)
	}
	if env.Region == "" || !env.Credentials.HasKeys() {
		return aws.Config{}, errors.New("AWS_REGION, AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY must be set, as Lambda sets them")
	}
	cloud := aws.Config{
		Region:        env.Region,
		Credentials:   credentials.StaticCredentialsProvider{Value: env.Credentials},
		ConfigSources: []any{env},
		HTTPClient:    awshttp.NewBuildableClient().WithTimeout(attemptTimeout),
		Retryer: func() aws.Retryer {
			return retry.NewStandard(func(o *retry.StandardOptions) {
				o.MaxAttempts = attempts
				o.RateLimiter = ratelimit.None
				o.Backoff = retry.BackoffDelayerFunc(backoff)
			})
		},
	}
	if env.BaseEndpoint != "" {
		cloud.BaseEndpoint = &env.BaseEndpoint
	}
	return cloud, nil
}

func backoff(attempt int, _ error) (time.Duration, error) {
	wait := firstBackoff << attempt
	return wait/2 + rand.N(wait/2), nil
}
