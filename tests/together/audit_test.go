package together_test

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"selenium-flow/shared/api/admin"
	"selenium-flow/tests/harness"
)

func TestOnlyACallThatChangesSomethingIsAudited(t *testing.T) {
	t.Parallel()
	s := stack.Another(t, nil)
	c, operator := s.ClientFor(t, "shop"), s.Admin(t)
	const shop = "/admin/workspaces/shop"
	flow := object{"steps": []object{{"tool": "assert", "args": object{"script": "return false", "wait_timeout": 100}}}}
	for _, name := range []string{"c", "b", "a"} {
		c.OK(http.MethodPut, "/flows/"+name, flow)
		c.OK(http.MethodPut, "/schedules/"+name, object{"flow": "c", "when": "@yearly"})
	}
	s.SetSecret(t, "shop", map[string]string{"password": "a long value"}, "https://shop.example")
	s.Key(t, object{"name": "bot", "workspaces": "*"})
	c.Open(nil)
	run := c.Post("/flows/c/runs", object{"wait": false}).Text("run")
	before := len(auditEntries(t, s, ""))

	var wanted []string
	for _, call := range []struct {
		by            *harness.Client
		route, action string
		body          object
	}{
		{operator, "DELETE " + shop + "/runs/" + run, "run.cancel", nil},
		{operator, "DELETE " + shop + "/session", "browser.end", nil},
		{operator, "POST " + shop + "/end-all", "", nil},
		{operator, "PUT /admin/settings/session.width", "setting.change", object{"value": "900"}},
		{operator, "PUT /admin/settings/session.width", "setting.reset", object{"value": ""}},
		{operator, "PUT /admin/settings/session.width", "setting.change", object{"value": "800"}},
		{operator, "DELETE /admin/settings/session.width", "setting.reset", nil},
		{operator, "DELETE /admin/secrets/shop", "secret.delete", nil},
		{operator, "DELETE /admin/keys/bot", "key.revoke", nil},
		{operator, "PUT " + shop + "/config", "config.save", object{"text": "flows: {}"}},
		{operator, "DELETE " + shop + "/config", "config.delete", nil},
		{operator, "PUT " + shop + "/schedules/a/paused", "schedule.pause", nil},
		{operator, "DELETE " + shop + "/schedules/a/paused", "schedule.resume", nil},
		{operator, "DELETE " + shop + "/schedules/a", "schedule.delete", nil},
		{c, "DELETE /schedules/b", "schedule.delete", nil},
		{operator, "DELETE /admin/workspaces/shop/schedules/c", "schedule.delete", nil},
		{operator, "DELETE " + shop + "/flows/a", "flow.delete", nil},
		{c, "DELETE /flows/b", "flow.delete", nil},
		{operator, "POST " + shop + "/flows/c/move", "flow.move", object{"to": "global"}},
		{operator, "DELETE " + shop + "/files/absent.csv", "", nil},
		{operator, "DELETE " + shop + "/files/screenshots", "", nil},
		{operator, "DELETE " + shop + "/history", "", nil},
		{operator, "DELETE " + shop + "/site-data", "", nil},
		{operator, "PUT " + shop + "/archived", "workspace.archive", nil},
		{operator, "DELETE " + shop + "/archived", "workspace.restore", nil},
	} {
		method, path, _ := strings.Cut(call.route, " ")
		call.by.OK(method, path, call.body)
		call.by.OK(method, path, call.body)
		if call.action != "" {
			wanted = append(wanted, call.action)
		}
	}
	var got []string
	for _, line := range auditEntries(t, s, "")[before:] {
		got = append(got, strings.Fields(line)[1])
	}
	want(t, "the actions, each called twice", got, wanted)
}

func TestASettingIsNotChangedFromAStaleReading(t *testing.T) {
	t.Parallel()
	operator := stack.Another(t, nil).Admin(t)
	read := func(key string) admin.Setting {
		for _, section := range harness.Read[admin.Settings](operator, "/admin/settings").Sections {
			if i := slices.IndexFunc(section.Settings, func(s admin.Setting) bool { return s.Key == key }); i >= 0 {
				return section.Settings[i]
			}
		}
		t.Fatalf("there is no setting %s", key)
		return admin.Setting{}
	}
	const hosts = "navigation.allow_hosts"
	const route = "/admin/settings/" + hosts
	stale, width := read(hosts).Revision, read("session.width").Revision
	first := object{"value": "a.example", "revision": stale}
	operator.OK(http.MethodPut, route, first)
	want(t, "the same save, sent again", operator.OK(http.MethodPut, route, first).Body["changed"], any(false))
	operator.Do(http.MethodPut, route, object{"value": "b.example", "revision": stale}).Refused(t, http.StatusConflict, "changed since")
	operator.Do(http.MethodDelete, route, object{"revision": stale}).Refused(t, http.StatusConflict, "changed since")
	operator.Do(http.MethodDelete, route+"?revision="+stale, nil).Refused(t, http.StatusConflict, "changed since")
	operator.With("If-Match", `"`+stale+`"`).Do(http.MethodDelete, route, nil).Refused(t, http.StatusConflict, "changed since")
	want(t, "after the refusals", *read(hosts).Value, "a.example")

	// Of the saves of one key from one reading, one wins. Those of other keys all do.
	var saves sync.WaitGroup
	revision, won := read(hosts).Revision, make(chan string, 4)
	for _, host := range []string{"c.example", "d.example", "e.example", "f.example"} {
		saves.Go(func() {
			if operator.Do(http.MethodPut, route, object{"value": host, "revision": revision}).Status == http.StatusOK {
				won <- host
			}
		})
	}
	others := map[string]object{"session.width": {"value": "700", "revision": width}, "session.height": {"value": "600"}, "session.version": {"value": "152.10"}}
	for key, body := range others {
		saves.Go(func() { operator.Do(http.MethodPut, "/admin/settings/"+key, body) })
	}
	saves.Wait()
	if len(won) != 1 {
		t.Fatalf("%d saves won", len(won))
	}
	want(t, "the hosts", *read(hosts).Value, <-won)
	for key, body := range others {
		want(t, key, read(key).Value, new(body["value"].(string)))
	}

	stale = read(hosts).Revision
	operator.OK(http.MethodDelete, route, object{"revision": stale})
	operator.Do(http.MethodPut, route, object{"value": "g.example", "revision": stale}).Want(t, http.StatusConflict)
	want(t, "after a reset", read(hosts).Value, nil)
}
