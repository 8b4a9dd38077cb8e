package tools

import (
	"cmp"
	"context"
	"net/http"
	"path"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/browsing/session"
	"selenium-flow/shared/files"
	"selenium-flow/shared/text/names"
)

func fileGroup(s Services) group {
	f := s.Files
	return group{
		rows:      []registry.Row{printPage(s.Sessions, f), waitForDownload(s.Sessions), keepFile(f), requestUpload(f), keepAtRoute(f), describeAtRoute(f)},
		resources: fileResources(f),
	}
}

// fileNamed is the optional name of a file that a tool makes.
type fileNamed struct {
	Filename string `json:"filename"`
}

func (n fileNamed) Validate() error {
	if n.Filename == "" {
		return nil
	}
	return names.File(n.Filename)
}

// or gives the name, which ends in the usual one's extension.
func (n fileNamed) or(usual string) string {
	name := cmp.Or(n.Filename, usual)
	if extension := path.Ext(usual); files.TypeOf(name) != files.TypeOf(extension) {
		name = names.FitFile(name + extension)
	}
	return name
}

type printArgs struct {
	Format string `json:"format" default:"pdf" enum:"pdf,html"`
	fileNamed
	Landscape  bool `json:"landscape" default:"false"`
	Background bool `json:"background" default:"false"`
	onPage
}

func (a printArgs) Validate() error { return all(a.fileNamed.Validate(), a.onPage.Validate()) }

type printResult struct {
	File   files.Entry `json:"file"`
	Format string      `json:"format" scrub:"-"`
	Bytes  int         `json:"bytes"`
	outcome
}

func printPage(s *session.Service, f *files.Service) registry.Row {
	return sessionAction(s, registry.Spec{
		Name:        "print",
		Title:       "Save the page",
		Description: "Save the page in workspace://files as a PDF, or as HTML in its present state.",
		Route:       post("print"),
		Step:        true,
		Looks:       true,
	}, func(ctx context.Context, r *session.Running, in printArgs, out *printResult) (err error) {
		var content []byte
		if in.Format == "html" {
			content, err = r.HTML(ctx)
		} else {
			content, err = r.Browser().PDF(ctx, in.Landscape, in.Background)
		}
		if err != nil {
			return err
		}
		out.Format, out.Bytes = in.Format, len(content)
		out.File, err = f.Save(ctx, r.Call().Caller, files.Ref{Folder: files.Kept, File: in.or("page." + in.Format)}, content)
		return err
	})
}

type waitForDownloadArgs struct {
	Name string `json:"name" max:"255" language:"glob" doc:"May hold *. Default: any."`
	withTimeout
}

type waitForDownloadResult struct {
	File files.Entry `json:"file"`
	outcome
}

func waitForDownload(s *session.Service) registry.Row {
	return sessionAction(s, registry.Spec{
		Name:        "wait_for_download",
		Title:       "Wait for a download",
		Description: "Wait until a download is complete; one that has just finished counts. It goes with the browser unless you keep_file it.",
		Route:       post("wait-for-download"),
		Step:        true,
		Hints:       registry.Hints{ReadOnly: true},
	}, func(ctx context.Context, r *session.Running, in waitForDownloadArgs, out *waitForDownloadResult) (err error) {
		out.File, err = r.WaitForDownload(ctx, in.Name, in.limit())
		return err
	})
}

type keepArgs struct {
	URI string `json:"uri" required:"true" max:"4096"`
}

func keepFile(f *files.Service) registry.Row {
	return registry.Define(registry.Spec{
		Name:        "keep_file",
		Title:       "Keep a file",
		Description: "Keep a download or screenshot for good in workspace://files. An earlier file of its name gets a number. The result's url is a link for a person.",
		Route:       registry.Route{Method: http.MethodPost, Path: "/files/keep"},
		Hints:       registry.Hints{Destructive: true},
		InSession:   true,
	}, inWorkspace(func(ctx context.Context, call registry.Call, in keepArgs) (files.KeptFile, error) {
		session, uri := files.SplitURI(in.URI)
		ref, err := files.ParseURI(uri)
		if err == nil {
			call, err = inSession(call, session)
		}
		if err != nil {
			return files.KeptFile{}, err
		}
		return f.Keep(ctx, call, ref)
	}))
}

// fileAtRoute is a file as a REST path names it.
type fileAtRoute struct {
	Folder string `json:"folder" required:"true" enum:"files,screenshots,recordings,downloads"`
	Name   string `json:"name" required:"true"`
}

func (a fileAtRoute) Validate() error { return names.File(a.Name) }

func (a fileAtRoute) ref() files.Ref {
	folder, _ := files.Named(a.Folder)
	return files.Ref{Folder: folder, File: a.Name}
}

func keepAtRoute(f *files.Service) registry.Row {
	return registry.Define(registry.Spec{
		Name: "keep_file_at", Title: "Keep a file, by its folder and name", Description: "The same as keep_file.", HTTPOnly: true,
		Route: registry.Route{Method: http.MethodPut, Path: "/files/{folder}/{name}/kept"},
	}, inWorkspace(func(ctx context.Context, call registry.Call, in fileAtRoute) (files.KeptFile, error) {
		return f.Keep(ctx, call, in.ref())
	}))
}

func describeAtRoute(f *files.Service) registry.Row {
	return registry.Define(registry.Spec{
		Name: "describe_file", Title: "Describe a file", Description: "One file's entry, with a new link to its content.", HTTPOnly: true,
		Route: registry.Route{Method: http.MethodGet, Path: "/files/{folder}/{name}"},
	}, inWorkspace(func(ctx context.Context, call registry.Call, in fileAtRoute) (files.Entry, error) {
		return f.Describe(ctx, call, in.ref())
	}))
}

type requestUploadArgs struct {
	Filename string `json:"filename" required:"true"`
	Size     int    `json:"size" min:"0" doc:"Bytes, if known."`
}

func (a requestUploadArgs) Validate() error { return names.File(a.Filename) }

func requestUpload(f *files.Service) registry.Row {
	return registry.Define(registry.Spec{
		Name:        "request_upload",
		Title:       "Request an upload",
		Description: "Get a url to PUT a file of up to 256 MiB to (curl -T), and the uri that upload_file then takes as file.",
		Route:       registry.Route{Method: http.MethodPost, Path: "/files/uploads"},
		Hints:       registry.Hints{ClosedWorld: true},
	}, inWorkspace(func(ctx context.Context, call registry.Call, in requestUploadArgs) (files.Upload, error) {
		return f.RequestUpload(ctx, call.Caller, in.Filename, int64(in.Size))
	}))
}
