package rest

import (
	"cmp"
	"context"
	"net/http"
	"sync"
	"time"

	"selenium-flow/shared/api/httpjson"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/logs/calllog"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/fault"
)

// Grid is what the ops routes ask of the Selenium Grid.
type Grid interface {
	// Address holds no credentials.
	Address() string
	Status(context.Context) (grid.Status, error)
}

const (
	storeKind = "dynamodb"
	// readyFor keeps a route that needs no token from loading the Grid.
	readyFor     = 2 * time.Second
	readyTimeout = 3 * time.Second
)

type alive struct {
	Status string `json:"status"`
}

type readiness struct {
	Status     string `json:"status" doc:"ok when the Grid answers, else degraded."`
	Grid       string `json:"grid" doc:"The Grid's address, or fleet."`
	GridReady  bool   `json:"grid_ready" doc:"False while there is no room for a browser."`
	Browsers   *int   `json:"browsers" doc:"How many are open; null when the Grid does not answer."`
	Workspaces string `json:"workspaces" doc:"The kind of store."`
	Error      string `json:"error,omitempty" doc:"Why it is degraded."`
}

type info struct {
	Name       string `json:"name"`
	Version    string `json:"version"`
	Mount      string `json:"mount" doc:"The route prefix."`
	MCP        string `json:"mcp" doc:"The MCP endpoint's path."`
	Grid       string `json:"grid" doc:"The Grid's address, or fleet."`
	Workspaces string `json:"workspaces" doc:"The kind of store."`
}

// probes describes the ops routes for the OpenAPI document.
func probes() []Probe {
	return []Probe{
		{Name: "health", Summary: "Whether the server answers, whatever the Grid's state", Result: registry.SchemaOf[alive]()},
		{Name: "started", Summary: "Whether the server has started", Result: registry.SchemaOf[alive]()},
		{Name: "ready", Summary: "Whether the Grid answers", Result: registry.SchemaOf[readiness](), Degrades: true},
		{Name: "info", Summary: "What this server is, and where its parts are", Result: registry.SchemaOf[info]()},
	}
}

func (s *Server) addOps() {
	o := s.options
	cache := &gridCache{grid: o.Grid}
	s.addProbe("health", func(context.Context) (any, error) { return alive{"ok"}, nil })
	s.addProbe("started", func(context.Context) (any, error) { return alive{"started"}, nil })
	s.addProbe("info", func(context.Context) (any, error) {
		return info{"selenium-flow", o.Version, cmp.Or(o.RoutePrefix, "/"), o.RoutePrefix + "/mcp", o.Grid.Address(), storeKind}, nil
	})
	s.addProbe("ready", func(ctx context.Context) (any, error) {
		status, err := cache.status(ctx)
		if err != nil {
			return readiness{Status: "degraded", Grid: o.Grid.Address(), Workspaces: storeKind, Error: fault.From(err).Text}, err
		}
		return readiness{Status: "ok", Grid: o.Grid.Address(), GridReady: status.Ready, Browsers: &status.Sessions, Workspaces: storeKind}, nil
	})
}

// addProbe serves read's answer at the root and under the prefix: with a 503
// if it comes with an error.
func (s *Server) addProbe(name string, read func(context.Context) (any, error)) {
	serve := func(w http.ResponseWriter, r *http.Request, line *calllog.Line) error {
		line.Tool, line.Routine = name, true
		result, degraded := read(r.Context())
		body, err := registry.Encode(result)
		if err != nil {
			return err
		}
		if degraded != nil {
			line.Fail(degraded)
			line.Status = http.StatusServiceUnavailable
		}
		httpjson.Write(w, line.Status, body)
		return nil
	}
	s.add(http.MethodGet, "/"+name, serve)
	if s.options.RoutePrefix != "" {
		s.add(http.MethodGet, s.options.RoutePrefix+"/"+name, serve)
	}
}

// gridCache remembers the Grid's last answer, or its silence, for readyFor.
type gridCache struct {
	grid Grid

	mu    sync.Mutex
	until time.Time
	last  grid.Status
	err   error
}

func (c *gridCache) status(ctx context.Context) (grid.Status, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Now().After(c.until) {
		ctx, cancel := context.WithTimeout(ctx, readyTimeout)
		defer cancel()
		c.last, c.err = c.grid.Status(ctx)
		// The wall clock, since the monotonic one may stand still in a frozen Lambda.
		c.until = time.Now().Add(readyFor).Round(0)
	}
	return c.last, c.err
}
