// Package cloud is the one AWS endpoint that functions call. It checks each
// request's signature, and hands the request to the stand-in for its service.
package cloud

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"net/http"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"selenium-flow/local/emulator/bucket"
	"selenium-flow/local/emulator/cluster"
	"selenium-flow/local/emulator/disk"
	"selenium-flow/local/emulator/dynamo"
	"selenium-flow/local/emulator/lambda"
	"selenium-flow/local/emulator/loopback"
	"selenium-flow/local/emulator/scheduler"
	"selenium-flow/local/emulator/secrets"
	"selenium-flow/local/emulator/sockets"
)

// The emulated account and what is in it.
const (
	Region  = "us-east-1"
	Account = "000000000000"
	Table   = "selenium-flow"
	Bucket  = "selenium-flow"
)

// The services, by the names that requests are signed for.
const (
	DynamoDB       = "dynamodb"
	S3             = "s3"
	SecretsManager = "secretsmanager"
	ECS            = "ecs"
)

const (
	defaultIndexLag = 200 * time.Millisecond
	accessKeyPrefix = "local-"
)

// ARNPrefix is the start of the ARNs of a service's resources.
func ARNPrefix(service string) string {
	return "arn:aws:" + service + ":" + Region + ":" + Account + ":"
}

// Config says how to run the stores.
type Config struct {
	// Node is the program, and Dynalite the folder of the npm package.
	Node, Dynalite string
	// Dir holds the table, the bucket, the secrets and the schedules.
	Dir string
	// Secrets are the server's own secrets, by name.
	Secrets map[string]string
	// IndexLag is how long a write takes to reach the index. Zero means 200 ms.
	IndexLag time.Duration
	// Stream keeps the table's writes for Changes.
	Stream bool
	// Cluster answers ECS's calls. It may be nil.
	Cluster *cluster.Cluster
	// OnCall hears of every validly signed call, from any goroutine. It may be nil.
	OnCall func(Call)
	// MeasureDisk stands in for disk.Measure, and Log hears why writes are refused. Both may be nil.
	MeasureDisk func(dir string) (disk.Space, error)
	Log         *slog.Logger
}

// Cloud is a running endpoint.
type Cloud struct {
	secretKey string
	disk      *disk.Guard
	secrets   *secrets.Manager
	scheduler *scheduler.Scheduler
	functions atomic.Pointer[lambda.Service]
	cluster   *cluster.Cluster
	onCall    func(Call)
	intercept atomic.Pointer[Interceptor]
	table     *dynamo.Server
	bucket    http.Handler
	sockets   sockets.API
	server    *loopback.Server
}

// Start returns once the table and the bucket can be used.
func Start(ctx context.Context, cfg Config) (*Cloud, error) {
	// The key is new at each start, so that no page can know it.
	c := &Cloud{secretKey: rand.Text(), cluster: cfg.Cluster, onCall: cfg.OnCall}
	var err error
	if c.disk, err = disk.Open(disk.Config{Dir: cfg.Dir, Folders: []string{"table", "bucket"}, Measure: cfg.MeasureDisk, Log: cfg.Log}); err != nil {
		return nil, err
	}
	c.secrets, err = secrets.Open(secrets.Config{
		File: filepath.Join(cfg.Dir, "secrets.json"), ARNPrefix: ARNPrefix(SecretsManager) + "secret:",
		Own: cfg.Secrets, Lag: cmp.Or(cfg.IndexLag, defaultIndexLag),
	})
	if err != nil {
		return nil, err
	}
	if c.scheduler, err = openScheduler(cfg.Dir); err != nil {
		return nil, disk.Explain(cfg.Dir, err)
	}
	if c.bucket, err = bucket.Open(filepath.Join(cfg.Dir, "bucket"), Bucket, c.disk); err != nil {
		return nil, errors.Join(err, c.scheduler.Close())
	}
	c.table, err = dynamo.Start(ctx, dynamo.Config{
		Node: cfg.Node, Dynalite: cfg.Dynalite, Dir: filepath.Join(cfg.Dir, "table"),
		Table: Table, IndexLag: cmp.Or(cfg.IndexLag, defaultIndexLag), Stream: cfg.Stream, Disk: c.disk,
	})
	if err != nil {
		return nil, errors.Join(err, c.scheduler.Close())
	}
	if c.server, err = loopback.Serve(endpoint{c}); err != nil {
		return nil, errors.Join(err, c.table.Close(), c.scheduler.Close())
	}
	return c, nil
}

// URL is the endpoint of every service.
func (c *Cloud) URL() string { return "http://" + c.server.Addr }

// Credentials are good at this endpoint alone. Calls made with them are
// attributed to the named function.
func (c *Cloud) Credentials(function string) aws.Credentials {
	return aws.Credentials{AccessKeyID: accessKeyPrefix + function, SecretAccessKey: c.secretKey}
}

// SDKConfig configures an SDK client to call this endpoint as the named function.
func (c *Cloud) SDKConfig(function string) aws.Config {
	return aws.Config{
		Region:       Region,
		BaseEndpoint: aws.String(c.URL()),
		Credentials: aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
			return c.Credentials(function), nil
		}),
	}
}

// Wait blocks until the table's process ends, and says why it did.
func (c *Cloud) Wait() error { return c.table.Wait() }

// Close stops the endpoint and the stores.
func (c *Cloud) Close() error {
	return errors.Join(c.server.Close(), c.table.Close(), c.scheduler.Close())
}
