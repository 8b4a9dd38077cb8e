package load_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"selenium-flow/shared/flows/run"
	"selenium-flow/tests/harness"
)

// jobKind is a kind of work that makes runs. It saves what it needs, and gives the maker of its jobs.
// A job's name is in the id of each button that it clicks.
type jobKind func(c caller, page string) func(name string) job

// job is work that must be done exactly once, however many runs that takes.
type job struct {
	route   string
	request object
	// clicks has the ids that the site must hear, in order. outputs is in those of its last run that many times.
	clicks  []string
	outputs map[string]int
}

func press(url string) object { return object{"tool": "interact", "args": click(url)} }

var takesName = object{"properties": object{"name": object{}}}

func flatFlow(c caller, page string) func(string) job {
	c.OK(http.MethodPut, "/flows/flat", object{"parameters": takesName, "steps": []object{
		press(page + "?${name}a"), {"tool": "screenshot"}, press(page + "?${name}b"),
	}})
	return func(name string) job {
		return job{route: "/flows/flat/runs", request: object{"params": object{"name": name}}, clicks: []string{name + "a", name + "b"}}
	}
}

// loopFlow's results and rows are too large for the run's record, and so go through the bucket.
func loopFlow(c caller, page string) func(string) job {
	c.OK(http.MethodPut, "/flows/loop", object{"parameters": takesName, "outputs": object{"rows": "${steps.all.rows}"}, "steps": []object{{
		"id": "all", "for_each": []string{"a", "b", "c"}, "collect": object{"text": "${steps.long.result}"}, "steps": []object{
			press(page + "?${name}${item}"), {"id": "long", "tool": "execute_script", "args": object{"script": "return ('<' + ${item} + '>').repeat(1000)"}},
		},
	}}})
	return func(name string) job {
		return job{
			route: "/flows/loop/runs", request: object{"params": object{"name": name}},
			clicks: []string{name + "a", name + "b", name + "c"}, outputs: map[string]int{"<a>": 1000, "<b>": 1000, "<c>": 1000},
		}
	}
}

// runner sees one job after another through to its end, as a careful caller would. It sends each request
// again, with its key, until it has an answer, and resumes a run that has stopped.
type runner struct {
	caller
	kinds  []func(string) job
	opened bool
	jobs   []job
	// route and request are for the run that is next or under way, and empty between jobs. going is its id, once that is known.
	route   string
	request object
	going   string
	// ended has every run that was acknowledged, as it ended.
	ended []run.Summary
}

func newRunner(s *soak, kinds ...jobKind) *runner {
	r, page := &runner{caller: newCaller(s)}, s.site.Page(button)
	for _, kind := range kinds {
		r.kinds = append(r.kinds, kind(r.caller, page))
	}
	return r
}

func (r *runner) step(ctx context.Context, dice *rand.Rand) bool {
	switch {
	case !r.opened:
		_, r.opened = r.try(ctx, http.MethodPost, "/browser", nil)
		return false
	case r.route == "":
		next := r.kinds[len(r.jobs)%len(r.kinds)](fmt.Sprint("job", len(r.jobs)))
		next.request["wait"], next.request["own_browser"] = dice.IntN(2) == 0, dice.IntN(20) == 0
		r.jobs, r.route, r.request = append(r.jobs, next), next.route, next.request
	}
	r.pursue(ctx)
	return r.route == ""
}

