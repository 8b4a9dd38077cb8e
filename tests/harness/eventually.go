package harness

import (
	"testing"
	"time"
)

// patience is long, because only a failing test spends it.
const patience = 60 * time.Second

// Eventually waits until condition holds, and fails the test if it never does.
// what completes "gave up waiting for".
func Eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for start := time.Now(); !condition(); {
		waited := time.Since(start)
		if waited > patience {
			t.Fatalf("gave up waiting for %s", what)
		}
		// Asking often would take the cores from what is being waited for.
		time.Sleep(min(10*time.Millisecond+waited/10, 100*time.Millisecond))
	}
}
