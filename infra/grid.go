package infra

import (
	"fmt"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsec2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsecs"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslogs"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsservicediscovery"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"

	"selenium-flow/shared/config/egress"
	"selenium-flow/shared/config/settings"
	"selenium-flow/shared/config/topology"
)

// Selenium's ports.
const (
	publishPort   = 4442
	subscribePort = 4443
	hubPort       = 4444
	nodePort      = 5555
)

type grid struct {
	cfg       settings.Stack
	network   network
	cluster   awsecs.Cluster
	namespace awsservicediscovery.PrivateDnsNamespace
	logs      awslogs.LogGroup
	// ready is what must exist from before the first task until after the last.
	ready    constructs.Construct
	services []awsecs.FargateService
	nodes    []awsecs.FargateTaskDefinition
	fleet    topology.Fleet
}

func newGrid(scope constructs.Construct, d *deployment) *grid {
	g := &grid{cfg: d.cfg.Stack, network: d.network, logs: logGroup(scope)}
	g.cluster = awsecs.NewCluster(scope, new("Cluster"), &awsecs.ClusterProps{
		// A reattached table may name tasks of the last cluster, by ARNs that hold its name.
		ClusterName: &g.cfg.Name,
		Vpc:         g.network.vpc, EnableFargateCapacityProviders: new(true),
	})
	accept(g.cluster, "ECS4", "Container Insights bills by the metric, and the functions report the nodes themselves.")
	g.namespace = awsservicediscovery.NewPrivateDnsNamespace(scope, new("Names"), &awsservicediscovery.PrivateDnsNamespaceProps{
		Name: new(g.cfg.Name + ".internal"), Vpc: g.network.vpc,
	})

	hub, node, proxy := taskGroup(scope, g.network.vpc, "Hub"), taskGroup(scope, g.network.vpc, "Node"), taskGroup(scope, g.network.vpc, "Proxy")
	hub.Connections().AllowFrom(g.network.functions, tcp(hubPort, hubPort), new("WebDriver"))
	hub.Connections().AllowFrom(node, tcp(publishPort, subscribePort), new("Event bus"))
	node.Connections().AllowFrom(hub, tcp(nodePort, nodePort), new("WebDriver"))
	node.Connections().AllowFrom(g.network.functions, tcp(nodePort, nodePort), new("WebDriver"))
	proxy.Connections().AllowFrom(node, tcp(egress.Port, egress.Port), new("Pages"))
	proxy.AddEgressRule(awsec2.Peer_AnyIpv4(), awsec2.Port_AllTcp(), new("Pages, as far as Squid allows"), nil)

	g.ready = newTeardown(group(scope, "Teardown"), g.cluster, d.bundles, g.network.Construct, g.cluster, node)
	g.addHub(group(scope, "Hub"), hub)
	g.addProxy(group(scope, "Proxy"), proxy)

	g.fleet = topology.Fleet{Cluster: *g.cluster.ClusterName(), SecurityGroups: []string{*node.SecurityGroupId()}}
	for _, subnet := range *g.network.private.Subnets {
		g.fleet.Subnets = append(g.fleet.Subnets, *subnet.SubnetId())
	}
	for _, browser := range g.cfg.Browsers {
		g.addNode(group(scope, browser), browser, d)
	}
	return g
}

func tcp(from, to float64) awsec2.Port { return awsec2.Port_TcpRange(&from, &to) }

func (g *grid) host(service string) string { return service + "." + g.cfg.Name + ".internal" }

func (g *grid) url() string { return fmt.Sprintf("http://%s:%d", g.host("hub"), hubPort) }

func (g *grid) addHub(scope constructs.Construct, securityGroup awsec2.SecurityGroup) {
	hub := task{
		name: "hub", image: hubImage, cpu: 512, memoryMB: 1024,
		environment: map[string]string{
			// With no node running, every browser would count as unsupported.
			"SE_REJECT_UNSUPPORTED_CAPS": "false",
			"SE_SESSION_REQUEST_TIMEOUT": "40",
			"SE_DISABLE_UI":              "true",
			"SE_ENABLE_TRACING":          "false",
			"SE_LOG_LEVEL":               gridLogLevel,
			"SE_JAVA_OPTS":               "-XX:MaxRAMPercentage=60 -XX:+ExitOnOutOfMemoryError",
		},
		// /status says that the Grid is not ready whenever no node is free.
		container: awsecs.ContainerDefinitionOptions{HealthCheck: healthCheck("curl", "-fsS", fmt.Sprintf("http://127.0.0.1:%d/readyz", hubPort))},
	}
	// A hub keeps its sessions in memory, so two at once would each know half.
	g.serve(scope, hub, securityGroup, 0, 100)
}

func (g *grid) addProxy(scope constructs.Construct, securityGroup awsec2.SecurityGroup) {
	squid := egress.Squid(egress.Options{Allow: g.cfg.AllowPrivate})
	proxy := task{
		name: "proxy", image: egress.Image, cpu: 256, memoryMB: 512, environment: squid.Environment,
		container: awsecs.ContainerDefinitionOptions{
			EntryPoint:  jsii.Strings(squid.EntryPoint...),
			Command:     jsii.Strings(squid.Command...),
			HealthCheck: healthCheck("bash", "-c", fmt.Sprintf(": </dev/tcp/127.0.0.1/%d", egress.Port)),
		},
	}
	g.serve(scope, proxy, securityGroup, 100, 200)
}

func healthCheck(command ...string) *awsecs.HealthCheck {
	return &awsecs.HealthCheck{
		Command:     jsii.Strings(append([]string{"CMD"}, command...)...),
		Interval:    awscdk.Duration_Seconds(new(10.0)),
		Retries:     new(6.0),
		StartPeriod: awscdk.Duration_Seconds(new(90.0)),
	}
}

// serve keeps one copy of the task running under its name. The percentages bound
// how many there are while it is replaced.
func (g *grid) serve(scope constructs.Construct, t task, securityGroup awsec2.SecurityGroup, least, most float64) {
	service := awsecs.NewFargateService(scope, new("Service"), &awsecs.FargateServiceProps{
		Cluster:           g.cluster,
		TaskDefinition:    g.define(scope, t),
		DesiredCount:      new(1.0),
		MinHealthyPercent: &least,
		MaxHealthyPercent: &most,
		// ECS refuses rebalancing unless it may run a second copy.
		AvailabilityZoneRebalancing: awsecs.AvailabilityZoneRebalancing_DISABLED,
		CircuitBreaker:              &awsecs.DeploymentCircuitBreaker{Rollback: new(true)},
		VpcSubnets:                  g.network.private,
		SecurityGroups:              &[]awsec2.ISecurityGroup{securityGroup},
		CloudMapOptions: &awsecs.CloudMapOptions{
			CloudMapNamespace: g.namespace, Name: &t.name, DnsTtl: awscdk.Duration_Seconds(new(5.0)),
		},
	})
	service.Node().AddDependency(g.ready)
	g.services = append(g.services, service)
}
