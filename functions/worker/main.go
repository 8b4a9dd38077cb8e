// The worker function goes on with the runs that no request is running, and with
// whatever follows a run's end. It also makes the assistant's tool calls.
package main

import (
	"github.com/aws/aws-lambda-go/lambda"

	"selenium-flow/shared/app"
)

func main() { lambda.Start(app.MustStartTokenless().Worker()) }
