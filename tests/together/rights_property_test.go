package together_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"selenium-flow/shared/schedule"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
)

// member is a credential of a team, with an id that no other ever has.
type member struct {
	*harness.Client
	id, key string
	secrets []string
	revoked bool
}

// team does random things to one workspace, and remembers only who saved each schedule.
type team struct {
	t       *testing.T
	random  *rand.Rand
	stack   *harness.Stack
	page    string
	members []*member
	owners  map[string]*member
	joined  int
	// deadLinks were made by keys that have since been revoked.
	deadLinks []string
}

func pick[T any](random *rand.Rand, among ...T) T { return among[random.IntN(len(among))] }

func (m *team) admin() *member { return m.members[0] }

func (m *team) join(key string) *member {
	m.joined++
	joiner := &member{id: fmt.Sprint(key, m.joined), key: key, secrets: pick(m.random, []string{}, []string{"shop"}, []string{"bank"}, []string{"shop", "bank"})}
	joiner.Client = withKey(m.t, m.stack, m.admin().Client, key, object{"secrets": joiner.secrets})
	joiner.OK(http.MethodPost, "/browser", object{"url": m.page})
	want(m.t, "the cookies of a new key", joiner.Act("script", object{"script": "return document.cookie"}).Text("result"), "")
	signIn(joiner.Client, m.page, joiner.id)
	return joiner
}

// rotate revokes a key, and makes another of its name.
func (m *team) rotate() {
	i := 1 + m.random.IntN(len(m.members)-1)
	old := m.members[i]
	var printed struct{ File struct{ URL string } }
	old.Act("print", object{"format": "html"}).Decode(m.t, &printed)
	harness.Fetch(m.t, http.MethodGet, printed.File.URL, nil, nil).Want(m.t, http.StatusOK)
	m.stack.Admin(m.t).OK(http.MethodDelete, "/admin/keys/"+old.key, nil)
	old.revoked, m.deadLinks = true, append(m.deadLinks, printed.File.URL)
	m.members[i] = m.join(old.key)
}

// scheduled is all that decides what a schedule does.
type scheduled struct {
	Definition schedule.Definition
	Steps      string
}

func (m *team) schedules() map[string]scheduled {
	all := map[string]scheduled{}
	for _, s := range harness.Read[schedule.Listing](m.admin().Client, "/schedules").Schedules {
		all[s.Name] = scheduled{s.Definition, string(m.admin().Get("/flows/" + s.Flow + "?format=yaml").Raw)}
	}
	return all
}

// mayChange is the rule, as the docs give it.
func (m *team) mayChange(by, owner *member, signedIn bool) bool {
	if by == m.admin() || by == owner || owner.revoked {
		return true
	}
	return owner != m.admin() && !signedIn && !slices.ContainsFunc(owner.secrets, func(name string) bool { return !slices.Contains(by.secrets, name) })
}

// act does one thing, and gives its name and whether it was allowed.
func (m *team) act(by *member, n int) (what string, status int) {
	operator, w := m.stack.Admin(m.t), "/admin/workspaces/"+by.Workspace
	flow, name := pick(m.random, "a", "b"), pick(m.random, "x", "y", "z")
	force := object{"break_schedules": m.random.IntN(2) == 0}
	// No two saves are alike, so that none takes another's steps for its own.
	steps := reporting(m.page, fmt.Sprint(by.id, " ", n))
	steps["parameters"], steps["break_schedules"] = object{"properties": object{"n": object{}}}, force["break_schedules"]
	var answer harness.Response
	switch what = pick(m.random, "save", "save", "save", "delete", "schedule", "schedule", "schedule", "unschedule", "run", "move"); what {
	case "save":
		answer = by.Do(http.MethodPut, "/flows/"+flow, steps)
	case "delete":
		answer = by.Do(http.MethodDelete, "/flows/"+flow, force)
	case "schedule":
		answer = by.Do(http.MethodPut, "/schedules/"+name, object{"flow": flow, "when": "0 3 * * *", "params": object{"n": n}, "site_data": m.random.IntN(2) == 0})
		if answer.Status == http.StatusOK {
			m.owners[name] = by
		}
	case "unschedule":
		answer = by.Do(http.MethodDelete, "/schedules/"+name, nil)
	case "run":
		answer = by.Post("/flows/"+flow+"/runs", nil)
	case "move":
		if by != m.admin() {
			return m.act(by, n)
		}
		force["to"], force["replace"] = pick(m.random, "global", "global", by.Workspace), true
		answer = operator.Post(w+"/flows/"+flow+"/move", force)
	}
	if answer.Status >= 500 {
		m.t.Fatalf("%s by %s: %s", what, by.id, answer.Raw)
	}
	return what, answer.Status
}

func TestRightsNeverGrow(t *testing.T) {
	t.Parallel()
	s, site := stack.Another(t, nil), fixture.Start(t)
	m := &team{t: t, random: rand.New(rand.NewPCG(1, 2)), stack: s, page: site.Page(""), owners: map[string]*member{}}
	m.members = []*member{{Client: s.ClientFor(t, "team"), id: "admin"}}
	t.Cleanup(func() { s.Admin(t).OK(http.MethodPost, "/admin/workspaces/team/end-all", nil) })
	signIn(m.admin().Client, m.page, "admin")
	m.members = append(m.members, m.join("bot"), m.join("ci"))

	outcomes, before := map[string]int{}, m.schedules()
	for n := 1; n <= 240; n++ {
		if n == 80 {
			m.rotate()
		}
		by, owners := pick(m.random, m.members...), map[string]*member{}
		for name := range before {
			owners[name] = m.owners[name]
		}
		what, status := m.act(by, n)
		outcomes[fmt.Sprint(what, " ", status)]++
		after := m.schedules()
		for name, was := range before {
			if !m.mayChange(by, owners[name], was.Definition.SiteData) {
				want(t, fmt.Sprintf("%s's schedule after operation %d, %s by %s", owners[name].id, n, what, by.id), after[name], was)
			}
		}
		for name, now := range after {
			// A firing takes a browser, so it is spent where it could do harm.
			if owner := m.owners[name]; now.Definition.SiteData && now.Steps != before[name].Steps && strings.Contains(now.Steps, "report(") &&
				!strings.Contains(now.Steps, "'"+owner.id+" ") && outcomes["fire"] < 8 {
				outcomes["fire"]++
				finished(t, m.admin().Client, m.admin().Post("/schedules/"+name+"/runs", nil))
			}
		}
		before = after
	}

	for _, event := range site.Events() {
		author, _, _ := strings.Cut(event, " ")
		_, holder, signedIn := strings.Cut(event, "who=")
		if outcomes["ran"]++; signedIn && author != "admin" && author != holder {
			t.Errorf("the steps of %s ran with the cookie of %s", author, holder)
		}
	}
	for _, link := range m.deadLinks {
		harness.Eventually(t, "a revoked key's link to end", func() bool { return harness.Fetch(t, http.MethodGet, link, nil, nil).Status == http.StatusForbidden })
	}
	for _, outcome := range []string{
		"save 200", "save 403", "delete 200", "delete 403", "schedule 200", "schedule 403", "unschedule 200", "unschedule 403", "move 200", "run 200", "fire", "ran",
	} {
		if outcomes[outcome] == 0 {
			t.Errorf("the seed never gave %q: %v", outcome, outcomes)
		}
	}
}
