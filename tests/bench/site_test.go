package bench_test

import (
	"fmt"
	"net/http"
	"strconv"
	"testing"
	"time"

	"selenium-flow/shared/aws/store"
	"selenium-flow/tests/operator"
)

// BenchmarkPush times a saved flow, from the request to its text in an open page.
func BenchmarkPush(b *testing.B) {
	server := operator.Serve(b, stack, nil)
	client, page := server.ClientFor(b, "a"), operator.Open(b, stack, server, nil).SignIn()
	page.Go("/workspaces/a/flows")
	page.Run(`window.shown = {};
		new MutationObserver(() => { shown[text("#flowlist small.clip")] ??= Date.now() }).observe(document.body, {subtree: true, childList: true, characterData: true})`)
	var times []time.Duration
	for i := range 40 {
		description, began := fmt.Sprint("version ", i), time.Now()
		client.OK(http.MethodPut, "/flows/f", object{"description": description, "steps": []object{{"tool": "screenshot"}}})
		time.Sleep(500 * time.Millisecond)
		page.Until("shown[%s]", description)
		at, _ := strconv.ParseInt(page.Run("return String(shown[%s])", description), 10, 64)
		times = append(times, time.UnixMilli(at).Sub(began))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(medianMS(times), "median-ms")
}

// BenchmarkGallery scrolls through a folder of 1,000 screenshots, 40 pixels a frame.
func BenchmarkGallery(b *testing.B) {
	server := operator.Serve(b, stack, nil)
	operator.FillFolder(b, server, "a", 1000)
	page := operator.Open(b, stack, server, nil).SignIn()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(timed(func() {
		page.Go("/workspaces/a/files")
		page.Counts("#screenshots .file", 1000)
	}).Milliseconds()), "shown-ms")
	var middle, slow float64
	if _, err := fmt.Sscan(page.Run(`await pause(1000);
		const frames = [], frame = () => new Promise(requestAnimationFrame);
		for (let last = await frame(); frames.length < 300; last += frames.at(-1)) { scrollBy(0, 40); frames.push(await frame() - last) }
		frames.sort((a, b) => a - b);
		return frames[150] + " " + frames[285]`), &middle, &slow); err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(middle, "frame-ms")
	b.ReportMetric(slow, "p95-frame-ms")
}

func BenchmarkWorkspaceList(b *testing.B) {
	for _, count := range []int{10, 10_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			server := stack.Another(b, nil)
			records := store.New(server.DB, server.Table)
			for i := range count {
				if err := records.TouchWorkspace(b.Context(), store.SessionKey{Workspace: fmt.Sprint("w", i), Session: "admin"}, time.Now(), store.Forever); err != nil {
					b.Fatal(err)
				}
			}
			time.Sleep(2 * time.Second) // The index lags, and the stream is still being published.
			median(b, 40, func() { drain(b, server.APIURL()+"/admin/workspaces?limit=10", server.Admin(b).Header) })
		})
	}
}
