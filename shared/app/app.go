// Package app wires the product's parts together for each function's main. It
// imports no surface, so that a function starts only the one that it serves.
package app

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"golang.org/x/sync/errgroup"

	"selenium-flow/shared/access/auth"
	"selenium-flow/shared/api/tools"
	"selenium-flow/shared/aws/awsenv"
	"selenium-flow/shared/aws/logs/calllog"
	"selenium-flow/shared/aws/objects"
	"selenium-flow/shared/aws/relay"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/fleet"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/config/overrides"
	"selenium-flow/shared/config/settings"
	"selenium-flow/shared/config/topology"
	"selenium-flow/shared/fault"
)

// Version is the product's version.
const Version = "0.2.0"

// startWithin leaves time to say why, inside Lambda's ten seconds for a start.
const startWithin = 9 * time.Second

// App is what a function serves with.
type App struct {
	Settings settings.Values
	Log      *slog.Logger
	Guard    auth.Guard
	Grid     *grid.Grid
	// Fleet is nil when the Grid is not ours to scale.
	Fleet *fleet.Fleet
	// Route is the way to webhooks and an identity provider.
	Route relay.Route
	Keys  *auth.Keys
	// Overrides has the settings as the admin site has changed them.
	Overrides *overrides.Source

	tools.Services

	cloud   aws.Config
	records *store.Store
	objects *objects.Bucket
	// linkKey is empty in a function that is not given it.
	linkKey string
}

// MustStart wires the App from Lambda's environment. If any part is unusable, it
// logs the reason and ends the process.
func MustStart() *App { return mustStart(needs{callers: true, browsers: true}) }

// MustStartTokenless is MustStart for a function that takes no token.
func MustStartTokenless() *App { return mustStart(needs{browsers: true}) }

// MustStartBrowserless is MustStartTokenless for a function that is told of no Grid.
func MustStartBrowserless() *App { return mustStart(needs{}) }

type needs struct{ callers, browsers bool }

func mustStart(n needs) *App {
	level := &slog.LevelVar{}
	log := calllog.NewLogger(os.Stdout, level)
	slog.SetDefault(log)
	a, err := start(log, n)
	if err != nil {
		log.Error("cannot start", "reason", err.Error(), "trace", fault.Trace(err))
		os.Exit(1)
	}
	level.Set(a.Settings.LogLevel)
	return a
}

func start(log *slog.Logger, n needs) (*App, error) {
	for _, name := range []string{topology.EnvSettingsFile, topology.EnvTable} {
		if os.Getenv(name) == "" {
			return nil, fmt.Errorf("%s is not set: run this function from the stack or from selenium-flow serve", name)
		}
	}
	document, err := settings.Read(os.Getenv(topology.EnvSettingsFile))
	if err != nil {
		return nil, err
	}
	a := &App{Settings: document.Values, Log: log}
	if os.Getenv(topology.EnvFleet) != "" || !n.browsers {
		a.Grid = grid.NewFleet()
	} else if a.Grid, err = grid.New(a.Settings.Grid.URL); err != nil {
		return nil, err
	}
	a.Grid.KeepsSockets = os.Getenv(topology.EnvFleet)+os.Getenv(topology.EnvLocalGrid) != ""
	if a.cloud, err = awsenv.Config(); err != nil {
		return nil, err
	}
	a.Route = a.newRoute()
	a.records = store.New(awsenv.DynamoDB(a.cloud), os.Getenv(topology.EnvTable))
	a.Overrides = overrides.New(a.records, document)
	a.objects = objects.New(a.cloud, os.Getenv(topology.EnvBucket))
	if a.Fleet, err = a.newFleet(a.cloud, a.records); err != nil {
		return nil, err
	}

	ctx, cancel := context.WithTimeout(context.Background(), startWithin)
	defer cancel()
	checks, checking := errgroup.WithContext(ctx)
	checks.Go(func() error { return a.records.Check(checking) })
	checks.Go(func() error { return a.readCredentials(checking, n.callers) })
	if err := checks.Wait(); err != nil {
		return nil, err
	}
	a.wireServices(ctx)
	return a, nil
}
