package infra

import (
	"slices"
	"strings"
	"testing"

	"selenium-flow/infra/template"
	"selenium-flow/shared/config/topology"
)

// routes maps each resource path to the function that its method invokes.
func (a assembly) routes() map[string]string {
	routes := map[string]string{}
	for _, method := range a.all("ApiGateway::Method") {
		path := ""
		for r, ok := a.Template[method.Text("ResourceId")]; ok; r, ok = a.Template[r.Text("ParentId")] {
			path = "/" + r.Text("PathPart") + path
		}
		routes["/"+strings.TrimPrefix(path, "/")] = a.invokedBy(method)
	}
	return routes
}

func (a assembly) invokedBy(method template.Resource) string {
	for _, f := range topology.Functions("") {
		if strings.Contains(method.Text("Integration", "Uri"), "/"+a.id("Functions/"+f.Name+"/Function")+".Arn/") {
			return f.Name
		}
	}
	return ""
}

func TestEveryMethodStreamsFromARegionalEndpointForItsFunctionsLifetime(t *testing.T) {
	eachVariant(t, func(a assembly) {
		a.has(a.only("ApiGateway::RestApi"), props{"EndpointConfiguration.Types": []string{"REGIONAL"}})
		for _, method := range a.all("ApiGateway::Method") {
			lifetime := map[string]int{"mcp": 900_000, "rest": 900_000, "files": 300_000, "admin": 60_000, "oauth": 20_000}[a.invokedBy(method)]
			a.has(method, props{"Integration.Type": "AWS_PROXY", "Integration.ResponseTransferMode": "STREAM", "Integration.TimeoutInMillis": lifetime})
			if uri := method.Text("Integration", "Uri"); !strings.Contains(uri, ":path/2021-11-15/") || !strings.HasSuffix(uri, "/response-streaming-invocations") {
				a.Errorf("%s is not the streaming URI", uri)
			}
		}
	})
}

func TestRoutesReachTheirFunctions(t *testing.T) {
	a := plain.open(t)
	under := func(prefix string, above map[string]string) map[string]string {
		above["/"], above["/{proxy+}"], above[prefix+"/mcp"] = "rest", "rest", "mcp"
		for segment, function := range map[string]string{"admin": "admin", "oauth": "oauth", "kept": "files", "screenshots": "files", "recordings": "files", "downloads": "files", "run-files": "files"} {
			above[prefix+"/"+segment], above[prefix+"/"+segment+"/{proxy+}"] = "rest", function
		}
		return above
	}
	a.equal("routes", a.routes(), under("", map[string]string{}))
	a.equal("routes under a prefix", tuned.open(t).routes(), under("/tools/sf", map[string]string{
		"/tools": "rest", "/tools/{proxy+}": "rest", "/tools/sf": "rest", "/tools/sf/{proxy+}": "rest",
	}))
}

func TestNothingStandsBetweenAStreamAndItsCaller(t *testing.T) {
	a := plain.open(t)
	a.has(a.only("ApiGateway::RestApi"), props{"MinimumCompressionSize": nil})
	a.has(a.only("ApiGateway::Stage"), props{"CacheClusterEnabled": nil})
	for _, method := range a.all("ApiGateway::Method") {
		a.has(method, props{"Integration.IntegrationResponses": nil, "Integration.RequestTemplates": nil})
	}
	// Only a deployment can show that progress and empty bodies arrive.
	if command := a.output("SmokeCommand"); !strings.HasSuffix(command, "selenium-flow smoke "+a.output("McpUrl")) {
		t.Errorf("the smoke command is %s", command)
	}
}

func TestLinksKeepTheStage(t *testing.T) {
	a := plain.open(t)
	base := "https://" + a.id("Api/Gateway") + ".execute-api.us-east-1.amazonaws.com/" + a.only("ApiGateway::Stage").Text("StageName")
	a.has(a.function("rest"), props{"Environment.Variables.PUBLIC_BASE_URL": base})
	a.equal("MCP URL", a.output("McpUrl"), base+"/mcp")
}

