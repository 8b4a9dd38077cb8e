package infra

import (
	"maps"
	"slices"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsecs"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"

	"selenium-flow/shared/config/topology"
)

// permission is what a function may do beyond reading the table's items and using
// its folders of the bucket.
type permission struct {
	// writes lets it change items, and query the table and its index.
	writes bool
	// findsFiles lets it query a workspace's items, to follow a file that was renamed.
	findsFiles bool
	// drives lets it start and stop nodes, hand runs to the worker, make schedules and use the relay.
	drives bool
	// readsPDFs lets it invoke the pdf function.
	readsPDFs bool

	readsSecrets, writesSecrets, listTasks, announces, posts bool
}

// permissions has every function of the topology. make test checks it against
// the calls that they make.
var permissions = map[string]permission{
	"mcp":              {writes: true, drives: true, readsPDFs: true, readsSecrets: true},
	"rest":             {writes: true, drives: true, readsPDFs: true, readsSecrets: true},
	"admin":            {writes: true, drives: true, readsPDFs: true, readsSecrets: true, writesSecrets: true},
	"files":            {findsFiles: true},
	topology.Worker:    {writes: true, drives: true, readsPDFs: true, readsSecrets: true, announces: true},
	"reconcile":        {writes: true, drives: true, listTasks: true},
	topology.Assistant: {writes: true},
	topology.OAuth:     {},
	topology.PDF:       {},
	topology.Relay:     {},
	topology.Socket:    {},
	topology.Publish:   {posts: true},
}

func (d *deployment) grant(role awsiam.IRole, f topology.Function) {
	if f.Isolated {
		return
	}
	if f.Name == topology.OAuth {
		d.allowOAuth(role)
		return
	}
	may := permissions[f.Name]
	d.storage.allowFolders(role, f.Name)

	table := *d.storage.table.TableArn()
	if may.posts {
		d.push.allowPosts(role)
	}
	if f.Push {
		partitions := &map[string]any{"ForAllValues:StringLike": map[string]any{"dynamodb:LeadingKeys": []string{topology.ViewersPartition, topology.TicketPartitions + "*"}}}
		allow(role, table, partitions, "dynamodb:UpdateItem", "dynamodb:DeleteItem", "dynamodb:Query")
		return
	}
	allow(role, table, nil, "dynamodb:GetItem")
	if may.findsFiles {
		allow(role, table, when("ForAllValues:StringLike", "dynamodb:LeadingKeys", "workspace#*"), "dynamodb:Query")
	}
	if may.writes {
		allow(role, table, nil, "dynamodb:UpdateItem", "dynamodb:DeleteItem", "dynamodb:Query")
		allow(role, table+"/index/"+topology.ListIndex, nil, "dynamodb:Query")
	}
	d.allowSecrets(role, may)
	if may.readsPDFs {
		allow(role, d.fixedARN(topology.PDF), nil, "lambda:InvokeFunction")
	}
	if may.announces {
		allow(role, arn(role, "events", "event-bus/default"), when("ForAllValues:StringEquals", "events:source", topology.EventSource), "events:PutEvents")
	}
	for _, name := range slices.Sorted(maps.Values(f.Credentials())) {
		allow(role, *d.tokens[name].SecretArn(), nil, "secretsmanager:GetSecretValue")
	}
	if f.Name == topology.Assistant {
		d.allowAssistant(role)
	}
	if !may.drives {
		return
	}
	allow(role, d.fixedARN(topology.Assistant), nil, "lambda:InvokeFunction")
	d.runs.allowUse(role)
	if d.network.public != nil {
		allow(role, d.fixedARN(topology.Relay), nil, "lambda:InvokeFunction")
	}
	if d.grid == nil {
		return
	}
	for _, node := range d.grid.nodes {
		allow(role, *node.TaskDefinitionArn(), inCluster(d.grid.cluster), "ecs:RunTask")
		allow(role, *node.ExecutionRole().RoleArn(), when("StringEquals", "iam:PassedToService", "ecs-tasks.amazonaws.com"), "iam:PassRole")
	}
	allowTasks(role, d.grid.cluster, "ecs:StopTask", "ecs:DescribeTasks")
	if may.listTasks {
		allowListTasks(role, d.grid.cluster)
	}
}

// secretsPrefix starts the names of the operator's secrets, and none of the server's own.
func (d *deployment) secretsPrefix() string { return d.cfg.Stack.Name + "/" + topology.SecretsFolder }

