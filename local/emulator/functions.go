package emulator

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"selenium-flow/local/emulator/cloud"
	"selenium-flow/local/emulator/lambda"
	"selenium-flow/local/emulator/process"
	"selenium-flow/shared/config/topology"
)

// ownSecrets starts the names of the server's own secrets.
const ownSecrets = "selenium-flow/"

// findPrograms gives the absolute path of each function's program, by name.
func findPrograms(dir string) (map[string]string, error) {
	programs := map[string]string{}
	for _, function := range topology.Functions("") {
		program, err := filepath.Abs(filepath.Join(dir, function.Name, "bootstrap"))
		if err == nil {
			_, err = exec.LookPath(program)
		}
		if err != nil {
			return nil, fmt.Errorf("function %s is not built (%w); run `make build`", function.Name, err)
		}
		programs[function.Name] = program
	}
	return programs, nil
}

// startFunctions warms one process of each function that has work, so that one which cannot
// start stops the emulator, and returns the gateway's routes.
func (e *Emulator) startFunctions(ctx context.Context, opts Options, programs map[string]string, output io.Writer) (map[string]lambda.Invoker, error) {
	scratch, err := process.NewScratch()
	if err != nil {
		return nil, err
	}
	e.onClose(scratch.Close)
	settingsFile := filepath.Join(scratch.Dir, "settings.json")
	if err := opts.Settings.Write(settingsFile); err != nil {
		return nil, err
	}

	functions := topology.Functions(opts.Settings.Values.RoutePrefix)
	var specs []lambda.Spec
	for _, function := range functions {
		role := e.cloud.Credentials(function.Name)
		specs = append(specs, lambda.Spec{
			Name: function.Name, Program: programs[function.Name], Timeout: function.Timeout, MemoryMB: function.MemoryMB,
			Env: e.environment(function, settingsFile, opts), AccessKeyID: role.AccessKeyID, SecretAccessKey: role.SecretAccessKey,
		})
	}
	e.lambda, err = lambda.Start(lambda.Config{
		Region: cloud.Region, Account: cloud.Account, Concurrency: opts.Concurrency, TempDir: scratch.Dir, Output: output,
	}, specs)
	if err != nil {
		return nil, err
	}
	e.onClose(e.lambda.Close)
	e.cloud.UseFunctions(e.lambda)

	routes := map[string]lambda.Invoker{}
	group, ctx := errgroup.WithContext(ctx)
	for _, function := range functions {
		pool := e.lambda.Function(function.Name)
		if function.Name != topology.Assistant || len(opts.Settings.Values.Assistant.Models) > 0 {
			group.Go(func() error { return pool.Warm(ctx) })
		}
		for _, resource := range function.Routes {
			routes[resource] = pool
		}
	}
	return routes, group.Wait()
}

func (e *Emulator) environment(function topology.Function, settingsFile string, opts Options) map[string]string {
	if function.Isolated {
		return map[string]string{}
	}
	env := map[string]string{
		topology.EnvTable:            cloud.Table,
		topology.EnvBucket:           cloud.Bucket,
		topology.EnvSettingsFile:     settingsFile,
		topology.EnvBaseURL:          e.url,
		topology.EnvRootURL:          e.rootURL(opts.Settings.Values),
		topology.EnvWorker:           cloud.FunctionARN(topology.Worker),
		topology.EnvAssistant:        cloud.FunctionARN(topology.Assistant),
		topology.EnvPDF:              cloud.FunctionARN(topology.PDF),
		topology.EnvRelay:            cloud.FunctionARN(topology.Relay),
		topology.EnvSecretsPrefix:    ownSecrets + topology.SecretsFolder,
		topology.EnvProfileKeySecret: ownSecrets + topology.ProfileKey,
		topology.EnvScheduleGroup:    cloud.ScheduleGroup,
		topology.EnvSocketURL:        socketPath,
		topology.EnvConnectionsURL:   e.cloud.ConnectionsURL(),
		topology.EnvScheduleRole:     cloud.ScheduleRole,
		topology.EnvStoppedAt:        e.lastStop.Format(time.RFC3339Nano),
		// Nothing here is ever late, unless the machine slept.
		topology.EnvScheduleMaxDelay: "2m",

		"AWS_ENDPOINT_URL":          e.cloud.URL(),
		"AWS_EC2_METADATA_DISABLED": "true",
		// Even with no HOME, the SDK would find the user's own files.
		"AWS_CONFIG_FILE":             os.DevNull,
		"AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
	}
	maps.Copy(env, topology.GoRuntime)
	for variable, name := range function.Credentials() {
		env[variable] = ownSecrets + name
	}
	if e.tokens.Token == "" {
		delete(env, topology.EnvTokenSecret)
	}
	if app, err := filepath.Abs(filepath.Join(opts.SiteDir, topology.AppFile)); err == nil && opts.SiteDir != "" {
		env[topology.EnvAppFile] = app
	}
	if e.ownGrid {
		env[topology.EnvLocalGrid] = "true"
	}
	if e.fleet != "" && function.Name != topology.Assistant {
		env[topology.EnvFleet] = e.fleet
	}
	return env
}
