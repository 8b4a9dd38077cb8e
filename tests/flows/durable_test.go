package flows_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"selenium-flow/local/emulator/cloud"
	"selenium-flow/shared/flows/run"
	"selenium-flow/tests/awsfault"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
)

// The worker writes a run's record when it claims it, before each step and at the
// end. It is killed on both sides of each write, and once in the middle of a step.
func TestAKilledWorkerRepeatsNoClick(t *testing.T) {
	t.Parallel()
	own := stack.Another(t, nil)
	worker := own.Function("worker")
	defer worker.DeliverTwice()()
	type killed struct {
		name, id string
		site     *fixture.Site
		c        *harness.Client
	}
	var all []killed
	begin := func(name, markup string) killed {
		k := killed{name: name, site: fixture.Start(t), c: own.Client(t)}
		k.c.Open(object{"url": k.site.Page(markup)})
		save(k.c, name, click("#a"), click("#b"))
		k.id = start(t, k.c, name, object{"wait": false}).Run
		all = append(all, k)
		return k
	}
	for write := range 4 {
		for side, effect := range map[string]awsfault.Effect{"before": awsfault.Late, "after": awsfault.AnswerLate} {
			name := fmt.Sprintf("%s-write-%d", side, write)
			held := own.AWS().Inject(awsfault.Fault{Match: awsfault.Match{Function: "worker", Operation: "UpdateItem", Contains: name}, Effect: effect, Skip: write})
			begin(name, buttons)
			harness.Eventually(t, "the write", func() bool { return held.Count() > 0 })
			worker.KillBusy()
			held.Off()
		}
	}
	mid := begin("mid-step", buttons+`<script>a.onclick = () => location = "/slow/3000"</script>`)
	harness.Eventually(t, "the click", func() bool { return mid.site.Hits("/slow/3000") > 0 })
	worker.KillBusy()

	outcomes := map[run.Status]int{}
	for _, k := range all {
		var report run.Report
		harness.Eventually(t, k.name+" to end", func() bool {
			if err := own.Trigger("reconcile"); err != nil {
				t.Fatal(err)
			}
			report = harness.Read[run.Report](k.c, "/runs/"+k.id+"?wait=2")
			return report.Status.Final()
		})
		outcomes[report.Status]++
		clicks, whole := k.site.Events(), []string{"a", "b"}
		switch {
		case len(clicks) > 2 || !slices.Equal(clicks, whole[:len(clicks)]), len(clicks) > report.StepsRun:
			t.Errorf("%s: the site saw %q, and the report says %+v", k.name, clicks, report)
		case report.Status == run.OK:
			want(t, k.name, clicks, whole)
		case report.Status != run.Interrupted || !strings.Contains(report.Error, "not repeated"):
			t.Errorf("%s: %+v", k.name, report)
		}
		k.c.Act("navigate", object{"url": "about:blank"})
		k.c.OK(http.MethodDelete, "/browser", nil)
	}
	if outcomes[run.OK] == 0 || outcomes[run.Interrupted] == 0 {
		t.Errorf("the kills gave only %v", outcomes)
	}
}

func TestARunCrossesFunctionLifetimes(t *testing.T) {
	t.Parallel()
	const lifetime = 10 * time.Second
	own, site := stack.Another(t, nil), fixture.Start(t)
	c := own.Client(t)
	c.Open(object{"url": site.Page(buttons)})
	own.Function("worker").SetTimeout(lifetime)
	own.Function("worker").DeliverTwice()
	steady := gate()
	steady["args"].(object)["stable_for"] = 0.3
	save(c, "long", click("#a"), steady, click("#b"))

	handOvers := own.AWS().Record(awsfault.Match{Function: "worker", Service: cloud.Lambda})
	began, id := time.Now(), start(t, c, "long", object{"wait": false}).Run
	harness.Eventually(t, "two lifetimes", func() bool { return time.Since(began) > 2*lifetime && handOvers.Count() >= 2 })
	site.Handle("/open", nothing)
	wantStatus(t, ended(c, id), run.OK)
	want(t, "what the site saw", site.Events(), []string{"a", "b"})
}
