package infra

import (
	"path/filepath"
	"time"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsec2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsevents"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"

	"selenium-flow/shared/aws/logs/metrics"
	"selenium-flow/shared/config/topology"
)

type function struct {
	topology.Function
	lambda awslambda.Function
}

func newFunctions(parent constructs.Construct, d *deployment) []function {
	var functions []function
	for _, f := range topology.Functions(d.cfg.RoutePrefix) {
		scope := group(parent, f.Name)
		props := lambdaProps(scope, f, d.bundles)
		props.Environment = new(d.environment(f))
		for name, value := range topology.GoRuntime {
			if !f.Isolated {
				(*props.Environment)[name] = &value
			}
		}
		// Behind a NAT the assistant stays inside, where it reaches private models too.
		inVPC := !f.Push && !f.Isolated && (!f.NoVPC || f.Name == topology.Assistant && d.network.public == nil)
		if inVPC {
			props.Vpc, props.VpcSubnets = d.network.vpc, d.network.private
			props.SecurityGroups = &[]awsec2.ISecurityGroup{d.network.functions}
			props.Ipv6AllowedForDualStack = new(d.network.public != nil)
			allowVPC(props.Role)
		}
		if f.Name == topology.Worker {
			// A long run invokes it again and again, which Lambda would stop as a loop.
			props.FunctionName, props.RecursiveLoop = &d.runs.workerName, awslambda.RecursiveLoop_ALLOW
		}
		if f.Name == topology.Assistant {
			props.FunctionName, props.RecursiveLoop = new(d.fixedName(f.Name)), awslambda.RecursiveLoop_ALLOW
		}
		if f.Isolated {
			props.FunctionName = new(d.fixedName(f.Name))
		}
		d.grant(props.Role, f)

		lambda := newLambda(scope, props)
		if d.grid != nil && inVPC {
			lambda.Node().AddDependency(d.grid.ready)
		}
		if inVPC {
			lambda.Node().AddDependency(d.network.Construct)
		}
		if f.Every > 0 {
			schedule(scope, lambda, f.Every, nil)
			// The next run does the work of a failed or late one.
			lambda.ConfigureAsyncInvoke(&awslambda.EventInvokeConfigOptions{RetryAttempts: new(0.0), MaxEventAge: duration(f.Every)})
		} else if inVPC {
			schedule(scope, lambda, topology.WakeEvery, new(topology.WakeEvent))
		}
		functions = append(functions, function{f, lambda})
	}
	return functions
}

// lambdaProps starts a function with a role of its own that can only write its log.
// It reserves no concurrency: a new account has none to spare.
func lambdaProps(scope constructs.Construct, f topology.Function, bundles string) *awslambda.FunctionProps {
	logs := logGroup(scope)
	role := awsiam.NewRole(scope, new("Role"), &awsiam.RoleProps{AssumedBy: awsiam.NewServicePrincipal(new("lambda.amazonaws.com"), nil)})
	logs.GrantWrite(role)
	return &awslambda.FunctionProps{
		Description:  new("Selenium Flow: " + f.Name),
		Runtime:      awslambda.Runtime_PROVIDED_AL2023(),
		Architecture: awslambda.Architecture_ARM_64(),
		Handler:      new("bootstrap"),
		Code:         awslambda.Code_FromAsset(new(filepath.Join(bundles, f.Name)), nil),
		Timeout:      duration(f.Timeout),
		MemorySize:   jsii.Number(f.MemoryMB),
		Role:         role,
		LogGroup:     logs,
	}
}

func newLambda(scope constructs.Construct, props *awslambda.FunctionProps) awslambda.Function {
	return awslambda.NewFunction(scope, new("Function"), props)
}

// fixedName lets the functions that invoke one be made first.
func (d *deployment) fixedName(function string) string { return d.cfg.Stack.Name + "-" + function }

func (d *deployment) fixedARN(function string) string {
	return arn(d.storage.bucket, "lambda", "function:"+d.fixedName(function))
}

func duration(d time.Duration) awscdk.Duration { return awscdk.Duration_Seconds(new(d.Seconds())) }

func (d *deployment) environment(f topology.Function) map[string]*string {
	if f.Isolated {
		return map[string]*string{}
	}
	if f.Push {
		return map[string]*string{topology.EnvTable: d.storage.table.TableName(), topology.EnvConnectionsURL: new(d.push.connectionsURL())}
	}
	if f.Name == topology.OAuth {
		return d.oauthEnvironment()
	}
	env := map[string]*string{
		topology.EnvAppFile:          new(codeFolder + topology.AppFile),
		topology.EnvSocketURL:        new(d.push.socketURL()),
		topology.EnvTable:            d.storage.table.TableName(),
		topology.EnvBucket:           d.storage.bucket.BucketName(),
		topology.EnvSettingsFile:     new(codeFolder + settingsFile),
		metrics.EnvStack:             &d.cfg.Stack.Name,
		topology.EnvWorker:           &d.runs.workerARN,
		topology.EnvAssistant:        new(d.fixedARN(topology.Assistant)),
		topology.EnvPDF:              new(d.fixedARN(topology.PDF)),
		topology.EnvScheduleGroup:    &d.runs.group,
		topology.EnvScheduleRole:     d.runs.role.RoleArn(),
		topology.EnvSecretsPrefix:    new(d.secretsPrefix()),
		topology.EnvProfileKeySecret: new(d.profileKey()),
		"PUBLIC_BASE_URL":            &d.api.url,
	}
	for variable, name := range f.Credentials() {
		env[variable] = d.tokens[name].SecretArn()
	}
	if f.Name == topology.Assistant {
		return env
	}
	if d.network.public != nil {
		env[topology.EnvDualStack], env[topology.EnvRelay] = new("true"), new(d.fixedARN(topology.Relay))
	}
	switch {
	case d.grid != nil:
		env[topology.EnvFleet] = new(toJSON(d.grid.fleet))
	case d.cfg.Stack.GridSecret != "":
		// The template holds a reference, which CloudFormation resolves and does not keep.
		env["GRID_URL"] = awscdk.SecretValue_SecretsManager(&d.cfg.Stack.GridSecret, nil).UnsafeUnwrap()
	}
	return env
}

// schedule uses the rule's plain resource, because CDK's package of targets
// brings the compiling of two dozen more services.
func schedule(scope constructs.Construct, lambda awslambda.Function, every time.Duration, event *string) {
	rule := awsevents.NewCfnRule(scope, new("Schedule"), &awsevents.CfnRuleProps{
		ScheduleExpression: awsevents.Schedule_Rate(awscdk.Duration_Minutes(new(every.Minutes()))).ExpressionString(),
		Targets:            []any{&awsevents.CfnRule_TargetProperty{Id: new("function"), Arn: lambda.FunctionArn(), Input: event}},
	})
	lambda.AddPermission(new("Schedule"), &awslambda.Permission{
		Principal: awsiam.NewServicePrincipal(new("events.amazonaws.com"), nil), SourceArn: rule.AttrArn(),
	})
}