// pursue makes the next request that the job needs.
func (r *runner) pursue(ctx context.Context) {
	if r.going == "" {
		r.request["idempotency_key"] = fmt.Sprint(len(r.ended))
		answer, _ := r.try(ctx, http.MethodPost, r.route, r.request)
		if r.going = answer.Text("run"); r.going == "" {
			return
		}
	}
	var report run.Report
	if answer, _ := r.try(ctx, http.MethodGet, "/runs/"+r.going+"?wait=10", nil); json.Unmarshal(answer.Raw, &report) != nil || report.Run == "" || !report.Status.Final() {
		return
	}
	r.going, r.ended = "", append(r.ended, report.Summary)
	switch current := r.jobs[len(r.jobs)-1]; {
	case report.Status == run.OK:
		r.route = ""
		r.wantWhole(current, report)
	case report.Resume != nil:
		r.route, r.request = "/runs/"+report.Run+"/resume", object{}
		if report.Resume.MayHaveActed {
			r.request["failed_step"] = r.choose(report.Steps[len(report.Steps)-1])
		}
	case report.StepsRun > 0:
		r.route = ""
		r.Errorf("a run that had begun cannot be resumed: %+v", report)
	}
}

var buttonID = regexp.MustCompile(`\?(job\w+)`)

// choose looks at the site for the click of a step that may have acted.
func (r *runner) choose(stopped run.Entry) string {
	if id := buttonID.FindStringSubmatch(stopped.Summary); id != nil && slices.Contains(r.site.Events(), id[1]) {
		return run.SkipStep
	}
	return run.RepeatStep
}

func (r *runner) wantWhole(j job, last run.Report) {
	for _, entry := range last.Steps {
		if entry.Tool == "screenshot" && entry.File == nil {
			r.Errorf("%s is ok, and has no screenshot: %s", last.Run, entry.Warning)
		}
	}
	var outputs any
	_ = json.Unmarshal(last.Outputs, &outputs) // A flow may have none.
	for text, times := range j.outputs {
		if got := strings.Count(fmt.Sprint(outputs), text); got != times {
			r.Errorf("the outputs of %s have %s %d times, want %d", last.Run, text, got, times)
		}
	}
}

var digits = regexp.MustCompile(`\d+`)

func (r *runner) check() int {
	for since := time.Now(); r.route != ""; r.pursue(r.Context()) {
		must(r.T, stack.Trigger("reconcile"))
		if time.Since(since) > 3*time.Minute {
			r.Fatalf("the last job is stuck at %s %s", r.route, r.going)
		}
	}
	heard := r.site.Events()
	for _, j := range r.jobs {
		if got := slices.DeleteFunc(slices.Clone(heard), func(id string) bool { return !slices.Contains(j.clicks, id) }); !slices.Equal(got, j.clicks) {
			r.Errorf("the site heard %q, want %q", got, j.clicks)
		}
	}
	endings := map[string]int{}
	for _, ended := range r.ended {
		endings[fmt.Sprintf("%s, resumed %t: %.160s", ended.Status, ended.ResumedFrom != "", digits.ReplaceAllString(ended.Error, "N"))]++
		if ended.Status != run.OK && !slices.ContainsFunc(r.kills, func(k *kill) bool { return k.excuses(r.Workspace, ended) }) {
			r.Errorf("neither the browser nor the process of this run was killed: %+v", ended)
		}
	}
	for _, ending := range slices.Sorted(maps.Keys(endings)) {
		r.Logf("%d runs: %s", endings[ending], ending)
	}
	r.wantRunsClosed()
	r.Act("navigate", object{"url": "about:blank"})
	r.OK(http.MethodDelete, "/browser", nil)
	return len(r.jobs)
}

// wantRunsClosed checks that the table has just the runs that were acknowledged, and that nothing is left to do for any.
func (r *runner) wantRunsClosed() {
	var stored, open int
	harness.Eventually(r, "every run to be followed up", func() bool {
		must(r.T, stack.Trigger("reconcile"))
		stored, open = 0, 0
		for _, item := range stack.Items(r) {
			if key, _ := item["sk"].(string); item["workspace"] == r.Workspace && strings.HasPrefix(key, "run#") {
				if stored++; item["open"] == true {
					open++
				}
			}
		}
		return open == 0
	})
	if stored != len(r.ended) {
		r.Errorf("the table has %d runs, and %d were acknowledged", stored, len(r.ended))
	}
}
