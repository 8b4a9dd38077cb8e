// The publish function turns the table's stream into notices for the admin site.
package main

import (
	"github.com/aws/aws-lambda-go/lambda"

	"selenium-flow/shared/api/push"
)

func main() {
	_, publisher := push.MustStart()
	lambda.Start(publisher.Publish)
}
