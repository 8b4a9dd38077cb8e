package infra

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsevents"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"

	"selenium-flow/shared/config/settings"
	"selenium-flow/shared/config/topology"
)

// runs is what lets a flow run with nobody connected.
type runs struct {
	// workerName is fixed, because the worker's own policy must name it.
	workerName, workerARN string
	// group holds the schedules, which invoke the worker with role.
	group string
	role  awsiam.Role
}

func newRuns(scope constructs.Construct, cfg settings.Stack) runs {
	r := runs{workerName: cfg.Name + "-" + topology.Worker}
	r.workerARN = arn(scope, "lambda", "function:"+r.workerName)
	// The plain resource spares the compiling of one more service.
	r.group = *awscdk.NewCfnResource(scope, new("Schedules"), &awscdk.CfnResourceProps{
		Type: new("AWS::Scheduler::ScheduleGroup"), Properties: &map[string]any{"Name": cfg.Name},
	}).Ref()
	r.role = awsiam.NewRole(scope, new("Role"), &awsiam.RoleProps{
		AssumedBy: awsiam.NewServicePrincipal(new("scheduler.amazonaws.com"), &awsiam.ServicePrincipalOpts{
			Conditions: when("StringEquals", "aws:SourceAccount", *awscdk.Aws_ACCOUNT_ID()),
		}),
	})
	allow(r.role, r.workerARN, nil, "lambda:InvokeFunction")
	return r
}

// allowUse lets a function hand runs to the worker, and make and remove schedules.
func (r runs) allowUse(role awsiam.IRole) {
	allow(role, r.workerARN, nil, "lambda:InvokeFunction")
	allow(role, arn(role, "scheduler", "schedule/"+r.group+"/*"), nil, "scheduler:CreateSchedule", "scheduler:DeleteSchedule")
	allow(role, *r.role.RoleArn(), when("StringEquals", "iam:PassedToService", "scheduler.amazonaws.com"), "iam:PassRole")
	accept(role, "IAM5", "Schedules are named as they are made, within the stack's group.", `:schedule\/<RunsSchedules\w+>\/\*$`)
}

// alertOnFailedRuns mails each scheduled run that did not reach its end well.
func (m *monitoring) alertOnFailedRuns() {
	awsevents.NewCfnRule(m.scope, new("FailedRuns"), &awsevents.CfnRuleProps{
		EventPattern: map[string]any{
			"source": []string{topology.EventSource}, "detail-type": []string{topology.EventRunFinished},
			"detail": map[string]any{
				"stack": []string{m.cfg.Stack.Name}, "trigger": []string{"schedule"}, "status": []string{"failed", "interrupted"},
			},
		},
		Targets: []any{&awsevents.CfnRule_TargetProperty{
			Id: new("alerts"), Arn: m.topic.TopicArn(),
			InputTransformer: &awsevents.CfnRule_InputTransformerProperty{
				InputPathsMap: map[string]string{
					"schedule": "$.detail.schedule", "workspace": "$.detail.workspace", "status": "$.detail.status", "run": "$.detail.run",
				},
				InputTemplate: new(`"Selenium Flow: a run of the schedule <schedule> in the workspace <workspace> ended as <status>. GET /runs/<run> has its report."`),
			},
		}},
	})
	// EventBridge sends SNS no condition keys, so this cannot name the rule.
	m.topic.AddToResourcePolicy(awsiam.NewPolicyStatement(&awsiam.PolicyStatementProps{
		Principals: &[]awsiam.IPrincipal{awsiam.NewServicePrincipal(new("events.amazonaws.com"), nil)},
		Actions:    jsii.Strings("sns:Publish"), Resources: &[]*string{m.topic.TopicArn()},
	}))
}
