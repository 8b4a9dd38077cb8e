package admin

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/api/tools"
	"selenium-flow/shared/browsing/journal"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/flow"
	"selenium-flow/shared/flows/library"
	"selenium-flow/shared/flows/recorded"
)

// recordedRoutes make a flow of a session's journal.
func (p Parts) recordedRoutes() routes {
	return routes{changes: []registry.Row{
		changeSession(http.MethodPost, workspacePath+"/journal/needs", unaudited, p.recordedNeeds),
		changeSession(http.MethodPost, workspacePath+"/journal/flow", "flow.save", p.saveRecorded),
	}}
}

type someEntries struct {
	inWorkspace
	Entries []int `json:"entries" required:"true" max:"500"`
	// Hidden are those of them whose text is to come from a secret.
	Hidden []int `json:"hidden" max:"500"`
}

// chosenEntries keeps those before the first, which tell where it began.
func (p Parts) chosenEntries(ctx context.Context, call registry.Call, in someEntries) ([]journal.Entry, recorded.Part, error) {
	if len(in.Entries) == 0 {
		return nil, recorded.Part{}, fault.New(fault.Invalid, "Tick at least one step.")
	}
	part := recorded.Part{From: slices.Min(in.Entries), To: slices.Max(in.Entries)}
	_, all, err := p.Sessions.Journal(ctx, call)
	journal.Withhold(all, in.Hidden)
	var kept []journal.Entry
	var apart bool
	for _, e := range all {
		if e.N > part.From && !slices.Contains(in.Entries, e.N) && !recorded.LeftOut(e) {
			// It may have led to the next one's page.
			apart = true
			continue
		}
		e.Apart, apart = e.Apart || apart, false
		kept = append(kept, e)
	}
	return kept, part, err
}

// Needs are the secrets that a recorded flow must be given.
type Needs struct {
	Secrets []recorded.Need `json:"secrets"`
}

func (p Parts) recordedNeeds(ctx context.Context, call registry.Call, in someEntries) (needs Needs, _ error) {
	entries, part, err := p.chosenEntries(ctx, p.callIn(call, in.Key), in)
	if err == nil {
		needs.Secrets, err = recorded.Needs(entries, part)
	}
	return needs, err
}

type saveRecordedArgs struct {
	someEntries
	Name        string `json:"name" required:"true"`
	Description string `json:"description"`
	// Parameters gives each name the entry whose text it stands for.
	Parameters map[string]json.RawMessage `json:"parameters"`
	Secrets    map[string]json.RawMessage `json:"secrets"`
}

type savedRecording struct {
	Name  string   `json:"name"`
	Check []string `json:"check"`
}

// saveRecorded never replaces a flow.
func (p Parts) saveRecorded(ctx context.Context, call registry.Call, in saveRecordedArgs) (savedRecording, error) {
	call = p.callIn(call, in.Key)
	entries, part, err := p.chosenEntries(ctx, call, in.someEntries)
	if err != nil {
		return savedRecording{}, err
	}
	part.Secrets, part.Parameters = in.Secrets, map[string]json.RawMessage{}
	for name, n := range in.Parameters {
		i := slices.IndexFunc(entries, func(e journal.Entry) bool { return string(n) == strconv.Itoa(e.N) && e.Args.Has("text") })
		if i < 0 {
			return savedRecording{}, fault.New(fault.Invalid, "The parameter %s is not of a step that typed something.", fault.Clip(name, 64))
		}
		part.Parameters[name] = entries[i].Args["text"]
	}
	made, err := recorded.Build(entries, part)
	if err != nil {
		return savedRecording{}, err
	}
	source, err := recordedYAML(in.Description, made, part.Parameters)
	if err != nil {
		return savedRecording{}, err
	}
	f, _, err := p.Library.Save(ctx, in.Key, library.Draft{Name: in.Name, YAML: source, Request: libraryChange{Revision: "none"}.request(call)}, tools.StepRules())
	saved := savedRecording{f.Name, []string{}}
	made.Check = append(p.howItWasOpened(ctx, call), made.Check...)
	for _, text := range made.Check[:min(len(made.Check), 20)] {
		saved.Check = append(saved.Check, call.Scrub(text))
	}
	return saved, err
}

// howItWasOpened names what a run's clean browser lacks unless it is asked for.
func (p Parts) howItWasOpened(ctx context.Context, call registry.Call) (notes []string) {
	_, record, err := p.Sessions.Watched(ctx, call)
	if err != nil || record.State.Browser == nil {
		return nil
	}
	if device := record.State.Options.Settings.Device; device != nil {
		notes = append(notes, "It was recorded on the device "+*device+". Choose that when you run or schedule it.")
	}
	if profile := record.State.Browser.Profile; profile != "" {
		notes = append(notes, "It was recorded with the profile "+profile+". Choose that when you run or schedule it.")
	}
	return notes
}

// recordedYAML makes each recorded value its parameter's default, so that the flow runs as it was done with nothing typed.
func recordedYAML(description string, made recorded.Flow, defaults map[string]json.RawMessage) ([]byte, error) {
	var schema struct {
		Properties map[string]registry.Arguments `json:"properties"`
	}
	var parameters any
	if made.Parameters != nil {
		if err := json.Unmarshal(made.Parameters, &schema); err != nil {
			return nil, err
		}
		parameters = schema
	}
	for name, value := range defaults {
		schema.Properties[name] = registry.Arguments{"type": schema.Properties[name]["type"], "default": value}
	}
	fields, err := registry.Encode(struct {
		Description string          `json:"description,omitempty"`
		Parameters  any             `json:"parameters,omitempty"`
		Steps       json.RawMessage `json:"steps"`
		Outputs     json.RawMessage `json:"outputs,omitempty"`
	}{description, parameters, made.Steps, made.Outputs})
	if err != nil {
		return nil, err
	}
	document, err := flow.FromJSON(fields)
	if err != nil {
		return nil, err
	}
	return document.YAML()
}
