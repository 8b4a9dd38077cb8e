package iam_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"selenium-flow/local/emulator/cloud"
	"selenium-flow/tests/iam"
)

func TestTheAccessLogNamesWhatIAMWouldCheck(t *testing.T) {
	const in = ":us-east-1:000000000000:"
	var written strings.Builder
	log := iam.NewLog(&written)
	for _, call := range [][3]string{
		{cloud.DynamoDB, "GetItem", `{"TableName": "t", "Key": 1}`},
		{cloud.DynamoDB, "GetItem", `{"TableName": "t", "Key": 2}`},
		{cloud.DynamoDB, "Query", `{"TableName": "t", "IndexName": "list"}`},
		{cloud.SecretsManager, "GetSecretValue", `{"SecretId": "s"}`},
		{cloud.ECS, "RunTask", `{"taskDefinition": "arn:aws:ecs` + in + `task-definition/chrome:1"}`},
		{cloud.ECS, "StopTask", `{"task": "a"}`},
		{cloud.ECS, "DescribeTasks", `{"tasks": ["a", "b"]}`},
		{cloud.ECS, "ListTasks", `{}`},
	} {
		log.Add(cloud.Call{Function: "rest", Service: call[0], Operation: call[1], Body: []byte(call[2])})
	}
	log.Add(cloud.Call{Function: "rest", Service: cloud.S3, Operation: "HeadObject", Path: "/b/uploads/w/1"})
	log.Add(cloud.Call{Function: "rest", Service: cloud.S3, Operation: "CopyObject", Path: "/b/kept/w/1", CopySource: "b/screenshots/w/a%20b"})

	var got []string
	for line := range strings.Lines(written.String()) {
		var access iam.Access
		if err := json.Unmarshal([]byte(line), &access); err != nil || access.Function != "rest" {
			t.Fatalf("%v: %s", err, line)
		}
		got = append(got, access.Action+" "+strings.Join(access.Resources, " "))
	}
	if diff := cmp.Diff([]string{
		"dynamodb:GetItem arn:aws:dynamodb" + in + "table/t",
		"dynamodb:Query arn:aws:dynamodb" + in + "table/t/index/list",
		"secretsmanager:GetSecretValue arn:aws:secretsmanager" + in + "secret:s",
		"ecs:RunTask arn:aws:ecs" + in + "task-definition/chrome:1",
		"iam:PassRole arn:aws:iam::000000000000:role/chrome-execution",
		"ecs:StopTask a",
		"ecs:DescribeTasks a b",
		"ecs:ListTasks *",
		"s3:GetObject arn:aws:s3:::b/uploads/object",
		"s3:PutObject arn:aws:s3:::b/kept/object",
		"s3:GetObject arn:aws:s3:::b/screenshots/object",
	}, got); diff != "" {
		t.Error(diff)
	}
}
