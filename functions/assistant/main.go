// The assistant function talks to models, for chats, tasks and repairs. The worker makes its tool calls.
package main

import (
	"os"

	"github.com/aws/aws-lambda-go/lambda"

	"selenium-flow/shared/api/guide"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/api/tools"
	"selenium-flow/shared/app"
	"selenium-flow/shared/assistant/agent"
	"selenium-flow/shared/aws/awsenv"
	"selenium-flow/shared/config/topology"
)

func main() {
	a := app.MustStartBrowserless()
	table := tools.Registry(a.Services)
	function := agent.Function{
		Chats: a.Chats(), Notes: a.Notes, Table: registry.New(table.Rows(), append(table.Resources(), guide.Resources()...)),
		Worker: awsenv.NewFunctionOnce(a.Cloud(), os.Getenv(topology.EnvWorker)).Call, Cloud: a.Cloud(),
	}
	lambda.Start(function.Handle)
}
