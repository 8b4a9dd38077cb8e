// Package load_test puts the stack under many sessions, and under faults.
package load_test

import (
	"testing"

	"selenium-flow/local/emulator"
	"selenium-flow/shared/config/settings"
	"selenium-flow/tests/harness"
	"selenium-flow/tests/models"
)

// stack runs a fleet, whose nodes can be killed.
var stack *harness.Stack

var modelServer = models.Start()

const maxNodes = 5

func TestMain(m *testing.M) {
	harness.Main(m, &stack, harness.Options{Fleet: true, Configure: func(o *emulator.Options) {
		o.Settings.Values.Stack.MaxNodes, o.Settings.Values.Stack.WarmPool = maxNodes, map[string]int{}
		o.Settings.Values.Assistant.Models = []settings.Model{modelServer.Model(settings.OpenAI)}
	}})
}

type object = map[string]any

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
