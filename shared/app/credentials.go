package app

import (
	"context"
	"fmt"
	"os"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"golang.org/x/sync/errgroup"

	"selenium-flow/shared/access/auth"
	"selenium-flow/shared/config/topology"
)

// readCredentials reads the function's token, if it has callers, and the link key,
// if it is given one.
func (a *App) readCredentials(ctx context.Context, callers bool) error {
	client := secretsmanager.NewFromConfig(a.cloud)
	read := func(ctx context.Context, what, name string) (string, error) {
		secret, err := client.GetSecretValue(ctx, &secretsmanager.GetSecretValueInput{SecretId: &name})
		if err != nil {
			return "", fmt.Errorf("cannot read %s from the secret %s: %w", what, name, err)
		}
		return aws.ToString(secret.SecretString), nil
	}
	var reads errgroup.Group
	if name := os.Getenv(topology.EnvLinkKeySecret); name != "" {
		reads.Go(func() (err error) {
			a.linkKey, err = read(ctx, "the link key", name)
			return err
		})
	}
	switch name := os.Getenv(topology.EnvTokenSecret); {
	case a.Settings.Auth.Off:
		a.Guard = auth.Off()
	case callers && name == "":
		return fmt.Errorf("auth is on and %s is not set: name the secret that holds the callers' token", topology.EnvTokenSecret)
	case callers:
		reads.Go(func() error {
			readToken := func(ctx context.Context) (string, error) { return read(ctx, "the callers' token", name) }
			token, err := readToken(ctx)
			if err == nil {
				a.Guard, err = auth.WithToken(token, readToken)
			}
			return err
		})
	}
	return reads.Wait()
}
