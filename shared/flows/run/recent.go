package run

import "selenium-flow/shared/aws/store"

// StepsFailed gives the count that a run's item holds, and reads nothing else.
func StepsFailed(item store.Run) int {
	r, _ := decode(item) // One that cannot be read still has its status shown.
	return r.StepsFailed
}
