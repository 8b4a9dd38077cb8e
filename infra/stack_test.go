package infra

import (
	"strings"
	"testing"

	"selenium-flow/shared/aws/logs/metrics"
	"selenium-flow/shared/config/topology"
)

func TestTheDefaultStackHasNothingThatIsBilledByTheHour(t *testing.T) {
	a := plain.open(t)
	for _, kind := range []string{
		"EC2::NatGateway", "EC2::EIP", "EC2::Instance", "ECS::Service", "ServiceDiscovery::PrivateDnsNamespace", "ElasticLoadBalancingV2::LoadBalancer", "CloudWatch::Dashboard",
	} {
		a.count(kind, 0)
	}
	for _, endpoint := range a.all("EC2::VPCEndpoint") {
		a.has(endpoint, props{"VpcEndpointType": "Gateway"})
	}
	// These are the lines of the manual's idle cost.
	a.count("SecretsManager::Secret", 3)
	a.count("CloudWatch::Alarm", len(topology.Functions(""))+4)
	a.equal("the warm pool", a.settings("reconcile").Stack.WarmPool == nil, true)
}

func TestWithNoNATFunctionsGoOutOverIPv6AndTasksByTheirOwnAddresses(t *testing.T) {
	a := plain.open(t)
	for _, n := range []string{"1", "2"} {
		a.has(a.at("Network/Ipv6/Range"+n), props{"SubnetId": a.id("Network/Vpc/PrivateSubnet" + n + "/Subnet")})
		a.has(a.at("Network/Ipv6/Route"+n), props{
			"RouteTableId": a.id("Network/Vpc/PrivateSubnet" + n + "/RouteTable"), "DestinationIpv6CidrBlock": "::/0", "EgressOnlyInternetGatewayId": a.id("Network/Ipv6/Gateway"),
		})
	}
	a.count("EC2::SubnetCidrBlock", 2)
	a.has(a.function("worker"), props{
		"VpcConfig.Ipv6AllowedForDualStack": true, "Environment.Variables." + topology.EnvDualStack: "true",
		"Environment.Variables." + topology.EnvRelay: "arn:aws:lambda:" + place + ":function:" + a.function(topology.Relay).Text("FunctionName"),
	})
	fleet := a.fleet()
	a.equal("the tasks", []any{fleet.PublicIP, fleet.Subnets}, []any{true, []string{a.id("Network/Vpc/PublicSubnet1/Subnet"), a.id("Network/Vpc/PublicSubnet2/Subnet")}})
	// A webhook must leave by the fixed address.
	tuned.open(t).has(tuned.open(t).function("worker"), props{"Environment.Variables." + topology.EnvRelay: nil, "Environment.Variables." + topology.EnvDualStack: nil})
}

// These are the first release's, and CloudFormation cannot replace a subnet whose range stays.
func TestTheSubnetsAreTheSameWithAnyNAT(t *testing.T) {
	for _, v := range []*variant{plain, tuned, onUsersGrid} {
		a := v.open(t)
		for subnet, want := range map[string]string{"PublicSubnet1": "0", "PublicSubnet2": "64", "PrivateSubnet1": "128", "PrivateSubnet2": "192"} {
			a.has(a.at("Network/Vpc/"+subnet+"/Subnet"), props{"CidrBlock": "10.213." + want + ".0/18", "Ipv6CidrBlock": nil})
		}
	}
}

func TestPrivateSubnetsGoOutThroughOneNATWithAFixedAddress(t *testing.T) {
	a := onUsersGrid.open(t)
	address := a.id("Network/Address-gateway")
	a.has(a.only("EC2::NatGateway"), props{"AllocationId": address + ".AllocationId"})
	a.equal("outbound address", a.output("OutboundAddress"), address+".PublicIp")
	for _, subnet := range []string{"PrivateSubnet1", "PrivateSubnet2"} {
		a.has(a.at("Network/Vpc/"+subnet+"/DefaultRoute"), props{"NatGatewayId": a.id("Network/Vpc/PublicSubnet1/NATGateway")})
	}
	a.count("EC2::VPCEndpoint", 2)
	for _, endpoint := range a.all("EC2::VPCEndpoint") {
		a.has(endpoint, props{"VpcEndpointType": "Gateway"})
	}
}

