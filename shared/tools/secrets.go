package tools

import (
	"context"
	"encoding/json"
	"net/http"
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"selenium-flow/shared/capability"
	"selenium-flow/shared/library"
	"selenium-flow/shared/run"
	"selenium-flow/shared/schedule"
	"selenium-flow/shared/scrub"
	"selenium-flow/shared/secret"
	"selenium-flow/shared/vault"
)

func secretGroup(s Services) group {
	return group{resources: []capability.Resource{catalogue(s.Vault)}}
}

type catalogueResult struct {
	Workspace string         `json:"workspace" scrub:"-"`
	Count     int            `json:"count"`
	Secrets   []secret.Entry `json:"secrets"`
}

func catalogue(v *vault.Service) capability.Resource {
	return capability.DefineResource(capability.Resource{
		URI: "secret://secrets", Name: "secrets",
		Description: "The secrets that write can type: their names, keys and allowed origins, and never a value.",
		Route:       capability.Route{Method: http.MethodGet, Path: "/secrets"},
	}, func(ctx context.Context, call capability.Call, _ map[string]string) (catalogueResult, error) {
		if err := call.Caller.Named(); err != nil {
			return catalogueResult{}, err
		}
		ctx, cancel := context.WithDeadline(ctx, call.AnswerBy)
		defer cancel()
		all, err := v.Catalogue(ctx, call.Shield)
		entries := []secret.Entry{}
		for _, listed := range all {
			if call.Caller.Grant.AdmitSecret(listed.Name) == nil {
				entries = append(entries, listed.Entry)
			}
		}
		return catalogueResult{call.Caller.Workspace, len(entries), entries}, err
	})
}

// shielded makes a registry whose every result, error and note of progress is scrubbed.
func shielded(s Services, g group) *capability.Registry {
	if s.Vault == nil {
		return capability.NewRegistry(g.rows, g.resources)
	}
	for i, row := range g.rows {
		g.rows[i] = row.Around(shield(s.Vault))
	}
	for i, resource := range g.resources {
		g.resources[i] = resource.Around(shield(s.Vault))
	}
	return capability.NewRegistry(g.rows, g.resources)
}

// authored reports whether a result is flows or schedules as their authors wrote them.
// No page has a part in those, and one that was scrubbed could not be saved again.
func authored(result any) bool {
	switch result.(type) {
	case flowView, savedFlow, *jsonschema.Schema, library.Listing, library.Deleted, schedule.Schedule, schedule.Saved, schedule.Listing, schedule.Deleted:
		return true
	}
	return false
}

func shield(v *vault.Service) capability.Wrapper {
	return func(_ context.Context, call capability.Call, handler func(capability.Call) (any, error)) (any, error) {
		call = v.Shield(call)
		progress := call.Progress
		call.Progress = func(message string) { progress(call.Shield.Scrubber().Again(message)) }
		result, err := handler(call)
		switch scrubber := call.Shield.Scrubber(); {
		case err == nil:
			return scrubResult(scrubber, result), nil
		case call.Shield.MetPage():
			return nil, scrubber.Error(err)
		default:
			// It can quote only the caller's arguments, and what they should have been.
			return nil, scrubber.Trace(err)
		}
	}
}

func scrubResult(scrubber scrub.Scrubber, result any) any {
	if len(scrubber) == 0 || authored(result) {
		return result
	}
	// Only a tool's own type tells our fields from the page's in a step's result.
	scrubSteps := func(report *run.Report) {
		steps := Steps(Services{})
		report.Steps = slices.Clone(report.Steps)
		for i, entry := range report.Steps {
			gives := reflect.TypeFor[json.RawMessage]()
			if row, known := steps.Row(entry.Tool); known {
				gives = row.ResultType()
			}
			report.Steps[i].Result = scrubber.Stored(entry.Result, gives)
		}
	}
	switch r := result.(type) {
	case run.Report:
		scrubSteps(&r)
		result = r
	case startedRun:
		scrubSteps(&r.Report)
		result = r
	}
	return scrubber.Result(result)
}
