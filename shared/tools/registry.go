package tools

import (
	"selenium-flow/shared/audit"
	"selenium-flow/shared/capability"
	"selenium-flow/shared/files"
	"selenium-flow/shared/library"
	"selenium-flow/shared/run"
	"selenium-flow/shared/schedule"
	"selenium-flow/shared/session"
	"selenium-flow/shared/vault"
)

// Services are what the rows call. The zero value serves for reading the schemas.
type Services struct {
	Sessions  *session.Service
	Files     *files.Service
	Vault     *vault.Service
	Library   *library.Service
	Runs      *run.Service
	Schedules *schedule.Service
	Audit     audit.Log
}

// group is the rows and resources of one feature.
type group struct {
	rows      []capability.Row
	resources []capability.Resource
}

// Registry is the whole table, in the order in which to learn it.
func Registry(s Services) *capability.Registry {
	all := join(pageGroup(s), fileGroup(s), secretGroup(s), siteDataGroup(s), captureGroup(s), flowGroup(s), runGroup(s), scheduleGroup(s))
	for i, row := range all.rows {
		all.rows[i] = s.tool(row)
	}
	for i, resource := range all.resources {
		all.resources[i] = s.resource(resource)
		if resource.InSession {
			all.resources = append(all.resources, inNamedSession(all.resources[i]))
		}
	}
	return capability.NewRegistry(all.rows, all.resources)
}

// Steps holds the rows that a flow may use. They need only Sessions, Files and Vault.
func Steps(s Services) *capability.Registry {
	var steps []capability.Row
	for _, row := range join(pageGroup(s), fileGroup(s), siteDataGroup(s)).rows {
		if row.Step {
			steps = append(steps, s.step(row))
		}
	}
	return capability.NewRegistry(steps, nil)
}

func join(groups ...group) (all group) {
	for _, g := range groups {
		all.rows, all.resources = append(all.rows, g.rows...), append(all.resources, g.resources...)
	}
	return all
}

func pageGroup(services Services) group {
	s := services.Sessions
	return group{
		rows: []capability.Row{
			openSession(s), endBrowser(s), navigate(s),
			readPage(s), outline(s), extract(s), screenshot(s, services.Files),
			interact(s), drag(s), fillForm(s), write(s), pressKey(s), uploadFile(s, services.Files),
			executeScript(s), assert(s),
			frame(s), dialog(s), resize(s), tab(s), awaitControl(s),
		},
		resources: []capability.Resource{current(s), currentPart(s)},
	}
}
