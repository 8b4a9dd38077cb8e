package tools

import (
	"context"
	"encoding/json"
	"strings"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/browsing/session"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/library"
	"selenium-flow/shared/flows/run"
)

// The rows that only the assistant has.
const (
	DraftFlow = "draft_flow"
	RunDraft  = "run_draft"
)

// ForAssistant is the table, and the rows with which a flow is written and tried before a person approves it.
func ForAssistant(s Services) *registry.Registry {
	table := Registry(s)
	return registry.New(append(table.Rows(), s.tool(draftFlow(s)), s.tool(runDraft(s))), table.Resources())
}

// Drafted is a flow that save_flow would have saved.
type Drafted struct {
	Name string `json:"name" scrub:"-"`
	YAML string `json:"yaml" scrub:"-"`
	// Advice says what to look at.
	Advice []string `json:"advice,omitempty"`
}

func draftFlow(s Services) registry.Row {
	return registry.Define(registry.Spec{Name: DraftFlow, InSession: true}, inWorkspace(func(ctx context.Context, call registry.Call, in saveFlowArgs) (out Drafted, err error) {
		if in.FromJournal != nil {
			if out.Advice, err = in.record(ctx, call, s.Sessions); err != nil {
				return out, err
			}
		}
		draft, _, err := in.draft()
		if err != nil {
			return out, err
		}
		f, warnings, err := s.Library.Try(ctx, call.Caller.Workspace, draft, StepRules())
		out.Name, out.YAML, out.Advice = f.Name, string(f.YAML), append(out.Advice[:min(len(out.Advice), maxChecks)], warnings.Strings()...)
		return out, err
	}))
}

type runDraftArgs struct {
	Name    string                     `json:"name" required:"true"`
	YAML    string                     `json:"yaml" required:"true"`
	Params  map[string]json.RawMessage `json:"params"`
	Profile string                     `json:"profile"`
	Verbose bool                       `json:"verbose"`
	Key     string                     `json:"idempotency_key"`
}

func runDraft(s Services) registry.Row {
	return registry.Define(registry.Spec{Name: RunDraft}, func(ctx context.Context, call registry.Call, in runDraftArgs) (startedRun, error) {
		f, _, err := s.Library.Try(ctx, call.Caller.Workspace, library.Draft{Name: in.Name, YAML: []byte(in.YAML), Grant: call.Caller.Grant}, StepRules())
		if err != nil {
			return startedRun{}, err
		}
		report, err := s.Runs.Start(ctx, call, run.Request{
			Flow: f.Name, Draft: &f, Params: in.Params, OwnBrowser: true, Profile: strings.TrimSpace(in.Profile), Verbose: in.Verbose, Key: in.Key,
		})
		return startedRun{report}, err
	})
}

// keepFromProvider refuses a chat a picture that may show a secret.
func keepFromProvider(ctx context.Context, r *session.Running) error {
	if !r.Call().Caller.Grant.IsChat() {
		return nil
	}
	shows, err := r.ShowsSecret(ctx)
	if shows {
		return fault.New(fault.Forbidden, "There is no picture, since the page may show a secret. Use read_page or outline, which hide it.")
	}
	return err
}

// admitScript refuses a chat's own script in a browser that a person may have signed in. A step's is a saved flow's, since a draft gets a clean browser.
func admitScript(r *session.Running) error {
	if call := r.Call(); call.Caller.Grant.IsChat() && call.Driver == nil && r.HadPerson() {
		return fault.New(fault.Forbidden, "A person has had control of this browser, and may have signed in, so it runs no script that a model wrote. Use the other tools.")
	}
	return nil
}
