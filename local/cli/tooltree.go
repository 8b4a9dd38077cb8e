package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/spf13/cobra"

	"selenium-flow/local/cli/toolflags"
	"selenium-flow/shared/api/mcpserver"
	"selenium-flow/shared/api/registry"
)

// toolAnnotation names the tool that a command calls.
const toolAnnotation = "tool"

// addToolCommands gives each tool of the table a command, and the resources that have a layout.
func addToolCommands(root *cobra.Command, table *registry.Registry) {
	root.AddCommand(browserGroup(),
		toolGroup(commandGroup("run", "Start, follow, list and cancel runs of flows")),
		toolGroup(commandGroup("schedule", "Save, list, try and delete schedules")),
		toolGroup(commandGroup("note", "Save, search, read and delete a workspace's notes")))
	rows := mcpserver.Tools(table)
	for _, row := range table.Rows() {
		if _, wanted := toolLayouts[row.Name]; wanted && row.HTTPOnly {
			rows = append(rows, row)
		}
	}
	for _, row := range rows {
		addTool(root, row)
	}
	for _, resource := range table.Resources() {
		if l, wanted := resourceLayouts[resource.Route.Path]; wanted {
			input := &jsonschema.Schema{Properties: map[string]*jsonschema.Schema{}, Required: resource.Route.Wildcards()}
			input.PropertyOrder = slices.Concat(input.Required, resource.Query)
			for _, name := range input.PropertyOrder {
				input.Properties[name] = &jsonschema.Schema{Type: "string"}
			}
			row := registry.Row{Spec: registry.Spec{Description: resource.Description, Route: resource.Route}}
			(&toolCommand{layout: l, row: row, input: input, result: resource.ResultSchema()}).addTo(root)
		}
	}
}

func addTool(root *cobra.Command, row registry.Row) {
	tool := toolCommand{layout: toolLayouts[row.Name], row: row, input: row.InputSchema(), result: row.ResultSchema()}
	tool.path = cmp.Or(tool.path, "browser "+toolflags.Kebab(row.Name))
	tool.input.PropertyOrder = slices.DeleteFunc(tool.input.PropertyOrder, func(name string) bool { return name == "session" })
	for name, argument := range tool.input.Properties {
		if members := row.Arguments().Member(name).Schema(); members != nil {
			argument.Properties, argument.PropertyOrder, argument.Required = members.Properties, members.PropertyOrder, members.Required
		}
	}
	if verbs := tool.input.Properties[tool.verbs]; verbs != nil {
		required := slices.Contains(tool.input.Required, tool.verbs)
		for _, verb := range toolflags.Choices(verbs) {
			one := tool
			one.verb, one.path, one.words, one.aliases = verb, "browser "+verb, []string{}, nil
			if one.short = fmt.Sprintf("Short for %s --%s %s", toolflags.Kebab(row.Name), tool.verbs, verb); !required {
				one.examples = nil
			}
			one.addTo(root)
		}
		if required {
			tool.examples = []string{toolflags.Choices(verbs)[0] + " " + tool.examples[0]}
		}
	}
	tool.addTo(root)
}

// browserGroup has no --url for the server: there it is a page, which must never be sent the token.
func browserGroup() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "browser",
		Short: "Drive a browser: open, read, click, type and the rest",
		Long:  "Drive a browser that stays where it is left between commands. Each action waits for its element,\nand for what it sets off.",
		Example: `  selenium-flow browser open https://example.com
  selenium-flow browser write --label Email ada@example.com
  selenium-flow browser click --text Save
  selenium-flow browser read
  selenium-flow browser close`,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	addTargetFlags(cmd)
	return toolGroup(cmd)
}

// toolGroup makes a group answer an unknown command with the one that was meant.
func toolGroup(group *cobra.Command) *cobra.Command {
	group.Long = cmp.Or(group.Long, group.Short+".") + "\n\n" + exitCodesHelp
	group.SuggestionsMinimumDistance = 2
	// The flags are those of the command that was meant.
	group.FParseErrWhitelist.UnknownFlags = true
	group.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return nil
		}
		next := "see " + cmd.CommandPath() + " --help"
		if path := toolPaths(cmd)[strings.ReplaceAll(args[0], "-", "_")]; path != "" {
			next = "use " + path
		} else if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
			next = "did you mean " + strings.Join(near, " or ") + "?"
		}
		return exitError{exitUsage, fmt.Errorf("%s has no command %q; %s", cmd.Name(), args[0], next)}
	}
	return group
}

// toolPaths gives each tool's command.
func toolPaths(cmd *cobra.Command) map[string]string {
	paths := map[string]string{}
	for _, group := range cmd.Root().Commands() {
		for _, command := range group.Commands() {
			if tool := command.Annotations[toolAnnotation]; tool != "" {
				paths[tool] = command.CommandPath()
			}
		}
	}
	return paths
}

// commandsNamedIn explains the tools that a text of the server's names. It rewrites nothing, since the text may quote a page.
func commandsNamedIn(cmd *cobra.Command, text string) (lines string) {
	paths := toolPaths(cmd)
	for _, tool := range slices.Sorted(maps.Keys(paths)) {
		if strings.Contains(tool, "_") && strings.Contains(text, tool) {
			lines += fmt.Sprintf("\n%s is: %s", tool, paths[tool])
		}
	}
	return lines
}
