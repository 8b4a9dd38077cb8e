package tools

import (
	"context"
	"net/http"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/files"
)

type variables = map[string]string

func get(path string) registry.Route { return registry.Route{Method: http.MethodGet, Path: path} }

var paged = []string{"before"}

func fileResources(f *files.Service) []registry.Resource {
	return []registry.Resource{
		keptFiles(f), folder(f, files.Screenshots, "Saved screenshots"), folder(f, files.Recordings, "Recordings"), downloads(f),
		content(f, files.Kept, "A kept file"), content(f, files.Screenshots, "A saved screenshot"),
		content(f, files.Recordings, "A recording"), content(f, files.Downloads, "A download"),
		downloadsFolder(f), inDownloadsFolder(f),
	}
}

func keptFiles(f *files.Service) registry.Resource {
	return registry.DefineResource(registry.Resource{
		URI: files.Kept.URI, Name: "Files", Query: paged, Route: get("/files"),
		Description: "Kept files and prints, newest first, with links, and the other folders.",
		Component:   "files",
	}, inWorkspace(func(ctx context.Context, call registry.Call, vars variables) (files.Overview, error) {
		return f.Overview(ctx, call.Caller, vars["before"])
	}))
}

func folder(f *files.Service, of files.Folder, name string) registry.Resource {
	return registry.DefineResource(registry.Resource{
		URI: of.URI, Name: name, Query: paged, Route: get("/files/" + of.Name),
		Description: name + ", newest first. They expire unless kept.",
		Component:   "folder",
	}, inWorkspace(func(ctx context.Context, call registry.Call, vars variables) (files.Listing, error) {
		return f.List(ctx, call.Caller, of, vars["before"])
	}))
}

func downloads(f *files.Service) registry.Resource {
	return registry.DefineResource(registry.Resource{
		URI: files.Downloads.URI, Name: "Downloads", Query: paged, Route: get("/browser/downloads"),
		Description: "The open browser's finished downloads, newest first. They go with it unless kept.",
		Component:   "folder",
		InSession:   true,
	}, inWorkspace(func(ctx context.Context, call registry.Call, vars variables) (files.Listing, error) {
		listing, err := f.ListDownloads(ctx, call, vars["before"])
		if err == nil && !*listing.Browser {
			err = files.ErrNoBrowser
		}
		return listing, err
	}))
}

func content(f *files.Service, of files.Folder, name string) registry.Resource {
	r := registry.Resource{URI: of.URI + "/{name}", Name: name, MIME: fileContent, Description: "The file's content, up to 4 MiB.", InSession: of == files.Downloads}
	return registry.DefineResource(r, inWorkspace(func(ctx context.Context, call registry.Call, vars variables) (any, error) {
		return readFile(ctx, f, call, files.Ref{Folder: of, File: vars["name"]}, vars)
	}))
}

// downloadsFolder lists the downloads beside the workspace's other folders.
func downloadsFolder(f *files.Service) registry.Resource {
	return registry.DefineResource(registry.Resource{
		URI: "workspace://files/downloads", Unlisted: true, Query: paged, Route: get("/files/downloads"),
		Description: "The same as session://downloads, but empty when no browser is open.",
		Component:   "folder",
	}, inWorkspace(func(ctx context.Context, call registry.Call, vars variables) (files.Listing, error) {
		return f.ListDownloads(ctx, call, vars["before"])
	}))
}

func inDownloadsFolder(f *files.Service) registry.Resource {
	r := content(f, files.Downloads, "A download")
	r.URI, r.Unlisted, r.InSession = "workspace://files/downloads/{name}", true, false
	return r
}
