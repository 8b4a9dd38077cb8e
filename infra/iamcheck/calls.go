package iamcheck

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"selenium-flow/infra/template"
	"selenium-flow/shared/config/topology"
)

// Call is a line of the emulator's record, with the emulator's names for resources.
type Call struct {
	Function  string            `json:"function"`
	Action    string            `json:"action"`
	Resources []string          `json:"resources"`
	Context   map[string]string `json:"context"`
}

// ReadCalls returns each distinct call in the folder's records.
func ReadCalls(folder string) ([]Call, error) {
	files, err := os.ReadDir(folder)
	if err != nil {
		return nil, fmt.Errorf("reading the recorded calls, which make test writes: %w", err)
	}
	var calls []Call
	seen := map[string]bool{}
	for _, file := range files {
		data, err := os.ReadFile(filepath.Join(folder, file.Name()))
		if err != nil {
			return nil, err
		}
		for line := range bytes.Lines(data) {
			if seen[string(line)] {
				continue
			}
			seen[string(line)] = true
			var call Call
			if json.Unmarshal(line, &call) != nil || call.Action == "" || len(call.Resources) == 0 {
				return nil, fmt.Errorf("%s holds a line that is not a call: %s", file.Name(), line)
			}
			calls = append(calls, call)
		}
	}
	return calls, nil
}

// deployed is a function as the stack has it.
type deployed struct {
	id, role string
	policies []any
	// names turns the emulator's resources into those that the function's own
	// environment names, so a variable that points at the wrong one fails too.
	names *strings.Replacer
}

func deployedAs(stack template.Template, name string) (deployed, error) {
	id, found := stack.At("Functions/" + name + "/Function")
	if !found {
		return deployed{}, fmt.Errorf("the stack has no function %s", name)
	}
	f := deployed{id: id, role: stack[id].Text("Role")}
	for _, policy := range stack {
		if policy.Type == "AWS::IAM::Policy" && strings.HasSuffix(f.role, ":role/"+policy.Text("Roles", 0)) {
			f.policies = append(f.policies, policy.Get("PolicyDocument"))
		}
	}

	env := func(name string) string { return stack[id].Text("Environment", "Variables", name) }
	var fleet topology.Fleet
	if err := json.Unmarshal([]byte(env(topology.EnvFleet)), &fleet); err != nil && env(topology.EnvConnectionsURL) == "" && name != topology.OAuth && name != topology.Assistant {
		return deployed{}, fmt.Errorf("reading %s of the function %s: %w", topology.EnvFleet, name, err)
	}
	const place = template.Region + ":" + template.Account
	names := []string{
		":table/selenium-flow", ":table/" + env(topology.EnvTable),
		"s3:::selenium-flow", "s3:::" + env(topology.EnvBucket),
		":cluster/selenium-flow", ":cluster/" + fleet.Cluster,
		":task/selenium-flow/", ":task/" + fleet.Cluster + "/",
	}
	if posts, err := url.Parse(env(topology.EnvConnectionsURL)); err == nil {
		api, _, _ := strings.Cut(posts.Host, ".")
		names = append(names, ":sockets/local/", ":"+api+path.Dir(posts.Path)+"/")
	}
	secret := "arn:aws:secretsmanager:" + place + ":secret:"
	names = append(names,
		secret+"selenium-flow/"+topology.SecretsFolder, secret+env(topology.EnvSecretsPrefix),
		secret+"selenium-flow/"+topology.ProfileKey, secret+env(topology.EnvProfileKeySecret),
		"arn:aws:lambda:"+place+":function:"+topology.Worker, env(topology.EnvWorker),
		"arn:aws:lambda:"+place+":function:"+topology.Assistant, env(topology.EnvAssistant),
		"arn:aws:lambda:"+place+":function:"+topology.PDF, env(topology.EnvPDF),
		"arn:aws:lambda:"+place+":function:"+topology.Relay, env(topology.EnvRelay),
		":schedule/selenium-flow/", ":schedule/"+env(topology.EnvScheduleGroup)+"/",
		"arn:aws:iam::"+template.Account+":role/selenium-flow-scheduler", env(topology.EnvScheduleRole))
	for _, function := range topology.Functions("") {
		for variable, own := range function.Credentials() {
			if function.Name == name {
				names = append(names, secret+"selenium-flow/"+own, env(variable))
			}
		}
	}
	for _, offer := range fleet.Offers {
		_, definition, _ := strings.Cut(strings.TrimSuffix(offer.TaskDefinition, ":1"), "/")
		names = append(names,
			"arn:aws:ecs:"+place+":task-definition/"+offer.Browser+":1", offer.TaskDefinition,
			"arn:aws:iam::"+template.Account+":role/"+offer.Browser+"-execution", stack[definition].Text("ExecutionRoleArn"))
	}
	f.names = strings.NewReplacer(names...)
	return f, nil
}

func (f deployed) questions(call Call) []question {
	// Lambda adds this key to every call that a function's code makes.
	context := map[string]string{"lambda:SourceFunctionArn": "arn:aws:lambda:" + template.Region + ":" + template.Account + ":function:" + f.id}
	for key, value := range call.Context {
		context[key] = f.names.Replace(value)
	}
	var questions []question
	for _, resource := range call.Resources {
		questions = append(questions, question{f.role, f.policies, call.Action, f.names.Replace(resource), context, call.Function})
	}
	return questions
}
