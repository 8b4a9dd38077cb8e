// Probe is a function that does what its query's `do` says, for the emulator's tests.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"strconv"
	"strings"
	"testing/iotest"
	"time"

	"github.com/aws/aws-lambda-go/events"
	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	"selenium-flow/shared/config/topology"
)

var (
	db      *dynamodb.Client
	secrets *secretsmanager.Client
)

func main() {
	switch os.Getenv("PROBE_INIT") {
	case "exit":
		log.Fatal("the table is unusable")
	case "report":
		_, _ = http.Post("http://"+os.Getenv("AWS_LAMBDA_RUNTIME_API")+"/2018-06-01/runtime/init/error", "application/json",
			strings.NewReader(`{"errorType":"Init","errorMessage":"the table is unusable"}`))
		os.Exit(1)
	}
	cfg, err := config.LoadDefaultConfig(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	db, secrets = dynamodb.NewFromConfig(cfg), secretsmanager.NewFromConfig(cfg)
	lambda.Start(func(ctx context.Context, event events.APIGatewayProxyRequest) (*events.APIGatewayProxyStreamingResponse, error) {
		body, err := act(ctx, event.QueryStringParameters)
		return &events.APIGatewayProxyStreamingResponse{StatusCode: http.StatusOK, Body: body}, err
	})
}

func act(ctx context.Context, query map[string]string) (io.Reader, error) {
	switch query["do"] {
	case "fail":
		return nil, errors.New("asked to fail")
	case "panic":
		panic("asked to panic")
	case "exit":
		os.Exit(3)
	case "hang":
		time.Sleep(time.Hour)
	case "break":
		return io.MultiReader(strings.NewReader("first"), iotest.ErrReader(errors.New("asked to break"))), nil
	case "flood":
		size, err := strconv.ParseInt(query["bytes"], 10, 64)
		zeros, _ := os.Open("/dev/zero")
		return io.LimitReader(zeros, size), err
	case "gate":
		// Between two parts, it waits for a server; then it says how it fared.
		reader, writer := io.Pipe()
		go func() {
			_, _ = io.WriteString(writer, "first")
			_, _ = http.Get(query["url"])
			_, err := writer.Write(make([]byte, 1<<20))
			fmt.Println("finished:", err, ctx.Err())
			_ = writer.Close()
		}()
		return reader, nil
	case "count":
		return count(ctx)
	case "token":
		secret, err := secrets.GetSecretValue(ctx, &secretsmanager.GetSecretValueInput{SecretId: aws.String(os.Getenv(topology.EnvTokenSecret))})
		if err != nil {
			return nil, err
		}
		return strings.NewReader(*secret.SecretString), nil
	case "settings":
		return os.Open(os.Getenv(topology.EnvSettingsFile))
	case "env":
		text, err := json.Marshal(os.Environ())
		return strings.NewReader(string(text)), err
	}
	return strings.NewReader(strconv.Itoa(os.Getpid())), nil
}

// count raises a stored number and reads it back, in two requests.
func count(ctx context.Context) (io.Reader, error) {
	table := aws.String(os.Getenv(topology.EnvTable))
	name := &types.AttributeValueMemberS{Value: "count"}
	key := map[string]types.AttributeValue{topology.PartitionKey: name, topology.SortKey: name}
	_, err := db.UpdateItem(ctx, &dynamodb.UpdateItemInput{
		TableName: table, Key: key, UpdateExpression: aws.String("ADD n :one"),
		ExpressionAttributeValues: map[string]types.AttributeValue{":one": &types.AttributeValueMemberN{Value: "1"}},
	})
	if err != nil {
		return nil, err
	}
	out, err := db.GetItem(ctx, &dynamodb.GetItemInput{TableName: table, Key: key, ConsistentRead: aws.Bool(true)})
	if err != nil {
		return nil, err
	}
	return strings.NewReader(out.Item["n"].(*types.AttributeValueMemberN).Value), nil
}
