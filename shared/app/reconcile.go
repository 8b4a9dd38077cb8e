package app

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/ecs"

	"selenium-flow/shared/aws/logs/calllog"
	"selenium-flow/shared/aws/logs/metrics"
	"selenium-flow/shared/aws/objects"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/fleet"
	"selenium-flow/shared/config/topology"
	"selenium-flow/shared/fault"
)

const (
	// ecsAttemptTimeout is longer than the table's, because RunTask takes seconds.
	ecsAttemptTimeout = 10 * time.Second
	// keepAliveWithin leaves the fleet its share of a run.
	keepAliveWithin = 25 * time.Second
	sweepWithin     = 15 * time.Second
)

// newFleet returns nil when the Grid is not ours to scale.
func (a *App) newFleet(cloud aws.Config, records *store.Store) (*fleet.Fleet, error) {
	text := os.Getenv(topology.EnvFleet)
	if text == "" {
		return nil, nil
	}
	stack := a.Settings.Stack
	opts := fleet.Options{Max: stack.MaxNodes, Warm: stack.WarmPool, Spot: stack.Spot}
	if err := json.Unmarshal([]byte(text), &opts.Fleet); err != nil {
		return nil, fmt.Errorf("reading %s: %w", topology.EnvFleet, err)
	}
	cloud.HTTPClient = awshttp.NewBuildableClient().WithTimeout(ecsAttemptTimeout)
	return fleet.New(records, a.Grid, ecs.NewFromConfig(cloud), opts), nil
}

// Reconcile looks after the browsers, the nodes and unfinished work. It logs what failed, since
// Lambda would log the error as it is, with the Grid's address in it.
func (a *App) Reconcile(ctx context.Context) error {
	calllog.Invoked(ctx)
	brief, cancel := context.WithTimeout(ctx, keepAliveWithin)
	defer cancel()
	failures := []error{a.Sessions.KeepAlive(brief)}
	if a.Fleet != nil {
		census, err := a.Fleet.Reconcile(ctx)
		if census != nil {
			metrics.Nodes(ctx, census.Busy+census.Warm, census.Busy)
		}
		failures = append(failures, err)
	}
	failures = append(failures, a.Runs.Reconcile(ctx), a.Files.Reconcile(ctx), a.Schedules.RestoreTimers(ctx))
	briefer, cancel := context.WithTimeout(ctx, sweepWithin)
	defer cancel()
	failures = append(failures, objects.OrphanTracker{Store: a.records, Objects: a.objects}.Sweep(briefer, time.Now()))
	err := errors.Join(failures...)
	if err == nil {
		return nil
	}
	a.logEach(ctx, err)
	return errors.New("something could not be looked after; the log says why")
}

func (a *App) logEach(ctx context.Context, err error) {
	joined, several := err.(interface{ Unwrap() []error })
	if !several {
		a.Log.ErrorContext(ctx, "could not reconcile", "trace", fault.Trace(err))
		return
	}
	for _, one := range joined.Unwrap() {
		a.logEach(ctx, one)
	}
}