func TestANATInstanceReplacesTheGateway(t *testing.T) {
	a := tuned.open(t)
	instance := a.id("Network/Vpc/PublicSubnet1/NatInstance")
	a.count("EC2::NatGateway", 0)
	a.has(a.function("mcp"), props{"VpcConfig.SubnetIds": a.fleet().Subnets})
	a.has(a.Template[instance], props{"SourceDestCheck": false, "BlockDeviceMappings.0.Ebs.Encrypted": true})
	a.has(a.only("EC2::EIP"), props{"InstanceId": instance})
	a.has(a.at("Network/Vpc/PrivateSubnet2/DefaultRoute"), props{"InstanceId": instance})
	a.has(a.at("Network/Vpc/NatSecurityGroup"), props{"SecurityGroupIngress.0.CidrIp": vpcRange, "SecurityGroupIngress.1": nil})
	if !strings.Contains(string(a.raw), "al2023-ami-kernel-6.1-arm64") {
		t.Error("the instance's image is not for its CPU")
	}
}

func TestAUsersVPCIsUsedAsItIs(t *testing.T) {
	a := inUsersVPC.open(t)
	subnets := []string{"subnet-0000aaaa", "subnet-0000bbbb", "subnet-0000cccc"}
	for _, kind := range []string{"EC2::VPC", "EC2::Subnet", "EC2::Route", "EC2::EIP", "EC2::VPCEndpoint"} {
		a.count(kind, 0)
	}
	a.has(a.function("rest"), props{"VpcConfig.SubnetIds": subnets})
	a.count("CloudFront::Distribution", 0)
	a.equal("the nodes' subnets", a.fleet().Subnets, subnets)
}

func TestTheTableIsTheOneThatTheFunctionsExpect(t *testing.T) {
	a := plain.open(t)
	a.has(a.only("DynamoDB::Table"), props{
		"KeySchema.0.AttributeName": "pk", "KeySchema.1.AttributeName": "sk", "BillingMode": "PAY_PER_REQUEST",
		"TimeToLiveSpecification":                                     props{"AttributeName": "expires", "Enabled": true},
		"StreamSpecification.StreamViewType":                          "NEW_AND_OLD_IMAGES",
		"PointInTimeRecoverySpecification.PointInTimeRecoveryEnabled": true,
		"GlobalSecondaryIndexes.0.IndexName":                          "list",
		"GlobalSecondaryIndexes.0.KeySchema.0.AttributeName":          "list_pk",
		"GlobalSecondaryIndexes.0.KeySchema.1.AttributeName":          "list_sk",
		"GlobalSecondaryIndexes.0.Projection.ProjectionType":          "ALL",
	})
}

func TestBucketsArePrivateAndNoFileExpires(t *testing.T) {
	a := plain.open(t)
	for _, bucket := range a.all("S3::Bucket") {
		a.has(bucket, props{
			"PublicAccessBlockConfiguration": props{"BlockPublicAcls": true, "BlockPublicPolicy": true, "IgnorePublicAcls": true, "RestrictPublicBuckets": true},
			"BucketEncryption.ServerSideEncryptionConfiguration.0.ServerSideEncryptionByDefault.SSEAlgorithm": "AES256",
		})
	}
	a.has(a.at("Storage/Bucket"), props{
		"LifecycleConfiguration.Rules.0": props{"Id": "unfinished-uploads", "Status": "Enabled", "AbortIncompleteMultipartUpload": props{"DaysAfterInitiation": 1}},
		"LifecycleConfiguration.Rules.1": props{"Id": "screenshots", "Status": "Enabled", "Prefix": "screenshots/", "ExpirationInDays": 30},
	})
	if rules := toJSON(a.at("Storage/Bucket").Get("LifecycleConfiguration")); strings.Contains(rules, "kept/") {
		t.Errorf("kept files expire: %s", rules)
	}
	a.has(a.only("CloudFront::Distribution"), props{
		"DistributionConfig.Origins.0.DomainName":                      a.id("Site/Bucket") + ".RegionalDomainName",
		"DistributionConfig.Origins.0.OriginAccessControlId":           a.id("Site/Distribution/Origin1/S3OriginAccessControl") + ".Id",
		"DistributionConfig.DefaultCacheBehavior.ViewerProtocolPolicy": "redirect-to-https",
	})
}

