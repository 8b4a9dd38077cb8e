package guide

// Prompt is a task that a person starts from their client's menu.
type Prompt struct {
	Name, Title, Description string
	Arguments                []Argument
	// Steps follow the arguments, which are given as data.
	Steps string
}

// Argument is something that the person fills in.
type Argument struct {
	Name, Description string
	Required          bool
}

const flowsSkill = root + "building-flows/SKILL.md"

// Prompts lists them.
func Prompts() []Prompt {
	return []Prompt{{
		Name: "build_flow", Title: "Build a flow", Description: "Do a task in the browser, and save it so that it runs by itself.",
		Arguments: []Argument{{"task", "What to do", true}, {"url", "The page to start on", true}, {"name", "What to call the flow", false}},
		Steps: "Read " + flowsSkill + " and then:\n" +
			"1. `open_session(url)`, and do the task by hand. Ask me before a step that buys, sends or deletes something, since the runs below repeat it.\n" +
			"2. `save_flow(name, steps, parameters)` with only the calls that mattered, a parameter for what varies, and a last step that proves success.\n" +
			"3. `run_flow(name, params)` twice, the second time with `own_browser`. Mend it until both are ok.\n" +
			"4. Tell me its name, its parameters and what it returns.",
	}, {
		Name: "repair_flow", Title: "Repair a flow", Description: "Find why a saved flow fails, and mend it.",
		Arguments: []Argument{{"flow", "Its name", true}, {"step", "The step that fails, if known", false}, {"symptom", "What goes wrong", false}},
		Steps: "Read " + flowsSkill + " and then:\n" +
			"1. Read the flow, by its name under flow://flows and its last failure in run://runs\n" +
			"2. `open_session()` and `run_flow(name, params)`, unless a step before the failure must not be repeated.\n" +
			"3. The browser stays where the step failed. Look with `read_page()` and `outline()`, and try the mended step by hand.\n" +
			"4. `save_flow(name, steps, revision)` with the smallest change that works. Never weaken an assert to pass it.\n" +
			"5. Run it again, and tell me what had changed.",
	}}
}
