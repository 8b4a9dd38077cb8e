package rest

import (
	"cmp"
	"io"
	"net/http"
	"sync"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/api/httpjson"
	"selenium-flow/shared/aws/logs/calllog"
)

const titlePage = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>Selenium Flow</title>
<h1>Selenium Flow</h1>
</html>
`

// addPages serves the title page and the OpenAPI document, which is built when
// first asked for so that no start pays for it.
func (s *Server) addPages() {
	o := s.options
	s.add(http.MethodGet, "/{$}", title)
	if o.RoutePrefix != "" {
		s.add(http.MethodGet, o.RoutePrefix, title)
	}
	s.add(http.MethodGet, o.RoutePrefix+"/admin", func(w http.ResponseWriter, _ *http.Request, line *calllog.Line) error {
		line.Tool, line.Routine, line.Status = "title", true, http.StatusFound
		// Relative, so that it holds behind a stage and behind CloudFront.
		w.Header().Set("Location", "./")
		w.WriteHeader(http.StatusFound)
		_, _ = io.WriteString(w, "The admin site is at ./\n")
		return nil
	})

	document := sync.OnceValue(func() OpenAPI {
		return DescribeOpenAPI(o.Registry, probes(), o.Version, !o.Guard.IsOff())
	})
	s.add(http.MethodGet, o.RoutePrefix+"/openapi.json", func(w http.ResponseWriter, r *http.Request, line *calllog.Line) error {
		line.Tool, line.Routine = "openapi", true
		body, err := document().JSON(s.baseURL(r))
		if err == nil {
			httpjson.Write(w, http.StatusOK, body)
		}
		return err
	})
	s.add(http.MethodGet, o.RoutePrefix+"/openapi.yaml", func(w http.ResponseWriter, r *http.Request, line *calllog.Line) error {
		line.Tool, line.Routine = "openapi", true
		body, err := document().YAML(s.baseURL(r))
		if err == nil {
			w.Header().Set("Content-Type", "application/yaml")
			_, _ = w.Write(body)
		}
		return err
	})
}

func title(w http.ResponseWriter, _ *http.Request, line *calllog.Line) error {
	line.Tool, line.Routine = "title", true
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'")
	_, _ = io.WriteString(w, titlePage)
	return nil
}

// baseURL is where the client reaches the routes, stage and prefix included.
func (s *Server) baseURL(r *http.Request) string {
	return cmp.Or(s.options.PublicBaseURL, caller.BaseURL(r)) + s.options.RoutePrefix
}
