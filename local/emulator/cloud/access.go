package cloud

import (
	"encoding/json"
	"io"
	"strings"
	"sync"

	"selenium-flow/local/emulator/cluster"
	"selenium-flow/shared/config/topology"
)

// Access is one permission that a call needs, as IAM would be asked for it.
type Access struct {
	Function  string   `json:"function"`
	Service   string   `json:"service"`
	Operation string   `json:"operation"`
	Action    string   `json:"action"`
	Resources []string `json:"resources"`
	// Context holds the request's condition keys.
	Context map[string]string `json:"context,omitempty"`
}

// ARNPrefix is the start of the ARNs of a service's resources.
func ARNPrefix(service string) string {
	return "arn:aws:" + service + ":" + Region + ":" + Account + ":"
}

// accesses lists what a call needs. For an operation that it does not know, that is
// the action of the same name on every resource, which no sound policy allows.
func accesses(call Call) []Access {
	var in struct {
		TableName, IndexName, SecretID, Cluster, TaskDefinition, Task, Name string
		Tasks                                                               []string
	}
	_ = json.Unmarshal(call.Body, &in) // The service refuses a body that is not JSON.
	prefix := ARNPrefix(call.Service)
	a := Access{
		Function: call.Function, Service: call.Service, Operation: call.Operation,
		Action: call.Service + ":" + call.Operation, Resources: []string{"*"},
	}
	if call.Service == ECS {
		a.Context = map[string]string{"ecs:cluster": prefix + "cluster/" + cluster.Name}
	}
	if call.Service == DynamoDB && (call.Function == topology.Socket || call.Function == topology.Publish || call.Function == "files") {
		a.Context = map[string]string{"dynamodb:LeadingKeys": partitionOf(call.Body)}
	}
	switch {
	case call.Service == S3:
		return bucketAccesses(a, call)
	case call.Service == Lambda:
		return []Access{invokeAccess(call)}
	case call.Service == Scheduler:
		return schedulerAccesses(call, a)
	case call.Service == Connections:
		return connectionAccess(a)
	case call.Service == Events:
		return eventAccesses(call, a)
	case in.IndexName != "":
		a.Resources = []string{prefix + "table/" + in.TableName + "/index/" + in.IndexName}
	case in.TableName != "":
		a.Resources = []string{prefix + "table/" + in.TableName}
	case call.Service == SecretsManager && in.SecretID+in.Name != "":
		a.Resources = []string{prefix + "secret:" + in.SecretID + in.Name}
	case in.Task != "":
		a.Resources = []string{in.Task}
	case in.Tasks != nil:
		a.Resources = in.Tasks
	case in.TaskDefinition != "":
		a.Resources = []string{in.TaskDefinition}
		family, _, _ := strings.Cut(strings.TrimPrefix(in.TaskDefinition, prefix+"task-definition/"), ":")
		pass := a
		pass.Action, pass.Resources = "iam:PassRole", []string{"arn:aws:iam::" + Account + ":role/" + family + "-execution"}
		pass.Context = map[string]string{"iam:PassedToService": "ecs-tasks.amazonaws.com"}
		return []Access{a, pass}
	}
	return []Access{a}
}

// AccessLog writes each distinct Access once, as a line of JSON.
type AccessLog struct {
	to io.Writer

	mu   sync.Mutex
	seen map[string]bool
	err  error
}

// NewAccessLog writes to to.
func NewAccessLog(to io.Writer) *AccessLog { return &AccessLog{to: to, seen: map[string]bool{}} }

// Add records what a call needs.
func (l *AccessLog) Add(call Call) {
	for _, access := range accesses(call) {
		line, _ := json.Marshal(access) // Strings cannot fail to marshal.
		l.mu.Lock()
		if l.err == nil && !l.seen[string(line)] {
			l.seen[string(line)] = true
			_, l.err = l.to.Write(append(line, '\n'))
		}
		l.mu.Unlock()
	}
}

// Err is the first write that failed.
func (l *AccessLog) Err() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.err
}
