// Package site_test covers the admin site in real browsers, and the API behind it.
package site_test

import (
	"net/http"
	"net/url"
	"reflect"
	"testing"

	"selenium-flow/local/emulator"
	"selenium-flow/local/emulator/localgrid"
	"selenium-flow/shared/files"
	"selenium-flow/tests/fixture"
	"selenium-flow/tests/harness"
	"selenium-flow/tests/operator"
)

// driver holds the browsers that show the site.
var driver *harness.Stack

func TestMain(m *testing.M) {
	harness.Main(m, &driver, harness.Options{Grid: localgrid.Options{MaxSessions: 16}})
}

type object = map[string]any

// scene is a server with empty stores, and a web site for its agents.
type scene struct {
	*harness.Stack
	t     *testing.T
	web   *fixture.Site
	admin *harness.Client
}

func newScene(t *testing.T, configure func(*emulator.Options)) scene {
	t.Parallel()
	server := operator.Serve(t, driver, configure)
	return scene{server, t, fixture.Start(t), server.Admin(t)}
}

// watched is a scene whose way to the Grid can be cut.
func watched(t *testing.T) (scene, *harness.Proxy) {
	proxy, err := harness.StartProxy(driver.Grid.URL())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(proxy.Close)
	return newScene(t, func(o *emulator.Options) { o.Settings.Values.Grid.URL = proxy.URL() }), proxy
}

func (s scene) page() *operator.Page { return operator.Open(s.t, driver, s.Stack, nil).SignIn() }

func (s scene) client(workspace string) *harness.Client { return s.ClientFor(s.t, workspace) }

// agent opens a browser in a workspace.
func (s scene) agent(workspace string) *harness.Client {
	c := s.client(workspace)
	c.Open(object{"url": s.web.URL("/page/" + workspace), "width": 500, "height": 400})
	return c
}

func (s scene) saveFlow(workspace, name, yaml string) {
	s.t.Helper()
	s.admin.OK(http.MethodPut, "/admin/workspaces/"+workspace+"/flows/"+name, object{"yaml": yaml})
}

func (s scene) yamlOf(workspace, name string) string {
	s.t.Helper()
	return s.admin.OK(http.MethodGet, "/admin/workspaces/"+workspace+"/flows/"+name, nil).Text("yaml")
}

func (s scene) download(c *harness.Client, name string) {
	c.Act("navigate", object{"url": s.web.URL("/download?name=" + url.QueryEscape(name))})
	c.Act("wait-for-download", nil)
}

func flowOf(description string) string {
	return "description: " + description + "\nsteps:\n  - tool: screenshot\n"
}

func shoot(c *harness.Client, names ...string) {
	for _, name := range names {
		c.Act("screenshot", object{"filename": name + ".png"})
	}
}

// listed names the files of a route, newest first.
func listed(c *harness.Client, route string) []string {
	names := []string{}
	for _, file := range harness.Read[files.Listing](c, route).Files {
		names = append(names, file.Name)
	}
	return names
}

func want[T any](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if !reflect.DeepEqual(got, wanted) {
		t.Errorf("%s: got %+v, want %+v", what, got, wanted)
	}
}