func TestADomainIsMappedAtItsRoot(t *testing.T) {
	a := tuned.open(t)
	a.has(a.function("rest"), props{"Environment.Variables.PUBLIC_BASE_URL": "https://flow.example.com"})
	a.equal("MCP URL", a.output("McpUrl"), "https://flow.example.com/tools/sf/mcp")
	a.has(a.only("ApiGateway::BasePathMapping"), props{"BasePath": nil, "Stage": a.id("Api/Gateway/DeploymentStage." + stage)})
	a.has(a.only("ApiGateway::DomainName"), props{"EndpointConfiguration.Types.0": "REGIONAL", "RegionalCertificateArn": a.id("Api/Domain/Certificate")})
	a.has(a.only("CertificateManager::Certificate"), props{"DomainValidationOptions.0.HostedZoneId": "Z0123456789"})
	a.has(a.only("Route53::RecordSet"), props{"Name": "flow.example.com.", "AliasTarget.DNSName": a.id("Api/Domain/Name") + ".RegionalDomainName"})

	a = inUsersVPC.open(t)
	a.has(a.only("ApiGateway::DomainName"), props{"RegionalCertificateArn": certificateARN})
	a.count("Route53::RecordSet", 0)
	a.equal("the CNAME's target", a.output("DomainTarget"), a.id("Api/Domain/Name")+".RegionalDomainName")
}

func TestEveryBodyIsBinaryAndEveryMethodReachesGo(t *testing.T) {
	a := plain.open(t)
	a.has(a.only("ApiGateway::RestApi"), props{"BinaryMediaTypes": []string{"*/*"}})
	for _, method := range a.all("ApiGateway::Method") {
		a.has(method, props{"HttpMethod": "ANY", "AuthorizationType": "NONE"})
	}
}

func TestTheGatewayRefusesInOurEnvelope(t *testing.T) {
	a := plain.open(t)
	statuses := map[string]string{}
	for _, response := range a.all("ApiGateway::GatewayResponse") {
		statuses[response.Text("ResponseType")] = response.Text("StatusCode")
		var body map[string]string
		a.decode(strings.ReplaceAll(response.Text("ResponseTemplates", "application/json"), "$context.error.messageString", `"quoted"`), &body)
		if len(body) != 1 || body["error"] == "" {
			t.Errorf("%s answers %v", response.Text("ResponseType"), body)
		}
	}
	a.equal("responses", statuses, map[string]string{"REQUEST_TOO_LARGE": "413", "THROTTLED": "429", "DEFAULT_4XX": "", "DEFAULT_5XX": "", "API_CONFIGURATION_ERROR": "503", "INTEGRATION_FAILURE": "503"})
}

func TestTheStageIsThrottledAndLogsNoSecret(t *testing.T) {
	a := tuned.open(t)
	deployed := a.only("ApiGateway::Stage")
	a.has(deployed, props{
		"MethodSettings.0.ThrottlingRateLimit": 7, "MethodSettings.0.ThrottlingBurstLimit": 14,
		"MethodSettings.0.DataTraceEnabled": false, "MethodSettings.0.LoggingLevel": nil,
	})
	if format := strings.ToLower(deployed.Text("AccessLogSetting", "Format")); format == "" || strings.Contains(format, "query") || strings.Contains(format, "header") {
		t.Errorf("the access log's format is %q", format)
	}
	if !slices.Contains(deployed.DependsOn, a.id("Api/Gateway/Account")) {
		t.Error("the stage does not wait for the region's logging role")
	}
}

func TestEachFunctionHasOnePermissionForItsTrigger(t *testing.T) {
	a := tuned.open(t)
	principals := map[string][]string{}
	for _, permission := range a.all("Lambda::Permission") {
		name := permission.Text("FunctionName")
		principals[name] = append(principals[name], permission.Text("Principal"))
		slices.Sort(principals[name])
		if permission.Text("SourceArn") == "" {
			t.Errorf("%s lets any account's %s in", name, permission.Text("Principal"))
		}
	}
	a.equal("permissions", principals, map[string][]string{
		a.id("Functions/assistant/Function") + ".Arn": {"events.amazonaws.com"},
		a.id("Functions/mcp/Function") + ".Arn":       {"apigateway.amazonaws.com", "events.amazonaws.com"},
		a.id("Functions/rest/Function") + ".Arn":      {"apigateway.amazonaws.com", "events.amazonaws.com"},
		a.id("Functions/admin/Function") + ".Arn":     {"apigateway.amazonaws.com", "events.amazonaws.com"},
		a.id("Functions/files/Function") + ".Arn":     {"apigateway.amazonaws.com", "events.amazonaws.com"},
		a.id("Functions/oauth/Function") + ".Arn":     {"apigateway.amazonaws.com"},
		a.id("Functions/socket/Function") + ".Arn":    {"apigateway.amazonaws.com"},
		a.id("Functions/worker/Function") + ".Arn":    {"events.amazonaws.com"},
		a.id("Functions/reconcile/Function") + ".Arn": {"events.amazonaws.com"},
	})
}
