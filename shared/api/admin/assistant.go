package admin

import (
	"context"
	"net/http"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/api/tools"
	"selenium-flow/shared/assistant/chat"
	"selenium-flow/shared/assistant/team"
	"selenium-flow/shared/flows/library"
	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/flows/schedule"
)

// Assistant is its models, agents and budgets.
type Assistant struct {
	Models []Model `json:"models"`
	team.Team
	Revision string `json:"revision"`
	// Default has each agent's first instructions, and every tool that it may have.
	Default team.Team `json:"default"`
	// Titles has each tool's name for people.
	Titles map[string]string `json:"titles"`
	// KeySecrets names the secrets that hold the models' keys, which no chat may have.
	KeySecrets []string `json:"key_secrets"`
}

// Model is one that a chat may use. The first is the default.
type Model struct {
	Name     string `json:"name"`
	Provider string `json:"provider"`
	Model    string `json:"model"`
	Context  int    `json:"context"`
}

type teamArgs struct {
	team.Team
	Revision string `json:"revision" max:"64"`
}

type taskArgs struct {
	inWorkspace
	run.Task
}

type scheduledTaskArgs struct {
	scheduleChange
	run.Task
	When     string `json:"when" required:"true"`
	Timezone string `json:"timezone" default:"UTC"`
	Webhook  string `json:"webhook"`
	// Create refuses to replace a schedule.
	Create bool `json:"create"`
}

// Repairs are every workspace's.
type Repairs struct {
	Repairs     []chat.Repair `json:"repairs"`
	MaxAttempts int           `json:"max_attempts"`
}

type oneRepair struct {
	Name     string `json:"name" required:"true" max:"64"`
	Revision string `json:"revision" max:"64"`
}

func (p Parts) assistantRoutes() routes {
	decide := func(verb, status string) registry.Row {
		return change(http.MethodPost, "/repairs/{name}/"+verb, "repair."+verb, func(ctx context.Context, call registry.Call, in oneRepair) (chat.Repair, error) {
			return p.Chats.DecideRepair(ctx, call, in.Name, in.Revision, status)
		})
	}
	return routes{
		reads: []registry.Resource{
			read("/assistant", func(ctx context.Context, _ registry.Call, _ variables) (Assistant, error) { return p.assistant(ctx) }),
			read("/repairs", func(ctx context.Context, _ registry.Call, _ variables) (Repairs, error) {
				all, err := p.Chats.Repairs(ctx)
				return Repairs{all, chat.MaxRepairAttempts}, err
			}),
			read("/repairs/{name}", func(ctx context.Context, _ registry.Call, vars variables) (chat.Repair, error) {
				return p.Chats.Repair(ctx, vars["name"])
			}),
		},
		changes: []registry.Row{
			change(http.MethodPut, "/assistant", "agents.save", func(ctx context.Context, _ registry.Call, in teamArgs) (Assistant, error) {
				if err := p.Chats.SaveTeam(ctx, in.Team, in.Revision); err != nil {
					return Assistant{}, err
				}
				return p.assistant(ctx)
			}),
			change(http.MethodPost, workspacePath+"/tasks", "task.start", func(ctx context.Context, call registry.Call, in taskArgs) (run.Summary, error) {
				return p.Chats.StartTask(ctx, in.Key, call.Caller.IdempotencyKey, in.Task)
			}),
			change(http.MethodPut, workspacePath+"/tasks/{name}", "schedule.save", p.scheduleTask),
			decide("approve", chat.Approved), decide("reject", chat.Rejected), decide("revert", chat.Reverted),
			change(http.MethodDelete, "/repairs/{name}", "repair.dismiss", func(ctx context.Context, _ registry.Call, in oneRepair) (deletedChat, error) {
				return deletedChat{true}, p.Chats.DismissRepair(ctx, in.Name)
			}),
		},
	}
}

func (p Parts) assistant(ctx context.Context) (a Assistant, err error) {
	a = Assistant{Models: []Model{}, Default: team.Default(), Titles: map[string]string{team.Delegate: "Hand work to another agent", "read_resource": "Read flows, notes and files"}, KeySecrets: []string{}}
	for _, m := range p.Chats.Settings.Assistant.Models {
		a.Models = append(a.Models, Model{m.Name, m.Provider, m.Model, m.Context})
		if name := m.SecretName(); name != "" {
			a.KeySecrets = append(a.KeySecrets, name)
		}
	}
	for _, row := range tools.Registry(tools.Services{}).Rows() {
		a.Titles[row.Name] = row.Title
	}
	a.Team, a.Revision, err = p.Chats.Team(ctx)
	return a, err
}

// scheduleTask saves a schedule that has a prompt in place of a flow. The routes of schedules then serve it.
func (p Parts) scheduleTask(ctx context.Context, call registry.Call, in scheduledTaskArgs) (schedule.Saved, error) {
	task, err := p.Chats.CheckTask(ctx, in.Task)
	if err != nil {
		return schedule.Saved{}, err
	}
	if in.Create {
		in.Revision = library.NoRevision
	}
	d := schedule.Definition{Task: &task, When: in.When, Timezone: in.Timezone, Webhook: in.Webhook, Enabled: true}
	return p.Schedules.Save(ctx, p.callIn(call, in.Key).Caller, in.Name, d, in.Revision)
}
