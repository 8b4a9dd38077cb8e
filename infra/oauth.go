package infra

import (
	_ "embed" // The edge's function is a file of its own.

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awscloudfront"
	"github.com/aws/aws-cdk-go/awscdk/v2/awscloudfrontorigins"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/constructs-go/constructs/v10"

	"selenium-flow/shared/aws/logs/metrics"
	"selenium-flow/shared/config/topology"
)

//go:embed challenge.js
var challengeCode string

// serveAtRoot puts MCP, OAuth and the well-known documents at the distribution's root, where a
// client that has only the URL looks for them. gateway is the origin of the API's routes.
func serveAtRoot(scope constructs.Construct, distribution awscloudfront.Distribution, gateway awscloudfront.IOrigin, d *deployment) {
	// These names are unique in the account, over all regions.
	name := d.cfg.Stack.Name + "-" + *awscdk.Aws_REGION() + "-mcp"
	mcp := uncached()
	// A policy cannot tell a 401 from a 200, and HTTP allows the header on either.
	mcp.ResponseHeadersPolicy = awscloudfront.NewResponseHeadersPolicy(scope, new("McpHeaders"), &awscloudfront.ResponseHeadersPolicyProps{
		ResponseHeadersPolicyName: &name,
		CustomHeadersBehavior: &awscloudfront.ResponseCustomHeadersBehavior{CustomHeaders: &[]*awscloudfront.ResponseCustomHeader{
			{Header: new("WWW-Authenticate"), Value: new(topology.FallbackChallenge), Override: new(false)},
		}},
	})
	if d.cfg.OffersSignIn() {
		mcp.FunctionAssociations = &[]*awscloudfront.FunctionAssociation{{
			EventType: awscloudfront.FunctionEventType_VIEWER_REQUEST,
			Function: awscloudfront.NewFunction(scope, new("Challenge"), &awscloudfront.FunctionProps{
				FunctionName: &name, Code: awscloudfront.FunctionCode_FromInline(&challengeCode), Runtime: awscloudfront.FunctionRuntime_JS_2_0(),
			}),
		}}
	}
	distribution.AddBehavior(new("/mcp"), gateway, mcp)
	distribution.AddBehavior(new("/"+topology.OAuth+"/*"), gateway, uncached())
	distribution.AddBehavior(new("/.well-known/*"), awscloudfrontorigins.NewHttpOrigin(new(gatewayHost(d.api.RestApiId())), &awscloudfrontorigins.HttpOriginProps{
		OriginPath: new("/" + stage + d.cfg.RoutePrefix + "/" + topology.OAuth),
	}), uncached())

	// The distribution depends on the gateway's id and not on its methods, so this makes no cycle.
	root := "https://" + *distribution.DistributionDomainName()
	for _, f := range d.functions {
		if f.Name == topology.OAuth || f.Name == "mcp" || f.Name == "rest" {
			f.lambda.AddEnvironment(new(topology.EnvRootURL), &root, nil)
		}
	}
	if d.cfg.OffersSignIn() {
		awscdk.NewCfnOutput(awscdk.Stack_Of(scope), new("SignInMcpUrl"), &awscdk.CfnOutputProps{Description: new("MCP URL with sign-in"), Value: new(root + "/mcp")})
	}
}

// allowOAuth keeps the function that strangers reach out of every workspace's items.
func (d *deployment) allowOAuth(role awsiam.IRole) {
	within := func(partitions []string, actions ...string) {
		allow(role, *d.storage.table.TableArn(), &map[string]any{"ForAllValues:StringLike": map[string]any{"dynamodb:LeadingKeys": partitions}}, actions...)
	}
	own := topology.OAuthPartitions + "*"
	within([]string{own, "keys", "secrets", "profiles"}, "dynamodb:GetItem", "dynamodb:Query")
	within([]string{own, "keys", "audit"}, "dynamodb:UpdateItem")
	within([]string{"keys", "key#*"}, "dynamodb:DeleteItem")
	allow(role, *d.tokens[topology.AdminToken].SecretArn(), nil, "secretsmanager:GetSecretValue")
}

func (d *deployment) oauthEnvironment() map[string]*string {
	return map[string]*string{
		topology.EnvTable:        d.storage.table.TableName(),
		topology.EnvSettingsFile: new(codeFolder + settingsFile),
		topology.EnvTokenSecret:  d.tokens[topology.AdminToken].SecretArn(),
		metrics.EnvStack:         &d.cfg.Stack.Name,
		"PUBLIC_BASE_URL":        &d.api.url,
	}
}
