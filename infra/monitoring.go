package infra

import (
	"time"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	cw "github.com/aws/aws-cdk-go/awscdk/v2/awscloudwatch"
	"github.com/aws/aws-cdk-go/awscdk/v2/awscloudwatchactions"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssns"
	"github.com/aws/aws-cdk-go/awscdk/v2/interfaces/interfacesawscloudwatch"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"

	"selenium-flow/shared/aws/logs/metrics"
)

const period = 5 * time.Minute

type monitoring struct {
	scope constructs.Construct
	*deployment
	topic  awssns.Topic
	alarms []interfacesawscloudwatch.IAlarmRef
}

// newMonitoring adds the alarms and the dashboard, and returns the dashboard's name if there is one.
func newMonitoring(scope constructs.Construct, d *deployment) string {
	m := &monitoring{scope: scope, deployment: d}
	m.addTopic()
	m.addAlarms()
	m.alertOnFailedRuns()
	if !d.cfg.Stack.Dashboard {
		return ""
	}
	return m.addDashboard()
}

func (m *monitoring) addTopic() {
	m.topic = awssns.NewTopic(m.scope, new("Alerts"), &awssns.TopicProps{EnforceSSL: new(true)})
	// That policy replaces the default one, under which alarms could publish.
	m.topic.AddToResourcePolicy(awsiam.NewPolicyStatement(&awsiam.PolicyStatementProps{
		Principals: &[]awsiam.IPrincipal{awsiam.NewServicePrincipal(new("cloudwatch.amazonaws.com"), nil)},
		Actions:    jsii.Strings("sns:Publish"),
		Resources:  &[]*string{m.topic.TopicArn()},
		Conditions: when("StringEquals", "aws:SourceAccount", *awscdk.Aws_ACCOUNT_ID()),
	}))
	if email := m.cfg.Stack.AlertEmail; email != "" {
		awssns.NewSubscription(m.scope, new("Email"), &awssns.SubscriptionProps{
			Topic: m.topic, Protocol: awssns.SubscriptionProtocol_EMAIL, Endpoint: &email,
		})
	}
}

func (m *monitoring) addAlarms() {
	m.alarm("Errors", "Calls are failing through no fault of their callers. Read the logs of mcp and rest.",
		m.metric(metrics.MetricErrors, "Sum", ""), 5, 1)
	m.alarm("Throttles", "The account's Lambda concurrency is used up. Ask for a higher quota.",
		cw.NewMetric(&cw.MetricProps{Namespace: new("AWS/Lambda"), MetricName: new("Throttles"), Statistic: new("Sum"), Period: duration(period)}), 1, 1)
	for _, f := range m.functions {
		m.alarm("Crashes-"+f.Name, "The function "+f.Name+" cannot start, crashes or times out. Read its log.",
			f.lambda.MetricErrors(&cw.MetricOptions{Period: duration(period)}), 3, 1)
	}
	if m.grid == nil {
		return
	}
	m.alarm("FleetFull", "Every node has held a browser for 15 minutes, so opens are refused. Raise stack.max_nodes.",
		m.metric(metrics.MetricBusyNodes, "Minimum", ""), m.cfg.Stack.MaxNodes, 3)
	m.alarm("FailedNodes", "Nodes keep failing before use, and each new one pulls its image. Read the stopped tasks' reasons in ECS.",
		m.metric(metrics.MetricFailedNodes, "Sum", "").With(&cw.MetricOptions{Period: duration(30 * time.Minute)}), 3, 1)
}

// alarm goes off at the threshold or above. No data means that nobody called.
func (m *monitoring) alarm(id, advice string, metric cw.Metric, threshold, periods int) {
	alarm := metric.CreateAlarm(m.scope, &id, &cw.CreateAlarmOptions{
		AlarmDescription: &advice, Threshold: jsii.Number(threshold), EvaluationPeriods: jsii.Number(periods),
		TreatMissingData: cw.TreatMissingData_NOT_BREACHING,
	})
	alarm.AddAlarmAction(awscloudwatchactions.NewSnsAction(m.topic))
	m.alarms = append(m.alarms, alarm)
}

// metric is one that the functions report, for one browser if it has that dimension.
func (m *monitoring) metric(name, statistic, browser string) cw.Metric {
	dimensions := map[string]*string{metrics.DimensionStack: &m.cfg.Stack.Name}
	if browser != "" {
		dimensions[metrics.DimensionBrowser] = &browser
	}
	return cw.NewMetric(&cw.MetricProps{
		Namespace: new(metrics.Namespace), MetricName: &name, DimensionsMap: &dimensions,
		Statistic: &statistic, Period: duration(period),
	})
}
