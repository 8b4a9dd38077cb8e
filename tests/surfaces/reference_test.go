package surfaces

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"selenium-flow/shared/api/mcpserver"
	"selenium-flow/shared/api/registry"
)

const referenceHead = `# Tools

<!-- Generated from the tools themselves: go test ./tests/surfaces -run Golden -update -->

Each tool takes the same arguments and gives the same result over MCP and over its REST route. [The API](api.md) covers connecting, workspaces, time limits and errors. In a result, a field marked ` + "`?`" + ` is present only sometimes.
`

func TestGoldenToolReference(t *testing.T) {
	var page strings.Builder
	rows := mcpserver.Tools(table)
	page.WriteString(referenceHead + "\n| Tool | Route | Purpose |\n|---|---|---|\n")
	for _, row := range rows {
		fmt.Fprintf(&page, "| [`%[1]s`](#%[1]s) | %s | %s |\n", row.Name, routeText(row.Route), row.Title)
	}

	common := commonFields(rows)
	page.WriteString("\n## Common result fields\n\nEvery tool whose section says so returns these beside its own.\n")
	writeResult(&page, common, nil)

	for _, row := range rows {
		fmt.Fprintf(&page, "\n## %s\n\n%s%s\n\n%s\n", row.Name, routeText(row.Route), hintText(row.Hints), row.Description)
		if arguments := row.InputSchema(); len(arguments.Properties) > 0 {
			page.WriteString("\n| Argument | Type | Default | Meaning |\n|---|---|---|---|\n")
			writeArguments(&page, arguments)
		}
		if result := row.ResultSchema(); hasAll(result, common) {
			writeResult(&page, result, common.PropertyOrder)
			page.WriteString("\nIt returns the [common fields](#common-result-fields).\n")
		} else {
			writeResult(&page, result, nil)
		}
	}

	page.WriteString("\n# Resources\n")
	for _, resource := range table.Resources() {
		fmt.Fprintf(&page, "\n## `%s`\n\n%s", resource.URI, routeText(resource.Route))
		fmt.Fprintf(&page, "\n\n%s\n", resource.Description)
		writeResult(&page, resource.ResultSchema(), nil)
	}
	golden(t, "../../docs/tools.md", []byte(page.String()))
}

// commonFields is the result of navigate, which has no field of its own.
func commonFields(rows []registry.Row) *jsonschema.Schema {
	return rows[slices.IndexFunc(rows, func(row registry.Row) bool { return row.Name == "navigate" })].ResultSchema()
}

func hasAll(result, common *jsonschema.Schema) bool {
	return !slices.ContainsFunc(common.PropertyOrder, func(name string) bool { return result.Properties[name] == nil })
}

func routeText(route registry.Route) string {
	if route == (registry.Route{}) {
		return "MCP only"
	}
	return "`" + route.Method + " " + route.Path + "`"
}

func hintText(hints registry.Hints) (text string) {
	if hints.ReadOnly {
		text += " · read-only"
	}
	if hints.Destructive {
		text += " · destructive"
	}
	if hints.Idempotent {
		text += " · idempotent"
	}
	return text
}

func writeArguments(page *strings.Builder, object *jsonschema.Schema) {
	for _, name := range object.PropertyOrder {
		s := object.Properties[name]
		fallback := ""
		if slices.Contains(object.Required, name) {
			fallback = "required"
		} else if s.Default != nil {
			fallback = "`" + strings.Trim(string(s.Default), `"`) + "`"
		}
		fmt.Fprintf(page, "| `%s` | %s | %s | %s |\n", name, typeText(s), fallback, cell(s.Description))
	}
}

func writeResult(page *strings.Builder, result *jsonschema.Schema, without []string) {
	if lines := resultLines("", result, without); len(lines) > 0 {
		page.WriteString("\n| Result | Type | Meaning |\n|---|---|---|\n" + strings.Join(lines, ""))
	}
}

// resultLines gives a nested field a line only if it has a description.
func resultLines(prefix string, object *jsonschema.Schema, without []string) (lines []string) {
	for _, name := range object.PropertyOrder {
		s := object.Properties[name]
		if slices.Contains(without, name) || prefix != "" && s.Description == "" {
			continue
		}
		fields, path := s, prefix+name+"."
		if s.Items != nil {
			fields, path = s.Items, prefix+name+"[]."
		}
		if !slices.Contains(object.Required, name) {
			name += "?"
		}
		lines = append(lines, fmt.Sprintf("| `%s%s` | %s | %s |\n", prefix, name, typeText(s), cell(s.Description)))
		lines = append(lines, resultLines(path, fields, nil)...)
	}
	return lines
}

func typeText(s *jsonschema.Schema) string {
	switch {
	case s.Enum != nil:
		return "`" + strings.ReplaceAll(strings.Trim(fmt.Sprint(s.Enum), "[]"), " ", "`, `") + "`"
	case s.Types != nil:
		bare := *s
		bare.Type, bare.Types = s.Types[0], nil
		return typeText(&bare) + " or null"
	case s.Items != nil:
		return "list of " + typeText(s.Items)
	case len(s.Properties) > 0:
		return "`{" + strings.Join(s.PropertyOrder, ", ") + "}`"
	case s.Minimum != nil && s.Maximum != nil:
		return fmt.Sprintf("%s, %.0f to %.0f", s.Type, *s.Minimum, *s.Maximum)
	case s.Minimum != nil:
		return fmt.Sprintf("%s, from %.0f", s.Type, *s.Minimum)
	case s.MaxLength != nil:
		return fmt.Sprintf("string, up to %d", *s.MaxLength)
	}
	return cmp.Or(s.Type, "any")
}

var cell = strings.NewReplacer("|", `\|`, "<", `\<`, "\n", " ").Replace
