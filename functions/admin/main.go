// The admin function serves the operator's API.
package main

import (
	"net/http"
	"os"

	"github.com/aws/aws-lambda-go/lambda"

	"selenium-flow/shared/access/auth"
	"selenium-flow/shared/api/admin"
	"selenium-flow/shared/api/rest"
	"selenium-flow/shared/app"
	"selenium-flow/shared/aws/lambdahttp"
	"selenium-flow/shared/config/topology"
)

func main() {
	a := app.MustStart()
	a.Guard.Provider = auth.ForOperators(a.Settings.OIDC, a.Route.Or(http.DefaultTransport))
	lambda.Start(lambdahttp.Adapt(rest.New(rest.Options{
		Registry: admin.Registry(admin.Parts{
			Services: a.Services, Records: a.Records(), Grid: a.Grid, Fleet: a.Fleet, Overrides: a.Overrides, Keys: a.Keys, Chats: a.Chats(),
			SocketURL: os.Getenv(topology.EnvSocketURL), Version: app.Version,
		}),
		Guard:        a.Guard,
		Operator:     true,
		AnswerWithin: admin.AnswerWithin,
		RoutePrefix:  a.Settings.RoutePrefix,
		Log:          a.Log,
	}), a.Log))
}
