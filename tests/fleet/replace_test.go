package fleet_test

import (
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"

	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
)

func TestANodeServesUntilItsSuccessorDoesOrItsDriverDies(t *testing.T) {
	s := begin(t)
	c, site := s.client(), fixture.Start(t)
	open(s, c, object{"url": site.URL("/page/first")})

	release := s.hold()
	refused(s, hasty(c).Post("/browser", object{"width": 800}), http.StatusServiceUnavailable, "still starting", "keeps the browser")
	visit(s, c, site.URL("/page/second"), "")
	release()
	open(s, c, object{"width": 800})
	s.wantTasks(2, 1)
	s.wantOwnNode(c)

	var drivers []harness.Process
	harness.Eventually(t, "only the new node's driver to be left", func() bool {
		drivers = slices.DeleteFunc(s.nodeProcesses(), func(p harness.Process) bool { return !strings.Contains(p.Command, "driver --port=") })
		return len(drivers) == 1
	})
	browser := harness.Descendants(t, drivers[0].PID)
	s.must(syscall.Kill(drivers[0].PID, syscall.SIGKILL))
	harness.AwaitGone(t, browser)
	harness.Eventually(t, "the node to end by itself", func() bool { return len(s.live()) == 0 })
	visit(s, c, site.URL("/page/third"), "lost")
	s.wantTasks(3, 1)
}
