package cloud_test

import (
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	"selenium-flow/local/emulator/cloud"
	"selenium-flow/tests/awsfault"
)

func operations(s *awsfault.Switch) string {
	var names []string
	for _, call := range s.Calls() {
		names = append(names, call.Operation)
	}
	return strings.Join(names, " ")
}

func raise(t *testing.T, db *dynamodb.Client, name string) error {
	_, err := db.UpdateItem(t.Context(), &dynamodb.UpdateItemInput{
		TableName: table, Key: key(name), UpdateExpression: aws.String("ADD n :one"),
		ExpressionAttributeValues: item{":one": &types.AttributeValueMemberN{Value: "1"}},
	})
	return err
}

func TestFaults(t *testing.T) {
	c := start(t, cloud.Config{})
	once, retrying := database(c, "test"), dynamodb.NewFromConfig(c.SDKConfig("test"))
	for name, want := range map[string]struct {
		db      *dynamodb.Client
		effect  awsfault.Effect
		errs    bool
		applied string
	}{
		"failed":            {once, awsfault.Fail, true, "2"},
		"unanswered":        {once, awsfault.DropAnswer, true, "3"},
		"retried after all": {retrying, awsfault.DropAnswer, false, "4"},
		"doubled":           {once, awsfault.DeliverTwice, false, "4"},
	} {
		fault := c.Inject(awsfault.Fault{Match: awsfault.Match{Operation: "UpdateItem", Contains: name}, Effect: want.effect, Skip: 1, Times: 1})
		must(t, raise(t, want.db, "bystander"))
		must(t, raise(t, want.db, name))
		if err := raise(t, want.db, name); (err != nil) != want.errs {
			t.Errorf("%s: the struck call gave %v", name, err)
		}
		must(t, raise(t, want.db, name))
		if got := get(t, once, name)["n"].(*types.AttributeValueMemberN).Value; got != want.applied || fault.Count() != 1 {
			t.Errorf("%s: %s writes were applied and %d struck, want %s and 1", name, got, fault.Count(), want.applied)
		}
	}

	fault := c.Inject(awsfault.Fault{Effect: awsfault.Fail, Status: 400, Code: "AccessDeniedException"})
	wantError(t, raise(t, once, "a"), "AccessDeniedException", "fault switch")
	fault.Off()
	must(t, raise(t, once, "a"))
}

func TestCallsAreRecordedByFunction(t *testing.T) {
	c := start(t, cloud.Config{})
	calls := c.Record(awsfault.Match{Function: "mcp"})
	must(t, put(t, database(c, "mcp"), key("a")))
	must(t, raise(t, database(c, "rest"), "a"))
	get(t, database(c, "mcp"), "a")
	calls.Off()
	get(t, database(c, "mcp"), "a")
	if got := operations(calls); got != "PutItem GetItem" {
		t.Errorf("recorded %s", got)
	}
}

func TestAnotherKeyIsRefused(t *testing.T) {
	c := start(t, cloud.Config{})
	cfg := c.SDKConfig("test")
	cfg.Credentials = credentials.NewStaticCredentialsProvider(c.Credentials("test").AccessKeyID, "guess", "")
	wantError(t, put(t, dynamodb.NewFromConfig(cfg), key("a")), "SignatureDoesNotMatch", "")
	if get(t, database(c, "test"), "a") != nil {
		t.Error("the refused write was applied")
	}
}

func TestSecrets(t *testing.T) {
	secrets := secretsmanager.NewFromConfig(start(t, cloud.Config{Secrets: map[string]string{"token": `a "value"`}}).SDKConfig("test"))
	found, err := secrets.GetSecretValue(t.Context(), &secretsmanager.GetSecretValueInput{SecretId: aws.String("token")})
	must(t, err)
	if *found.SecretString != `a "value"` {
		t.Errorf("got %s", *found.SecretString)
	}
	_, err = secrets.GetSecretValue(t.Context(), &secretsmanager.GetSecretValueInput{SecretId: aws.String("other")})
	wantError(t, err, "ResourceNotFoundException", "")
}
