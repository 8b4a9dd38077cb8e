package infra

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"selenium-flow/infra/iamcheck"
)

const (
	place         = "us-east-1:000000000000"
	tableARN      = "arn:aws:dynamodb:" + place + ":table/selenium-flow"
	tokenARN      = "arn:aws:secretsmanager:" + place + ":secret:selenium-flow/token"
	profileKeyARN = "arn:aws:secretsmanager:" + place + ":secret:selenium-flow/profile-key"
	storedARN     = "arn:aws:secretsmanager:" + place + ":secret:selenium-flow/secrets/shop"
	chromeARN     = "arn:aws:ecs:" + place + ":task-definition/chrome:1"
	connectionARN = "arn:aws:execute-api:" + place + ":sockets/local/POST/@connections/id"
	roleARN       = "arn:aws:iam::000000000000:role/firefox-execution"
)

var ourCluster = map[string]string{"ecs:cluster": "arn:aws:ecs:" + place + ":cluster/selenium-flow"}

func partition(key string) map[string]string { return map[string]string{"dynamodb:LeadingKeys": key} }

func call(function, action, resource string, context map[string]string) iamcheck.Call {
	return iamcheck.Call{Function: function, Action: action, Resources: []string{resource}, Context: context}
}

var needed = []iamcheck.Call{
	call("mcp", "secretsmanager:GetSecretValue", tokenARN, nil),
	call("rest", "dynamodb:UpdateItem", tableARN, nil),
	call("rest", "ecs:RunTask", chromeARN, ourCluster),
	call("rest", "iam:PassRole", roleARN, map[string]string{"iam:PassedToService": "ecs-tasks.amazonaws.com"}),
	call("admin", "secretsmanager:PutSecretValue", storedARN, nil),
	call("files", "dynamodb:Query", tableARN, partition("workspace#shop")),
	call("files", "s3:GetObject", "arn:aws:s3:::selenium-flow/kept/object", nil),
	call("worker", "secretsmanager:GetSecretValue", storedARN, nil),
	call("worker", "secretsmanager:CreateSecret", profileKeyARN+"-AbCdEf", nil),
	call("rest", "secretsmanager:GetSecretValue", profileKeyARN, nil),
	call("worker", "lambda:InvokeFunction", "arn:aws:lambda:"+place+":function:worker", nil),
	call("mcp", "lambda:InvokeFunction", "arn:aws:lambda:"+place+":function:pdf", nil),
	call("assistant", "lambda:InvokeFunction", "arn:aws:lambda:"+place+":function:worker", nil),
	call("reconcile", "lambda:InvokeFunction", "arn:aws:lambda:"+place+":function:assistant", nil),
	call("socket", "dynamodb:UpdateItem", tableARN, partition("pass#0a1b")),
	call("oauth", "dynamodb:UpdateItem", tableARN, partition("oauth#codes")),
	call("publish", "dynamodb:Query", tableARN, partition("viewers")),
	call("publish", "execute-api:ManageConnections", connectionARN, nil),
	call("reconcile", "dynamodb:Query", tableARN+"/index/list", nil),
	call("reconcile", "ecs:ListTasks", "*", ourCluster),
	call("reconcile", "ecs:StopTask", "arn:aws:ecs:"+place+":task/selenium-flow/0a1b", ourCluster),
}

func (a assembly) refusals(calls []iamcheck.Call) []string {
	if err := iamcheck.Check(a.Context(), a.Template, calls); err != nil {
		return strings.Split(err.Error(), "\n")
	}
	return nil
}

