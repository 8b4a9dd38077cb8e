package agent

import (
	"encoding/json"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/assistant/model"
	"selenium-flow/shared/assistant/team"
)

// The tools that the table lacks.
const (
	readResource = "read_resource"
	giveUp       = "give_up"
)

type delegateArgs struct {
	Agent string `json:"agent" required:"true" enum:"explorer,builder,checker"`
	Task  string `json:"task" required:"true" doc:"All that it needs to know, and what you want back."`
}

type readArgs struct {
	URI string `json:"uri" required:"true"`
}

type giveUpArgs struct {
	Reason string `json:"reason" required:"true"`
}

var ownRows = registry.New([]registry.Row{
	registry.Define[delegateArgs, any](registry.Spec{
		Name: team.Delegate, Description: "Hand a part of the work to the explorer, which only looks, the builder, which writes flows, or the checker, which runs them. It uses your browser, and you get its answer.",
	}, nil),
	registry.Define[readArgs, any](registry.Spec{
		Name: readResource,
		Description: "Read a uri from a result, or: workspace://journal (what was done in this browser), workspace://files, flow://flows, flow://flows/NAME?format=yaml, " +
			"draft://NAME (a draft of this chat), run://runs, schedule://schedules, note://notes?q=WORDS, skill://selenium-flow/building-flows/references/FLOWS.md",
	}, nil),
	registry.Define[giveUpArgs, any](registry.Spec{Name: giveUp, Description: "End the task as failed, since it cannot be done."}, nil),
}, nil)

// amended says what a tool does differently for a chat.
var amended = map[string]string{
	"save_flow":       "This saves a draft, which run_flow and save_schedule can use, and which the operator approves. To change a flow, give edits; yaml may have a whole one. ",
	"run_flow":        "It waits for the run's end. A draft of that name is run in place of the saved flow, always in a clean browser. ",
	"save_schedule":   "The operator is asked first, and approves the flow's draft with it. repair, keep_files and keep_rows are true unless you say. ",
	"delete_schedule": "The operator is asked first. ",
	"delete_flow":     "The operator is asked first. ",
}

// withheld are the arguments that would reach beyond the chat's session or rights, or pass a check that a person should make.
var withheld = map[string][]string{
	"":              {"session"},
	"open_session":  {"restore_site_data", "capabilities", "insecure"},
	"save_flow":     {"revision", "break_schedules"},
	"delete_flow":   {"break_schedules"},
	"run_flow":      {"resume", "failed_step", "revision", "idempotency_key", "wait", "record"},
	"save_schedule": {"site_data", "revision", "capabilities", "insecure"},
}

func runsScript(tool string) bool { return tool == "execute_script" || tool == "assert" }

func (t *turn) row(name string) (registry.Row, bool) {
	if row, own := ownRows.Row(name); own {
		return row, true
	}
	return t.Table.Row(name)
}

// offered are the tools that a thread's agent may call.
func (t *turn) offered(th *thread) (tools []model.Tool) {
	for _, name := range th.Tools {
		row, known := t.row(name)
		if !known || t.chat.SignsIn && runsScript(name) {
			continue
		}
		schema := row.BriefSchema()
		for _, argument := range slices.Concat(withheld[""], withheld[name]) {
			delete(schema.Properties, argument)
		}
		if name == "save_flow" {
			schema.Properties["yaml"] = &jsonschema.Schema{Type: "string"}
			schema.Properties["edits"] = registry.Define[editArgs, any](registry.Spec{}, nil).BriefSchema().Properties["edits"]
		}
		encoded, _ := json.Marshal(schema) // The table's tests have done so.
		tools = append(tools, model.Tool{Name: name, Description: amended[name] + row.Description, Schema: encoded})
	}
	return tools
}
