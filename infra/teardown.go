package infra

import (
	"time"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsecs"
	"github.com/aws/constructs-go/constructs/v10"

	"selenium-flow/shared/config/topology"
)

const stopNodesProgram = "stopnodes"

// newTeardown stops the cluster's tasks when the Grid is removed. Nodes belong to
// no service, and while one runs, CloudFormation can delete neither the cluster
// nor the rest of what nodes use. Whatever starts tasks must depend on the
// result, and so be deleted before it.
func newTeardown(scope constructs.Construct, cluster awsecs.Cluster, bundles string, usedByNodes ...constructs.IDependable) constructs.Construct {
	props := lambdaProps(scope, topology.Function{Name: stopNodesProgram, Timeout: 10 * time.Minute, MemoryMB: 128}, bundles)
	allowTasks(props.Role, cluster, "ecs:StopTask", "ecs:DescribeTasks")
	allowListTasks(props.Role, cluster)
	resource := awscdk.NewCustomResource(scope, new("StopNodes"), &awscdk.CustomResourceProps{
		ResourceType:   new("Custom::StopNodes"),
		ServiceToken:   newLambda(scope, props).FunctionArn(),
		ServiceTimeout: props.Timeout,
		Properties:     &map[string]any{"Cluster": cluster.ClusterName()},
	})
	resource.Node().AddDependency(usedByNodes...)
	return resource
}
