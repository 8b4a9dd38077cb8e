package site_test

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"selenium-flow/local/emulator"
	"selenium-flow/tests/harness"
	"selenium-flow/tests/operator"
)

const deskPage = bands + `<title>Desk</title><p class=band ondblclick="document.title = 'Twice'">Word</p>
<select class=band onchange="document.title = value"><option>Tea<option>Coffee</select>
<button class=band onclick="upload.click()">Attach</button><input id=upload type=file hidden onchange="files[0].text().then((text) => document.title = files[0].name + ' ' + text.length + text.at(-1))">
<input class=band autofocus onkeyup="document.title = event.key == 'Enter' ? 'Sent ' + value : value"><div style="height: 300vh"></div>`

func TestATakeoverFeelsLikeABrowser(t *testing.T) {
	for _, browser := range []string{"chrome", "firefox"} {
		t.Run(browser, func(t *testing.T) {
			s := newScene(t, nil)
			s.admin.OK(http.MethodPut, "/admin/settings/navigation.deny_hosts", object{"value": "barred.localhost"})
			s.client("desk").Open(object{"browser": browser, "url": s.web.Page(deskPage)})
			p := s.page()
			p.Go("/workspaces/desk/live")
			p.Click("#takeControl")
			p.Reads("#liveStatus", "You have control")
			p.Until("document.activeElement.id === 'keys'")
			p.OnScreen("click", 0.5, band(3))
			p.Click("#paste")
			p.Write("dialog textarea", "code")
			p.Confirm()
			p.Press("Enter")
			p.Reads("#liveTabs", "Sent code")

			p.OnScreen("double_click", 0.5, band(0))
			p.Reads("#liveTabs", "Twice")
			p.OnScreen("click", 0.5, band(1))
			p.Reads("#options button", "Tea|Coffee")
			p.Press("ArrowDown", "Enter")
			p.Reads("#liveTabs", "Coffee")
			p.OnScreen("click", 0.5, band(2))
			p.Until("one('[name=file]')")
			p.Run(`const chosen = new DataTransfer(); chosen.items.add(new File(["a".repeat(600000) + "z"], "notes.txt"));
				one("[name=file]").files = chosen.files; one("[name=file]").dispatchEvent(new Event("change", {bubbles: true}))`)
			p.Photograph("file-chooser")
			p.Confirm()
			p.Reads("#liveTabs", "notes.txt 600001z")

			goTo := func(address string) {
				p.Write("#liveAddress", address)
				p.Press("Enter")
			}
			for address, refusal := range map[string]string{"barred.localhost": "keeps browsers off", "file:///nothing": "not a web address"} {
				goTo(address)
				p.Sees("body", refusal)
			}
			for _, page := range []string{"One", "Two"} {
				goTo(s.web.URL("/page/" + page))
				p.Reads("#liveTabs", page)
			}
			p.Click("#liveBack")
			p.Reads("#liveTabs", "One")
			p.Click("#liveForward")
			p.Reads("#liveTabs", "Two")
			loads := s.web.Hits("/page/Two")
			p.Click("#liveReload")
			harness.Eventually(t, "the reload", func() bool { return s.web.Hits("/page/Two") > loads })
			p.Click("#newTab")
			p.Reads("#liveTabs [aria-pressed=true]", "New tab")
			p.Click("#closeTab")
			p.Reads("#liveTabs", "Two")
		})
	}
}

func TestASwipeScrollsThePage(t *testing.T) {
	s := newScene(t, nil)
	s.client("desk").Open(object{"url": s.web.Page(deskPage + `<script>onscroll = () => report("scrolled"); onmousedown = () => report("pressed"); onkeydown = (e) => report(e.key)</script>`)})
	p := operator.Open(t, driver, s.Stack, operator.Phone).SignIn()
	p.Go("/workspaces/desk/live")
	p.Click("#takeControl")
	p.Until("one('#screen.active')?.width > 700")
	p.Run(`const screen = one("#screen"), {left, bottom} = screen.getBoundingClientRect();
		screen.setPointerCapture = () => {};
		for (const [type, up] of [["down", 10], ["move", 40], ["move", 90], ["up", 90]])
			screen.dispatchEvent(new PointerEvent("pointer" + type, {bubbles: true, isPrimary: true, pointerType: "touch", clientX: left + 50, clientY: bottom - up}))`)
	p.Click("#spareKeys [aria-label=Tab]")
	harness.Eventually(t, "the scroll and the key", func() bool {
		return slices.Contains(s.web.Events(), "scrolled") && slices.Contains(s.web.Events(), "Tab")
	})
	want(t, "a press", slices.Contains(s.web.Events(), "pressed"), false)
	p.Click("#zoom")
	p.Until("one('#screen').width > 1100")
	p.Click("#zoom")
	p.Until("one('#screen').width <= 390")
	s.admin.OK(http.MethodDelete, "/admin/workspaces/desk/session", nil)
	p.Sees("#paneLive", "No browser is open")
}

func TestControlHoldsWhileTheTabIsHidden(t *testing.T) {
	const grace = 2 * time.Second
	s := newScene(t, func(o *emulator.Options) { o.Settings.Values.Live.Grace = grace })
	c, p := s.agent("desk"), s.page()
	// A driven browser says that every tab is in front.
	show := func(state string) {
		p.Run(`Object.defineProperty(document, "visibilityState", {value: %s, configurable: true}); document.dispatchEvent(new Event("visibilitychange"))`, state)
	}
	p.Go("/workspaces/desk/live")
	away := p.Hold("PUT /admin/workspaces/desk/live/away", 1)
	p.Until("one('#takeControl:enabled')")
	p.Run(`const plain = fetch; window.fetch = (address, options) => (window.viewer ??= JSON.parse(options.body)?.viewer, plain(address, options));
		one("#takeControl").click(); while (text("#liveStatus") !== "You have control") await pause(10);
		Object.defineProperty(document, "visibilityState", {value: "hidden", configurable: true}); document.dispatchEvent(new Event("visibilitychange"))`)
	away.Await()
	away.Release()
	time.Sleep(grace + time.Second)
	c.Post("/browser/press-key", object{"key": "Enter"}).Refused(t, http.StatusConflict, "await_control")

	t.Log("it is told once control has gone")
	viewer := p.Run("return window.viewer")
	s.admin.OK(http.MethodDelete, "/admin/workspaces/desk/live/control", object{"viewer": viewer})
	show("visible")
	p.Sees("#lapsed", "3 minutes")
}
