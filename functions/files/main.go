// The files function answers signed links.
package main

import (
	"github.com/aws/aws-lambda-go/lambda"

	"selenium-flow/shared/api/fileserver"
	"selenium-flow/shared/app"
	"selenium-flow/shared/aws/lambdahttp"
)

func main() {
	a := app.MustStartTokenless()
	lambda.Start(lambdahttp.Adapt(fileserver.Server{Files: a.Files, Guard: a.Guard, Log: a.Log}, a.Log))
}
