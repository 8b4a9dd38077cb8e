package infra

import (
	cw "github.com/aws/aws-cdk-go/awscdk/v2/awscloudwatch"

	"selenium-flow/shared/aws/logs/metrics"
)

func (m *monitoring) addDashboard() string {
	var opens, crashes, concurrency []cw.IMetric
	for _, browser := range m.cfg.Stack.Browsers {
		opens = append(opens, m.metric(metrics.MetricOpenTime, "p50", browser), m.metric(metrics.MetricOpenTime, "Maximum", browser))
	}
	for _, f := range m.functions {
		crashes = append(crashes, f.lambda.MetricErrors(&cw.MetricOptions{Label: &f.Name}))
		concurrency = append(concurrency, f.lambda.Metric(new("ConcurrentExecutions"), &cw.MetricOptions{Label: &f.Name, Statistic: new("Maximum")}))
	}
	graphs := []cw.IWidget{
		graph("Calls and errors", m.metric(metrics.MetricCalls, "Sum", ""), m.metric(metrics.MetricErrors, "Sum", "")),
		graph("Latency", m.metric(metrics.MetricLatency, "p50", ""), m.metric(metrics.MetricLatency, "p99", "")),
		graph("Time to open a browser", opens...),
		graph("Gateway", m.api.MetricCount(nil), m.api.MetricClientError(nil), m.api.MetricServerError(nil)),
		graph("Function crashes", crashes...),
		graph("Function concurrency", concurrency...),
	}
	if m.grid != nil {
		graphs = append(graphs, graph("Nodes", m.metric(metrics.MetricNodes, "Maximum", ""), m.metric(metrics.MetricBusyNodes, "Maximum", "")))
	}
	status := cw.NewAlarmStatusWidget(&cw.AlarmStatusWidgetProps{Title: new("Alarms"), Alarms: &m.alarms, Width: new(24.0)})
	dashboard := cw.NewDashboard(m.scope, new("Dashboard"), &cw.DashboardProps{Widgets: &[]*[]cw.IWidget{{status}, &graphs}})
	return *dashboard.DashboardName()
}

func graph(title string, lines ...cw.IMetric) cw.IWidget {
	return cw.NewGraphWidget(&cw.GraphWidgetProps{Title: &title, Left: &lines, Width: new(8.0)})
}