func TestFunctionsMayDoWhatTheyNeedAndNoMore(t *testing.T) {
	a := plain.open(t)
	otherCluster := map[string]string{"ecs:cluster": "arn:aws:ecs:" + place + ":cluster/other"}
	forbidden := []iamcheck.Call{
		call("mcp", "dynamodb:Scan", tableARN, nil),
		call("mcp", "dynamodb:GetItem", "arn:aws:dynamodb:"+place+":table/other", nil),
		call("mcp", "secretsmanager:GetSecretValue", "arn:aws:secretsmanager:"+place+":secret:"+a.id("Tokens/admin-token")+"-AbCdEf", nil),
		call("mcp", "ec2:DescribeSubnets", "*", nil),
		call("rest", "ecs:RunTask", chromeARN, otherCluster),
		call("rest", "iam:PassRole", roleARN, map[string]string{"iam:PassedToService": "lambda.amazonaws.com"}),
		call("rest", "ecs:StopTask", "arn:aws:ecs:"+place+":task/other/0a1b", otherCluster),
		call("rest", "secretsmanager:PutSecretValue", storedARN, nil),
		call("admin", "secretsmanager:PutSecretValue", "arn:aws:secretsmanager:"+place+":secret:"+a.id("Tokens/token")+"-AbCdEf", nil),
		call("assistant", "secretsmanager:GetSecretValue", profileKeyARN, nil),
		call("assistant", "s3:PutObject", "arn:aws:s3:::selenium-flow/flows/object", nil),
		call("assistant", "ecs:RunTask", chromeARN, ourCluster),
		call("files", "secretsmanager:GetSecretValue", storedARN, nil),
		call("files", "secretsmanager:GetSecretValue", profileKeyARN, nil),
		call("admin", "secretsmanager:DeleteSecret", profileKeyARN, nil),
		call("files", "s3:GetObject", "arn:aws:s3:::selenium-flow/site-data/object", nil),
		call("files", "dynamodb:Query", tableARN, partition("keys")),
		call("files", "dynamodb:UpdateItem", tableARN, nil),
		call("files", "lambda:InvokeFunction", "arn:aws:lambda:"+place+":function:pdf", nil),
		call("oauth", "dynamodb:GetItem", tableARN, partition("workspace#shop")),
		call("oauth", "dynamodb:UpdateItem", tableARN, partition("profiles")),
		call("oauth", "dynamodb:DeleteItem", tableARN, partition("audit")),
		call("oauth", "secretsmanager:GetSecretValue", storedARN, nil),
		call("socket", "dynamodb:Query", tableARN, partition("workspaces")),
		call("socket", "execute-api:ManageConnections", connectionARN, nil),
		call("reconcile", "ecs:ListTasks", "*", otherCluster),
		call("reconcile", "secretsmanager:GetSecretValue", "arn:aws:secretsmanager:"+place+":secret:"+a.id("Tokens/token")+"-AbCdEf", nil),
	}
	got := a.refusals(slices.Concat(needed, forbidden))
	if len(got) != len(forbidden) {
		t.Fatalf("refused:\n%s", strings.Join(got, "\n"))
	}
	for i, c := range forbidden {
		if !strings.HasPrefix(got[i], c.Function+" may not call "+c.Action) || !strings.Contains(got[i], "Denied)") {
			t.Errorf("%v: %s", c, got[i])
		}
	}
}

func TestTheAssistantMayUseOnlyItsOwnBedrockModels(t *testing.T) {
	policy := func(a assembly) string {
		return toJSON(a.at("Functions/assistant/Role/DefaultPolicy").Get("PolicyDocument"))
	}
	if got := policy(plain.open(t)); strings.Contains(got, "bedrock") {
		t.Errorf("with no model: %s", got)
	}
	got := policy(tuned.open(t))
	for _, part := range []string{"bedrock:InvokeModelWithResponseStream", ":inference-profile/us.amazon.nova-pro-v1:0", ":bedrock:*::foundation-model/amazon.nova-pro-v1:0"} {
		if !strings.Contains(got, part) || strings.Contains(got, "with-a-key") {
			t.Errorf("want %s, and no model that has a key: %s", part, got)
		}
	}
}

func TestARemovedPermissionFailsTheCheck(t *testing.T) {
	a := plain.open(t)
	policy := a.at("Functions/rest/Role/DefaultPolicy").Get("PolicyDocument").(map[string]any)
	policy["Statement"] = slices.DeleteFunc(policy["Statement"].([]any), func(statement any) bool {
		return strings.Contains(toJSON(statement), "iam:PassRole")
	})
	if got := a.refusals(needed); len(got) != 1 || !strings.HasPrefix(got[0], "rest may not call iam:PassRole") {
		t.Errorf("refused: %q", got)
	}
}

func TestAMissingOrBrokenRecordFailsTheCheck(t *testing.T) {
	folder := t.TempDir()
	calls, err := iamcheck.ReadCalls(folder)
	// The pdf and relay functions make none.
	if got := plain.open(t).refusals(calls); err != nil || len(got) != len(permissions)-2 || !strings.HasPrefix(got[0], "no AWS call by mcp") {
		t.Errorf("with no record: %q, %v", got, err)
	}
	if err := os.WriteFile(filepath.Join(folder, "a.jsonl"), []byte(`{"function":"mcp","action":"s3:GetObject"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := iamcheck.ReadCalls(folder); err == nil {
		t.Error("a call with no resource was accepted")
	}
}
