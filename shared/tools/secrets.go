package tools

import (
	"context"
	"net/http"

	"selenium-flow/shared/capability"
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
	shield := func(_ context.Context, call capability.Call, handler func(capability.Call) (any, error)) (any, error) {
		call = s.Vault.Shield(call)
		progress := call.Progress
		call.Progress = func(message string) { progress(call.Scrub(message)) }
		result, err := handler(call)
		scrubber := call.Shield.Scrubber()
		if err != nil {
			return nil, scrubber.Error(err)
		}
		return scrubber.Result(result), nil
	}
	for i, row := range g.rows {
		g.rows[i] = row.Around(shield)
	}
	for i, resource := range g.resources {
		g.resources[i] = resource.Around(shield)
	}
	return capability.NewRegistry(g.rows, g.resources)
}
