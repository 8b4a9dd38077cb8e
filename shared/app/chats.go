package app

import (
	"selenium-flow/shared/api/tools"
	"selenium-flow/shared/assistant/chat"
)

// Chats is for the two functions that have them, so that no other links their code.
func (a *App) Chats() *chat.Service {
	return &chat.Service{
		Store: a.records, Settings: a.Settings, Vault: a.Vault, Profiles: a.Profiles, Library: a.Library, Runs: a.Runs, Schedules: a.Schedules,
		Audit: a.Audit, StepRules: tools.StepRules,
	}
}
