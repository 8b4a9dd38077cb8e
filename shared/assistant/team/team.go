// Package team has the assistant's agents and budgets: what they are at first, and how an operator may change them.
package team

import (
	"cmp"
	"embed"
	"slices"
	"strings"

	"selenium-flow/shared/fault"
)

// The agents' roles.
const (
	Orchestrator = "orchestrator"
	Explorer     = "explorer"
	Builder      = "builder"
	Checker      = "checker"
)

// Delegate is the tool with which the orchestrator hands work to another agent.
const Delegate = "delegate"

// Agent is one of the four.
type Agent struct {
	Role         string `json:"role" required:"true" enum:"orchestrator,explorer,builder,checker"`
	Name         string `json:"name" max:"40"`
	Instructions string `json:"instructions" max:"20000"`
	// Model is empty for the chat's.
	Model string   `json:"model" max:"200"`
	Tools []string `json:"tools" max:"100"`
}

// Budgets bound one turn, with all of its agents. Steps counts the replies of models.
type Budgets struct {
	Steps   int `json:"steps" required:"true" min:"1" max:"1000"`
	Tokens  int `json:"tokens" required:"true" min:"1000" max:"100000000"`
	Seconds int `json:"seconds" required:"true" min:"1" max:"21600"`
}

// Team is all that an operator may change.
type Team struct {
	Agents  []Agent `json:"agents" required:"true" max:"4"`
	Budgets Budgets `json:"budgets" required:"true"`
}

var (
	looking = []string{"open_session", "navigate", "read_page", "outline", "extract", "screenshot", "frame", "read_resource"}
	acting  = []string{"interact", "fill_form", "write", "press_key", "drag", "dialog", "tab", "upload_file", "execute_script", "assert", "await_control", "end_browser"}
	saving  = []string{"extract_rows", "wait_for_download", "keep_file", "print", "save_note"}
	running = []string{"run_flow", "get_run"}
	asking  = []string{"save_schedule", "delete_schedule", "delete_flow"}
)

//go:embed instructions
var instructions embed.FS

// Instructions are those that come with the product: a role's, the "rules" that no operator's text replaces, or those for a "repair".
func Instructions(name string) string {
	text, _ := instructions.ReadFile("instructions/" + name + ".md") // It is embedded.
	return strings.TrimSpace(string(text))
}

// Default is the team at first. Each agent has every tool that its role may have.
func Default() Team {
	agent := func(role, name string, tools ...[]string) Agent {
		return Agent{Role: role, Name: name, Instructions: Instructions(role), Tools: slices.Concat(tools...)}
	}
	return Team{
		Agents: []Agent{
			agent(Orchestrator, "Assistant", looking, acting, saving, []string{"save_flow"}, running, asking, []string{Delegate}),
			agent(Explorer, "Explorer", looking),
			agent(Builder, "Builder", looking, []string{"save_flow"}),
			agent(Checker, "Checker", looking, running),
		},
		Budgets: Budgets{Steps: 80, Tokens: 3_000_000, Seconds: 1800},
	}
}

// Agent finds one by its role.
func (t Team) Agent(role string) (Agent, bool) {
	i := slices.IndexFunc(t.Agents, func(a Agent) bool { return a.Role == role })
	if i < 0 {
		return Agent{}, false
	}
	return t.Agents[i], true
}

// Changes keeps only what differs from the default, so that the rest follows later releases.
func (t Team) Changes() (Team, error) {
	changes := Team{Budgets: t.Budgets}
	for _, usual := range Default().Agents {
		a, _ := t.Agent(usual.Role)
		a.Role, a.Name, a.Instructions = usual.Role, strings.TrimSpace(a.Name), strings.TrimSpace(strings.ReplaceAll(a.Instructions, "\r\n", "\n"))
		if i := slices.IndexFunc(a.Tools, func(tool string) bool { return !slices.Contains(usual.Tools, tool) }); i >= 0 {
			return Team{}, fault.New(fault.Invalid, "The %s cannot have the tool %s. Choose among: %s.", a.Role, fault.Clip(a.Tools[i], 64), strings.Join(usual.Tools, ", "))
		}
		if a.Instructions == usual.Instructions {
			a.Instructions = ""
		}
		if !slices.ContainsFunc(usual.Tools, func(tool string) bool { return !slices.Contains(a.Tools, tool) }) {
			a.Tools = nil
		}
		changes.Agents = append(changes.Agents, a)
	}
	return changes, nil
}

// With lays an operator's changes over the default.
func With(changes Team) Team {
	t := Default()
	t.Budgets = cmp.Or(changes.Budgets, t.Budgets)
	for i, usual := range t.Agents {
		a, _ := changes.Agent(usual.Role)
		if a.Tools != nil {
			usual.Tools = slices.DeleteFunc(usual.Tools, func(tool string) bool { return !slices.Contains(a.Tools, tool) })
		}
		t.Agents[i] = Agent{usual.Role, cmp.Or(a.Name, usual.Name), cmp.Or(a.Instructions, usual.Instructions), a.Model, usual.Tools}
	}
	return t
}
