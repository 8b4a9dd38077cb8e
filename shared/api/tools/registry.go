package tools

import (
	"selenium-flow/shared/access/audit"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/api/skills"
	"selenium-flow/shared/browsing/profiles"
	"selenium-flow/shared/browsing/session"
	"selenium-flow/shared/files"
	"selenium-flow/shared/files/document"
	"selenium-flow/shared/files/notes"
	"selenium-flow/shared/flows/library"
	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/flows/schedule"
	"selenium-flow/shared/secrets/vault"
)

// Services are what the rows call. The zero value serves for reading the schemas.
type Services struct {
	Sessions  *session.Service
	Files     *files.Service
	Documents *document.Reader
	Vault     *vault.Service
	Library   *library.Service
	Runs      *run.Service
	Schedules *schedule.Service
	Profiles  *profiles.Service
	Notes     *notes.Service
	Skills    skills.Service
	Audit     audit.Log
}

// group is the rows and resources of one feature.
type group struct {
	rows      []registry.Row
	resources []registry.Resource
}

// Registry is the whole table, in the order in which to learn it.
func Registry(s Services) *registry.Registry {
	all := everything(s)
	for i, row := range all.rows {
		all.rows[i] = s.tool(row)
	}
	for i, resource := range all.resources {
		all.resources[i] = s.resource(resource)
		if resource.InSession {
			all.resources = append(all.resources, inNamedSession(all.resources[i]))
		}
	}
	return registry.New(all.rows, all.resources)
}

// Steps holds the rows that a flow may use. They need only Sessions, Files, Documents and Vault.
func Steps(s Services) *registry.Registry {
	var steps []registry.Row
	for _, row := range everything(s).rows {
		if row.Step {
			steps = append(steps, s.step(row))
		}
	}
	return registry.New(steps, nil)
}

func everything(s Services) (all group) {
	for _, g := range []group{pageGroup(s), fileGroup(s), secretGroup(s), siteDataGroup(s), profileGroup(s), captureGroup(s), flowGroup(s), runGroup(s), scheduleGroup(s), noteGroup(s), skillGroup(s)} {
		all.rows, all.resources = append(all.rows, g.rows...), append(all.resources, g.resources...)
	}
	return all
}

func pageGroup(services Services) group {
	s := services.Sessions
	return group{
		rows: []registry.Row{
			openSession(s), endBrowser(s), navigate(s),
			readPage(services), outline(s), extract(s), extractRows(s, services.Files), screenshot(s, services.Files),
			interact(s), drag(s), fillForm(s), write(s), pressKey(s), uploadFile(s, services.Files),
			executeScript(s), assert(s),
			frame(s), dialog(s), resize(s), tab(s), awaitControl(s),
		},
		resources: []registry.Resource{current(s), currentPart(s), journalOf(s)},
	}
}