// profileKey names the secret that encrypts profiles. The functions create it, and not the
// stack, so that it outlives a destroy and the next deploy has nothing to import.
func (d *deployment) profileKey() string { return d.cfg.Stack.Name + "/" + topology.ProfileKey }

func (d *deployment) allowSecrets(role awsiam.IRole, may permission) {
	if !may.readsSecrets {
		return
	}
	secrets := d.allowOperatorsSecrets(role)
	if may.writesSecrets {
		allow(role, secrets, nil, "secretsmanager:CreateSecret", "secretsmanager:PutSecretValue", "secretsmanager:DeleteSecret")
	}
	allow(role, arn(role, "secretsmanager", "secret:"+d.profileKey()+"*"), nil, "secretsmanager:GetSecretValue", "secretsmanager:CreateSecret")
	accept(role, "IAM5", "Secrets Manager ends a secret's ARN with characters of its own choosing.", `:secret:.*\/`+topology.ProfileKey+`\*$`)
}

// allowOperatorsSecrets lets a function read them, and gives their ARN.
func (d *deployment) allowOperatorsSecrets(role awsiam.IRole) string {
	secrets := arn(role, "secretsmanager", "secret:"+d.secretsPrefix()+"*")
	allow(role, secrets, nil, "secretsmanager:GetSecretValue")
	allow(role, "*", nil, "secretsmanager:ListSecrets")
	accept(role, "IAM5", "The operator names the secrets, under one prefix. ListSecrets takes no resource, and gives no value.", `:secret:.*\/secrets\/\*$`, `^Resource::\*$`)
	return secrets
}

// arn is that of a resource in the stack's account and region.
func arn(scope constructs.IConstruct, service, resource string) string {
	return *awscdk.Stack_Of(scope).FormatArn(&awscdk.ArnComponents{Service: &service, Resource: &resource})
}

// allowVPC lets Lambda manage the function's network interfaces, and keeps the
// function's own code, whose calls carry lambda:SourceFunctionArn, from doing so.
func allowVPC(role awsiam.IRole) {
	actions := []string{
		"ec2:CreateNetworkInterface", "ec2:DescribeNetworkInterfaces", "ec2:DescribeSubnets",
		"ec2:DeleteNetworkInterface", "ec2:AssignPrivateIpAddresses", "ec2:UnassignPrivateIpAddresses",
	}
	allow(role, "*", nil, actions...)
	role.AddToPrincipalPolicy(awsiam.NewPolicyStatement(&awsiam.PolicyStatementProps{
		Effect: awsiam.Effect_DENY, Actions: jsii.Strings(actions...), Resources: jsii.Strings("*"),
		Conditions: when("Null", "lambda:SourceFunctionArn", "false"),
	}))
	accept(role, "IAM5", "Lambda needs its network actions on every resource; they are denied to the function's code.", `^Resource::\*$`)
}

func allowTasks(role awsiam.IRole, cluster awsecs.Cluster, actions ...string) {
	tasks := awscdk.Stack_Of(cluster).FormatArn(&awscdk.ArnComponents{
		Service: new("ecs"), Resource: new("task"), ResourceName: new(*cluster.ClusterName() + "/*"),
	})
	allow(role, *tasks, nil, actions...)
	accept(role, "IAM5", "ECS chooses the ids of the cluster's tasks.", `:task\/<GridCluster\w+>\/\*$`)
}

func allowListTasks(role awsiam.IRole, cluster awsecs.Cluster) {
	allow(role, "*", inCluster(cluster), "ecs:ListTasks")
	accept(role, "IAM5", "ecs:ListTasks names no task, so a condition holds it to the cluster.", `^Resource::\*$`)
}

func inCluster(cluster awsecs.Cluster) *map[string]any {
	return when("ArnEquals", "ecs:cluster", *cluster.ClusterArn())
}

func when(operator, key, value string) *map[string]any {
	return &map[string]any{operator: map[string]any{key: value}}
}

func allow(role awsiam.IRole, resource string, conditions *map[string]any, actions ...string) {
	role.AddToPrincipalPolicy(awsiam.NewPolicyStatement(&awsiam.PolicyStatementProps{
		Actions: jsii.Strings(actions...), Resources: &[]*string{&resource}, Conditions: conditions,
	}))
}