// A new logical id would make an upgrade start with empty stores and new tokens.
func TestWhatHoldsDataKeepsItsIdentity(t *testing.T) {
	a := plain.open(t)
	a.equal("logical ids",
		[]string{a.id("Storage/Table"), a.id("Storage/Bucket"), a.id("Tokens/token"), a.id("Api/Gateway"), onUsersGrid.open(t).id("Network/Address-gateway")},
		[]string{"StorageTableB43FDCE7", "StorageBucket5CB7C8EA", "Tokenstoken0897C0B1", "ApiGatewayED308F4C", "NetworkAddressgateway231ED0DA"})
}

func TestTheTableAndBucketAreKeptAndCanBeImported(t *testing.T) {
	eachVariant(t, func(a assembly) {
		kept := map[string]bool{}
		for id, resource := range a.Template {
			if resource.DeletionPolicy == "Retain" && resource.UpdateReplacePolicy == "Retain" {
				kept[id] = true
			}
		}
		// Other APIs in the region may have come to log through that role.
		a.equal("kept", kept, map[string]bool{
			a.id("Storage/Table"): true, a.id("Storage/Bucket"): true, a.id("Api/Gateway/CloudWatchRole"): true, a.id("Api/Gateway/Account"): true,
		})
	})
	a := tuned.open(t)
	a.has(a.at("Storage/Table"), props{"TableName": "kept-table"})
	a.has(a.only("ECS::Cluster"), props{"ClusterName": "flow-two"})
	a.has(a.at("Storage/Bucket"), props{"BucketName": "kept-bucket"})
}

func TestAlarmsReachTheAlertAddress(t *testing.T) {
	a := tuned.open(t)
	topic := a.id("Monitoring/Alerts")
	a.has(a.only("SNS::Subscription"), props{"Endpoint": "ops@example.com", "Protocol": "email", "TopicArn": topic})
	a.count("CloudWatch::Alarm", len(topology.Functions(""))+4)
	for _, alarm := range a.all("CloudWatch::Alarm") {
		a.has(alarm, props{"AlarmActions": []string{topic}})
	}
	if policy := toJSON(a.only("SNS::TopicPolicy").Properties); !strings.Contains(policy, "cloudwatch.amazonaws.com") {
		t.Errorf("alarms cannot publish: %s", policy)
	}
	a.has(a.at("Monitoring/FleetFull"), props{
		"Namespace": metrics.Namespace, "MetricName": metrics.MetricBusyNodes, "Threshold": 12,
		"Dimensions": []props{{"Name": metrics.DimensionStack, "Value": "flow-two"}},
	})
	plain.open(t).count("SNS::Subscription", 0)
}

func TestTheDashboardShowsEveryMetric(t *testing.T) {
	a := tuned.open(t)
	body := a.only("CloudWatch::Dashboard").Text("DashboardBody")
	a.decode(body, new(any))
	for _, want := range []string{
		`"Calls","Stack"`, `"Errors","Stack"`, `"Latency","Stack"`, `"Nodes","Stack"`, `"BusyNodes","Stack"`, `"OpenTime","Browser","firefox","Stack"`,
	} {
		if !strings.Contains(body, `["SeleniumFlow",`+want+`,"flow-two"`) {
			t.Errorf("no graph of %s", want)
		}
	}
}
