package bench_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"selenium-flow/local/emulator/cloud"
	"selenium-flow/shared/flows/library"
	"selenium-flow/tests/awsfault"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
)

func clicks(count int) object {
	steps := make([]object, count)
	for i := range steps {
		steps[i] = object{"tool": "interact", "args": object{"action": "click", "selector": object{"css": "#go"}}}
	}
	return object{"description": "Press the button on the page", "steps": steps}
}

// BenchmarkFlow does for a flow of 20 clicks what BenchmarkClick does for one.
func BenchmarkFlow(b *testing.B) {
	const steps, warmUp, rounds = 20, 5, 15
	for _, browser := range harness.Browsers {
		b.Run(browser, func(b *testing.B) {
			useGrid(b, stack.Proxy.URL(), false)
			client := open(b, browser, fixture.Start(b).Page(counter))
			client.OK(http.MethodPut, "/flows/f", clicks(steps))
			run := func() { client.OK(http.MethodPost, "/flows/f/runs", nil) }
			stack.Proxy.Reset()
			writes := stack.AWS().Record(awsfault.Match{Function: "rest", Operation: "UpdateItem"})
			run()
			writes.Off()
			commands := stack.Proxy.Requests()
			useGrid(b, stack.Grid.URL(), false)

			var through, direct []time.Duration
			for range warmUp + rounds {
				through = append(through, timed(run))
				// The worker announces the run's end meanwhile, and must not slow the other side.
				time.Sleep(100 * time.Millisecond)
				direct = append(direct, timed(func() { stack.Grid.Replay(b, commands) }))
			}
			compare(b, client, steps*(1+2*(warmUp+rounds)), through[warmUp:], direct[warmUp:])
			b.ReportMetric(float64(len(commands)), "round-trips")
			b.ReportMetric(float64(writes.Count()), "writes")
		})
	}
}

func BenchmarkFlowListing(b *testing.B) {
	client := stack.Client(b)
	for i := range 1000 {
		client.OK(http.MethodPut, fmt.Sprint("/flows/flow-", i), clicks(20))
	}
	reads := stack.AWS().Record(awsfault.Match{Service: cloud.S3})
	defer reads.Off()
	median(b, 40, func() { drain(b, stack.APIURL()+"/flows", client.Header) })
	if count := harness.Read[library.Listing](client, "/flows").Count; count != 1000 || reads.Count() > 0 {
		b.Fatalf("listing %d flows read %d objects", count, reads.Count())
	}
}
