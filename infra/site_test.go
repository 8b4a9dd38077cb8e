package infra

import (
	"path/filepath"
	"strings"
	"testing"

	"selenium-flow/shared/config/topology"
)

func (a assembly) page() string {
	folder := "asset." + strings.TrimSuffix(a.at("Site/Files/CustomResource-512MiB").Text("SourceObjectKeys", 0), ".zip")
	return a.read(filepath.Join(folder, "index.html"))
}

func TestTheSiteIsItsBuildOrATitle(t *testing.T) {
	for v, want := range map[*variant]string{tuned: "A build of the site", plain: "<h1>Selenium Flow</h1>"} {
		if page := v.open(t).page(); !strings.Contains(page, want) {
			t.Errorf("the page of %s is %s", v.name, page)
		}
	}
}

func TestTheMCPFunctionCarriesTheApp(t *testing.T) {
	a := tuned.open(t)
	file := strings.TrimPrefix(a.function("mcp").Text("Environment", "Variables", topology.EnvAppFile), codeFolder)
	if page := a.read(filepath.Join(a.code("mcp"), file)); !strings.Contains(page, "A build of the app") {
		t.Errorf("the page is %s", page)
	}
}

func TestTheAPIAndTheLinksShareThePagesOrigin(t *testing.T) {
	a := tuned.open(t)
	const cachingDisabled, allViewerExceptHost = "4135ea2d-6df8-44a3-9df3-4b5a84be39ad", "b689b0a8-53d0-40ab-baf2-68738e2966ac"
	site := a.only("CloudFront::Distribution")
	a.has(site, props{
		"DistributionConfig.Origins.1.DomainName":   a.id("Api/Gateway") + ".execute-api.us-east-1.amazonaws.com",
		"DistributionConfig.Origins.1.OriginPath":   "/live/tools/sf",
		"DistributionConfig.CustomErrorResponses.0": props{"ErrorCode": 404, "ErrorCachingMinTTL": 0},
	})
	var patterns []string
	for i := range site.Get("DistributionConfig", "CacheBehaviors").([]any) {
		of := func(name string) string { return site.Text("DistributionConfig", "CacheBehaviors", i, name) }
		patterns = append(patterns, of("PathPattern"))
		origin := 1
		if of("PathPattern") == "/.well-known/*" {
			origin = 2
		}
		a.equal(of("PathPattern"),
			[]string{of("TargetOriginId"), of("CachePolicyId"), of("OriginRequestPolicyId")},
			[]string{site.Text("DistributionConfig", "Origins", origin, "Id"), cachingDisabled, allViewerExceptHost})
	}
	a.equal("forwarded", patterns, []string{"/admin", "/admin/*", "/kept/*", "/screenshots/*", "/recordings/*", "/downloads/*", "/run-files/*", "/mcp", "/oauth/*", "/.well-known/*"})
}

func TestThePageMayReachItsSocketAndTheBucket(t *testing.T) {
	a := tuned.open(t)
	socket := "wss://" + a.id("Push/Api") + ".execute-api.us-east-1.amazonaws.com"
	policy := a.at("Site/Headers").Text("ResponseHeadersPolicyConfig", "SecurityHeadersConfig", "ContentSecurityPolicy", "ContentSecurityPolicy")
	for _, want := range []string{
		"script-src 'self';", "connect-src 'self' https://" + a.id("Storage/Bucket") + ".RegionalDomainName https://id.example.com " + socket + ";", "frame-ancestors https://*.example.com",
	} {
		if !strings.Contains(policy, want) {
			t.Errorf("no %s in %s", want, policy)
		}
	}
	a.has(a.only("CloudFront::Distribution"), props{"DistributionConfig.DefaultCacheBehavior.ResponseHeadersPolicyId": a.id("Site/Headers")})
	a.has(a.function("admin"), props{"Environment.Variables.SF_SOCKET_URL": socket + "/live"})
	a.has(a.at("Storage/Bucket"), props{"CorsConfiguration.CorsRules.0.AllowedMethods": []string{"PUT"}})
}

func TestTheStreamFeedsPublishAndEveryRouteReachesSocket(t *testing.T) {
	a := plain.open(t)
	a.has(a.only("Lambda::EventSourceMapping"), props{
		"EventSourceArn": a.id("Storage/Table") + ".StreamArn", "FunctionName": a.id("Functions/publish/Function"),
		"BatchSize": topology.StreamBatch, "MaximumRetryAttempts": topology.StreamRetries, "MaximumBatchingWindowInSeconds": 1,
		"FilterCriteria.Filters.0.Pattern": `{"dynamodb":{"Keys":{"pk":{"S":[{"prefix":"workspaces"},{"prefix":"fleet"},{"prefix":"settings"},{"prefix":"activity"},{"prefix":"secrets"},{"prefix":"keys"},{"prefix":"audit"},{"prefix":"skills"},{"prefix":"repairs"}]}}}}`,
	})
	for _, name := range []string{"connect", "disconnect", "default"} {
		a.has(a.at("Push/"+name), props{"RouteKey": "$" + name, "Target": "integrations/" + a.id("Push/Integration")})
	}
	a.has(a.only("ApiGatewayV2::RouteResponse"), props{"RouteId": a.id("Push/default")})
	if uri := a.at("Push/Integration").Text("IntegrationUri"); !strings.Contains(uri, a.id("Functions/socket/Function")+".Arn/invocations") {
		t.Errorf("the routes go to %s", uri)
	}
}
