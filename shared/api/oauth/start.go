package oauth

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	"selenium-flow/shared/access/auth"
	"selenium-flow/shared/aws/awsenv"
	"selenium-flow/shared/aws/logs/calllog"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/config/settings"
	"selenium-flow/shared/config/topology"
)

// startWithin leaves time to say why, inside Lambda's ten seconds for a start.
const startWithin = 9 * time.Second

// MustStart wires the function, which needs the table and the admin's token and nothing else of
// the product. If it cannot, it logs the reason and ends the process.
func MustStart() *Server {
	level := &slog.LevelVar{}
	slog.SetDefault(calllog.NewLogger(os.Stdout, level))
	options, err := readOptions()
	if err != nil {
		slog.Error("cannot start", "reason", err.Error())
		os.Exit(1)
	}
	level.Set(options.Settings.LogLevel)
	return New(options)
}

func readOptions() (Options, error) {
	document, err := settings.Read(os.Getenv(topology.EnvSettingsFile))
	if err != nil {
		return Options{}, err
	}
	cloud, err := awsenv.Config()
	if err != nil {
		return Options{}, err
	}
	records := store.New(awsenv.DynamoDB(cloud), os.Getenv(topology.EnvTable))
	o := Options{Settings: document.Values, RootURL: os.Getenv(topology.EnvRootURL), Records: records, Keys: auth.NewKeys(records), Log: slog.Default()}
	if o.Settings.BuiltInOAuth() {
		o.Guard, err = adminGuard(cloud)
		o.Guard.Keys = o.Keys
	}
	return o, err
}

func adminGuard(cloud aws.Config) (auth.Guard, error) {
	client, name := secretsmanager.NewFromConfig(cloud), os.Getenv(topology.EnvTokenSecret)
	read := func(ctx context.Context) (string, error) {
		secret, err := client.GetSecretValue(ctx, &secretsmanager.GetSecretValueInput{SecretId: &name})
		if err != nil {
			return "", fmt.Errorf("cannot read the admin's token from the secret %s: %w", name, err)
		}
		return aws.ToString(secret.SecretString), nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), startWithin)
	defer cancel()
	token, err := read(ctx)
	if err != nil {
		return auth.Guard{}, err
	}
	return auth.WithToken(token, read)
}
