// The socket function admits the admin site's WebSockets, and answers their pings.
package main

import (
	"github.com/aws/aws-lambda-go/lambda"

	"selenium-flow/shared/api/push"
)

func main() {
	socket, _ := push.MustStart()
	lambda.Start(socket.Serve)
}
