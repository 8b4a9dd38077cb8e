package app

import (
	"cmp"
	"context"
	"os"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"selenium-flow/shared/access/audit"
	"selenium-flow/shared/access/auth"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/api/skills"
	"selenium-flow/shared/api/tools"
	"selenium-flow/shared/aws/awsenv"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/profiles"
	"selenium-flow/shared/browsing/session"
	"selenium-flow/shared/config/topology"
	"selenium-flow/shared/files"
	"selenium-flow/shared/files/document"
	"selenium-flow/shared/files/notes"
	"selenium-flow/shared/flows/library"
	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/flows/schedule"
	"selenium-flow/shared/secrets/vault"
)

// usualMaxDelay allows for Scheduler's own retries.
const usualMaxDelay = 15 * time.Minute

// wireServices makes each service from those above it. It sends no request: each
// service makes its clients when first used.
func (a *App) wireServices(ctx context.Context) {
	values := a.Settings
	a.Keys, a.Audit = auth.NewKeys(a.records), audit.Log{Records: a.records}

	for _, dir := range values.Secrets.Dirs {
		if _, err := os.ReadDir(dir); err != nil {
			a.Log.WarnContext(ctx, "a directory in secrets.dirs cannot be read", "reason", err.Error())
		}
	}
	a.Vault = vault.New(values.Secrets, vault.NewManager(a.cloud, os.Getenv(topology.EnvSecretsPrefix), a.records), a.linkKey)

	a.Profiles = &profiles.Service{Store: a.records, Objects: a.objects, Key: profiles.NewKey(a.cloud, os.Getenv(topology.EnvProfileKeySecret)), Audit: a.Audit}

	maxDelay, _ := time.ParseDuration(os.Getenv(topology.EnvScheduleMaxDelay)) // Unset, it is zero.
	schedules := schedule.NewRepository(schedule.Parts{
		Overrides: a.Overrides, Store: a.records, Objects: a.objects, Keys: a.Keys, Profiles: a.Profiles, Bus: awsenv.NewBus(a.cloud), Route: a.Route,
		StepRules: tools.StepRules, Now: time.Now,
		Timers: schedule.NewTimers(a.cloud, schedule.TimerConfig{
			Group: os.Getenv(topology.EnvScheduleGroup), Role: os.Getenv(topology.EnvScheduleRole), Worker: os.Getenv(topology.EnvWorker),
			MaxDelay: cmp.Or(maxDelay, usualMaxDelay),
		}),
	})
	a.Library = library.New(a.records, a.objects, schedules.ForLibrary)
	a.Notes, a.Skills = notes.New(a.records), skills.Service{Store: a.records}

	links := files.Links{Key: a.linkKey, TTL: values.Files.LinkTTL, Public: values.PublicBaseURL, Gateway: os.Getenv(topology.EnvBaseURL), RoutePrefix: values.RoutePrefix}
	if values.Auth.Off {
		links.Key = ""
	}
	sessions := session.Parts{Profiles: a.Profiles, Notes: a.Notes, Store: a.records, Objects: a.objects, Grid: a.Grid, Vault: a.Vault, Overrides: a.Overrides, Audit: a.Audit}
	if a.Fleet != nil {
		sessions.Nodes = a.Fleet
	}
	a.Files = files.New(files.Parts{Store: a.records, Objects: a.objects, Grid: a.Grid, Browsers: session.NewDirectory(sessions), Links: links, Retention: values.Files.Retention()})
	a.Documents = document.NewReader(a.objects, awsenv.NewFunction(a.cloud, os.Getenv(topology.EnvPDF)))
	a.Sessions = session.New(sessions, a.Files, a.Library)

	stoppedAt, _ := time.Parse(time.RFC3339, os.Getenv(topology.EnvStoppedAt)) // Unset, it is zero.
	a.Runs = run.New(run.Parts{
		Store: a.records, Objects: a.objects, Keys: a.Keys, Schedules: schedules, Library: a.Library, Files: a.Files,
		Sessions: a.Sessions, Shield: a.Vault.Shield, Steps: sync.OnceValue(func() *registry.Registry { return tools.Steps(a.Services) }),
		Worker: awsenv.NewWorker(a.cloud, os.Getenv(topology.EnvWorker)), Assistant: awsenv.NewWorker(a.cloud, os.Getenv(topology.EnvAssistant)),
		Limits: values.Runs, Retention: values.Files.Retention(), Now: time.Now, StoppedAt: stoppedAt,
	})
	a.Schedules = schedule.New(schedules, a.Library, a.Runs)
}

// Records is the table, for the admin API.
func (a *App) Records() *store.Store { return a.records }

// Cloud is how the function calls AWS.
func (a *App) Cloud() aws.Config { return a.cloud }
