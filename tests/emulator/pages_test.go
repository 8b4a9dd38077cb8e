package emulator_test

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"selenium-flow/local/emulator/cloud"
	"selenium-flow/local/emulator/localgrid"
	"selenium-flow/tests/awsfault"
	"selenium-flow/tests/harness"
)

const (
	blindPost = `return fetch(arguments[0], {method: "POST", mode: "no-cors", body: arguments[1],
		headers: {"Content-Type": "text/plain"}}).then(r => r.type, () => "failed")`
	// A driver runs one command at a time, so this script must not wait.
	blindPostLater = `(() => {` + blindPost + `})().then(() => { window.ended = true })`
	readingPost    = `return fetch(arguments[0], {method: "POST", body: arguments[1],
		headers: {"Content-Type": "application/json; charset=utf-8"}}).then(r => r.text(), () => "failed")`
	formPost = `const frame = document.body.appendChild(document.createElement("iframe"));
		frame.name = "sink" + frames.length;
		const form = document.body.appendChild(document.createElement("form"));
		Object.assign(form, {action: arguments[0], method: "POST", enctype: "text/plain", target: arguments[2] || frame.name});
		// The field's "=" lands inside a JSON string, so the body is valid JSON.
		Object.assign(form.appendChild(document.createElement("input")), {name: arguments[1].slice(0, -1) + ',"pad":"', value: '"}'});
		form.submit()`
	pageText = `return document.body?.innerText ?? ""`
	refusal  = "does not serve browsers"
)

func TestPagesCannotUseInternalPorts(t *testing.T) {
	opts, err := withGrid(functionsDir, t.TempDir())
	must(t, err)
	e := start(t, opts)
	grid := &harness.Grid{Server: e.LocalGrid()}
	gridAddress, err := url.Parse(grid.URL())
	must(t, err)
	gridAddress.User = nil
	page := servePage(t)

	recorder := awsfault.On(e.AWS())
	store := s3.NewFromConfig(e.AWS().SDKConfig(harness.TestFunction))
	bucket, key := aws.String(cloud.Bucket), aws.String("kept.txt")
	_, err = store.PutObject(t.Context(), &s3.PutObjectInput{Bucket: bucket, Key: key, Body: strings.NewReader("private"), ContentType: aws.String("text/plain")})
	must(t, err)
	link, err := s3.NewPresignClient(store).PresignGetObject(t.Context(), &s3.GetObjectInput{Bucket: bucket, Key: key})
	must(t, err)

	for _, name := range harness.Browsers {
		t.Run(name, func(t *testing.T) {
			b := open(t, grid, name, "")
			defer grid.Reap(t, b.id)
			calls := recorder.Record(awsfault.Match{})
			defer calls.Off()
			warm := e.Function("rest").PIDs()

			for _, target := range []string{
				e.AWS().URL() + "/", e.AWS().URL() + "/" + cloud.Bucket + "/kept.txt",
				e.RuntimeAPI() + "/2018-06-01/runtime/invocation/next", e.RuntimeAPI() + "/2018-06-01/runtime/init/error",
			} {
				b.navigate(page.URL).Want(t, http.StatusOK)
				b.run(blindPost, target, `{"TableName":"selenium-flow"}`)
				if got := b.run(readingPost, target, `{}`); got != "failed" {
					t.Errorf("a page read %q from %s", got, target)
				}
				b.run(formPost, target, `{"TableName":"selenium-flow"}`, "_self")
				harness.Eventually(t, "the form's refusal from "+target, func() bool { return strings.Contains(b.run(pageText), refusal) })
				b.navigate(target)
				if got := b.run(pageText); !strings.Contains(got, refusal) {
					t.Errorf("going to %s shows %q", target, got)
				}
			}
			if calls.Count() != 0 {
				t.Errorf("a page's requests reached the stores: %+v", calls.Calls())
			}
			if now := e.Function("rest").PIDs(); !slices.Equal(now, warm) {
				t.Errorf("the function's processes went from %v to %v", warm, now)
			}

			b.navigate(link.URL).Want(t, http.StatusOK)
			if got := b.run(pageText); got != "private" {
				t.Errorf("a presigned link shows %q", got)
			}

			const newSession = `{"capabilities":{"alwaysMatch":{"browserName":"chrome"}}}`
			b.navigate(page.URL).Want(t, http.StatusOK)
			b.run(blindPost, gridAddress.String()+"/session", newSession)
			if got := b.run(readingPost, gridAddress.String()+"/session", newSession); got != "failed" {
				t.Errorf("a page read %q from the Grid", got)
			}
			b.run(formPost, gridAddress.String()+"/session", newSession)
			b.navigate(gridAddress.String() + "/status")
			shown := grid.Do(t, http.MethodGet, b.path+"/source", nil)
			if strings.Contains(string(shown.Raw), "stereotype") {
				t.Error("going to the Grid's status shows it")
			}
			if open := grid.Sessions(t); len(open) != 1 {
				t.Errorf("the Grid has %d sessions, want only the test's", len(open))
			}
		})
	}

	for _, path := range []string{"/status", "/se/grid/distributor/status", "/se/grid/newsessionqueue/queue"} {
		get(t, gridAddress.String()+path, http.StatusUnauthorized)
	}
	for _, path := range []string{"/session", "/graphql"} {
		answer, err := http.Post(gridAddress.String()+path, "application/json; charset=utf-8", strings.NewReader("{}"))
		must(t, err)
		_ = answer.Body.Close()
		if answer.StatusCode != http.StatusUnauthorized {
			t.Errorf("POST %s with no password gave %d", path, answer.StatusCode)
		}
	}
}

var driverPort = regexp.MustCompile(`(?:chromedriver|geckodriver) .*?--port[= ](\d+)`)

func TestPagesCannotCommandTheirDriver(t *testing.T) {
	grid := startGrid(t, localgrid.Options{})
	page := servePage(t)
	for _, name := range harness.Browsers {
		t.Run(name, func(t *testing.T) {
			b := open(t, grid, name, "")
			var drivers []harness.Process
			for _, p := range children(t) {
				port := driverPort.FindStringSubmatch(p.Command)
				if port == nil {
					continue
				}
				drivers = append(drivers, p)
				driver := "http://127.0.0.1:" + port[1]
				get(t, driver+"/status", http.StatusOK)
				b.navigate(page.URL).Want(t, http.StatusOK)
				// Even a page that knew its session's id could change nothing.
				b.run(blindPostLater, driver+b.path+"/timeouts", `{"implicit":1234}`)
				b.run(`new Image().src = arguments[0]`, driver+"/shutdown")
				harness.Eventually(t, "the page's request to end", func() bool { return b.run(`return window.ended`) == "true" })
			}
			if len(drivers) != 1 {
				t.Fatalf("found the drivers %+v, want one", drivers)
			}
			if timeouts := grid.Do(t, http.MethodGet, b.path+"/timeouts", nil).Want(t, http.StatusOK); strings.Contains(string(timeouts.Raw), "1234") {
				t.Error("a page changed its session's timeouts")
			}
			grid.Reap(t, b.id)
			harness.AwaitGone(t, drivers)
		})
	}
}
