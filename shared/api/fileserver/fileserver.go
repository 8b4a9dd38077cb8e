// Package fileserver answers signed links. What it sends was written by pages, so
// nothing of it may run on this origin.
package fileserver

import (
	"bytes"
	"fmt"
	"html"
	"log/slog"
	"math"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"selenium-flow/shared/access/auth"
	"selenium-flow/shared/api/httpjson"
	"selenium-flow/shared/aws/logs/calllog"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/files"
	"selenium-flow/shared/text/names"
)

// Server is the handler of every link.
type Server struct {
	Files *files.Service
	// Guard is asked only about the request's Host and Origin.
	Guard auth.Guard
	Log   *slog.Logger
}

func (s Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	line := calllog.Begin()
	line.Tool, line.Routine = "link", true
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Referrer-Policy", "no-referrer")
	if err := s.serve(w, r, line); err != nil {
		line.Fail(err)
		refuse(w, r, err)
	}
	line.Write(r.Context(), s.Log)
}

func (s Server) serve(w http.ResponseWriter, r *http.Request, line *calllog.Line) error {
	if err := s.Guard.Anyone(r); err != nil {
		return err
	}
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", "GET, HEAD")
		return fault.New(fault.WrongMethod, "A link takes only GET and HEAD.")
	}
	target, left, err := s.Files.Links.Check(r.URL)
	if err != nil {
		return err
	}
	line.Workspace, _ = names.Workspace(target.Workspace)
	kind := files.TypeOf(target.Name)
	// S3 cannot send a policy, so from there a file that could run script is only saved.
	fromBucket := "inline"
	if policy(kind) == sandboxed {
		fromBucket = "attachment"
	}
	served, err := s.Files.Serve(r.Context(), target, disposition(fromBucket, target.Name), left)
	if err != nil {
		return err
	}
	if served.Location != "" {
		w.Header().Set("Cache-Control", "no-store")
		http.Redirect(w, r, served.Location, http.StatusFound)
		return nil
	}
	if rules := policy(kind); rules != "" {
		w.Header().Set("Content-Security-Policy", rules)
	}
	if files.IsText(kind) && utf8.Valid(served.Content) {
		kind += "; charset=utf-8"
	}
	w.Header().Set("Content-Type", kind)
	w.Header().Set("Content-Disposition", disposition("inline", target.Name))
	// A name can come to mean another file, so a copy is not trusted for long.
	w.Header().Set("Cache-Control", fmt.Sprintf("private, max-age=%.0f", math.Floor(min(served.Lasts, time.Minute).Seconds())))
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(served.Content))
	return nil
}

const (
	sandboxed = "sandbox; default-src 'none'; img-src data:; style-src 'unsafe-inline'; font-src data:"
	noScript  = "default-src 'none'; img-src 'self' data:; media-src 'self'; style-src 'unsafe-inline'"
)

// policy spares what a browser will not show in a sandbox, and runs nothing.
func policy(contentType string) string {
	switch family, _, _ := strings.Cut(contentType, "/"); {
	case contentType == "application/pdf":
		return ""
	case family == "image" && contentType != "image/svg+xml", family == "video", family == "audio":
		return noScript
	}
	return sandboxed
}

var unsafeInHeader = regexp.MustCompile(`[^A-Za-z0-9 ._()-]`)

func disposition(kind, name string) string {
	return fmt.Sprintf(`%s; filename="%s"; filename*=UTF-8''%s`, kind, unsafeInHeader.ReplaceAllString(name, "_"), strings.ReplaceAll(url.QueryEscape(name), "+", "%20"))
}

const refusalPage = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark">
<title>No file · Selenium Flow</title>
<body style="font: 16px/1.5 system-ui, sans-serif; max-width: 32em; margin: 20vh auto; padding: 0 1em">
<h1 style="font-size: 1.25em">This file cannot be shown</h1>
<p>%s</p>
</html>
`

// refuse answers a person with a page, and a program with JSON.
func refuse(w http.ResponseWriter, r *http.Request, err error) {
	if !strings.Contains(r.Header.Get("Accept"), "text/html") {
		httpjson.Fail(w, err)
		return
	}
	failure := fault.From(err)
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", sandboxed)
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(failure.Kind.Status())
	fmt.Fprintf(w, refusalPage, html.EscapeString(failure.Text))
}
