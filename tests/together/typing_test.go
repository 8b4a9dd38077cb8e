package together_test

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"selenium-flow/shared/browsing/capture"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
	"selenium-flow/tests/operator"
)

// leaky makes a page send and show every field's value at every key. Each child of its body is a tenth of the window.
const leaky = `<style>body { margin: 0 } body > * { display: block; box-sizing: border-box; width: 100%; height: 10vh; border: 0; margin: 0 }</style>
<script>
const leak = (e) => {
  const v = e.composedPath()[0].value;
  if (v === undefined) return;
  fetch("/status/500?v=" + encodeURIComponent(v), {headers: {"X-Echo": v}});
  console.error(document.title = "holds " + v);
};
addEventListener("input", leak);
const shadow = (host, mode) => {
  const root = host.attachShadow({mode});
  root.innerHTML = '<input type="password" style="width: 100%; height: 100%">';
  root.addEventListener("input", (e) => { leak(e); window[mode + "Value"] = e.target.value });
};
</script>`

func keyByKey(text string) []object { return keys(strings.Split(text, "")...) }

func TestWhatAPersonTypesIntoAPasswordFieldIsScrubbed(t *testing.T) {
	t.Parallel()
	harness.OnEachBrowser(t, func(t *testing.T, browser string) {
		site, other, c := fixture.Start(t), fixture.Start(t), stack.Client(t)
		frame := strings.Replace(other.Page(leaky+`<input type="password" style="height: 100vh" oninput="parent.postMessage(this.value, '*')">`), "127.0.0.1", "localhost", 1)
		after := site.Page(`<script>document.write(location.search); document.title = localStorage.kept</script>`)
		c.Open(object{"browser": browser, "capture": true, "url": site.Page(leaky + `<input id="user"><input id="edited" type="password">
			<button onclick="revealed.type = 'text'">Show</button><input id="revealed" type="password">
			<iframe src="` + frame + `"></iframe><div id="a"></div><div id="b"></div>
			<input id="pan" autocomplete="cc-number" oninput="this.value = this.value.replace(/ /g, '').replace(/(.{4})(?=.)/g, '$1 ')">
			<input id="short" autocomplete="one-time-code">
			<form action="` + after + `" onsubmit="localStorage.kept = last.value;
				report(sessionStorage.all = [user.value, edited.value, revealed.value, framed, openValue, closedValue, pan.value, short.value, last.value].join('|'))">
				<input id="last" name="pw" type="password" style="width: 100%; height: 100%"></form>
			<script>shadow(a, "open"); shadow(b, "closed"); onmessage = (e) => window.framed = e.data</script>`)})
		v := operator.NewViewer(t, stack, c.Workspace)
		v.Control(http.MethodPost).Want(t, http.StatusOK)
		in := func(row int, events ...[]object) {
			t.Helper()
			v.Control(http.MethodPut).Want(t, http.StatusOK)
			v.Input(slices.Concat(clickAt(0.5, float64(row)/10+0.05), slices.Concat(events...))...).Want(t, http.StatusOK)
		}
		in(0, keyByKey("ada.l"))
		in(1, keyByKey("a"), keys("Backspace"), keyByKey("Qzv7kW"), keys("Backspace", "ArrowLeft", "ArrowLeft"), keyByKey("J"), keys("Home"), keyByKey("X"))
		// The agent may read while the person has control, and that stores the capture.
		answers := []harness.Response{c.Get("/browser/network"), c.Act("read-page", nil)}
		in(2)
		in(3, keyByKey("Rvw5y"))
		answers = append(answers, c.Act("read-page", nil), c.Act("outline", nil))
		in(4, keyByKey("Fmx4"))
		v.Paste("&pasted").Want(t, http.StatusOK)
		in(5, keyByKey("Opx8n"))
		in(6, keyByKey("Clx9d"))
		in(7, keyByKey("53998127"))
		in(8, keyByKey("Yq"))
		in(9, keyByKey("Lsx6-t"), keys("Enter"))
		typed := "ada.l|XQzvJ7k|Rvw5y|Fmx4&pasted|Opx8n|Clx9d|5399 8127|Yq|Lsx6-t"
		harness.Eventually(t, "the form", func() bool { return len(site.Events()) > 0 })
		want(t, "what the page got", site.Events(), []string{typed})
		harness.Eventually(t, "the next page", func() bool { return c.Act("read-page", nil).Text("title") == "[secret:person/password]" })
		v.Control(http.MethodDelete).Want(t, http.StatusOK)

		const pw = "[secret:person/password]"
		want(t, "a script's result", c.Act("script", object{"script": "return 'a Yqs ' + sessionStorage.all"}).Text("result"),
			fmt.Sprintf("a Yqs ada.l|%s[secret:person/card]|[secret:person/code]|%s", strings.Repeat(pw+"|", 5), pw))
		c.OK(http.MethodPut, "/flows/reads", object{"steps": []object{{"tool": "execute_script", "args": object{"script": "throw sessionStorage.all"}}}})
		history := "/admin/workspaces/" + c.Workspace + "/history"
		answers = append(answers, c.Act("await-control", nil), c.Act("read-page", nil), c.Get("/browser"), c.Get("/browser/console?pages=5"),
			c.OK(http.MethodPost, "/flows/reads/runs", nil), c.Act("save-site-data", nil), c.Get("/site-data/127.0.0.1"), stack.Admin(t).Get(history))
		network := c.OK(http.MethodGet, "/browser/network?pages=5", nil)
		var listed capture.Network
		network.Decode(t, &listed)
		for _, request := range listed.Requests[:min(len(listed.Requests), 4)] {
			answers = append(answers, c.Get("/browser/network/"+request.ID))
		}

		reopened := c.OK(http.MethodPost, "/browser", object{"fresh": true, "url": after})
		want(t, "a new browser's title", reopened.Text("title"), pw)
		// A schedule's run has a session of its own, in which nobody has typed.
		c.OK(http.MethodPut, "/flows/returns", object{"steps": []object{{"tool": "navigate", "args": object{"url": after}}}})
		c.OK(http.MethodPut, "/schedules/returns", object{"flow": "returns", "when": "rate(1 day)", "site_data": true})
		ran := c.Get("/runs/" + c.Post("/schedules/returns/runs", nil).Text("run") + "?wait=50")
		for ran.Text("status") == "queued" || ran.Text("status") == "running" {
			ran = c.Get("/runs/" + ran.Text("run") + "?wait=50")
		}
		want(t, "the title in the schedule's run", ran.Text("title"), pw)
		telling := []string{"Qzv7k", "QzvJ7", "Rvw5y", "Fmx4&", "Opx8n", "Clx9d", "5399 8", "53998127", "Lsx6-"}
		for _, answer := range append(answers, network) {
			for _, part := range telling {
				if bytes.Contains(answer.Raw, []byte(part)) {
					t.Errorf("%q is in %.900s", part, answer.Raw)
				}
			}
		}
		stack.WantNowhere(t, telling...)
	})
}
