package admin

import (
	"cmp"
	"context"
	"net/http"

	"golang.org/x/sync/errgroup"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/files"
	"selenium-flow/shared/text/names"
)

func (p Parts) fileRoutes() routes {
	return routes{
		reads: []registry.Resource{
			readSession(p, "/files", p.allFiles),
			readSession(p, "/folders/{folder}", func(ctx context.Context, call registry.Call, vars variables) (files.Listing, error) {
				folder, found := files.Named(vars["folder"])
				if !found {
					return files.Listing{}, fault.New(fault.NotFound, "The folders are downloads, screenshots, recordings and files.")
				}
				return p.list(ctx, call, folder, vars["before"])
			}, "before"),
		},
		changes: []registry.Row{
			changeSession(http.MethodPost, workspacePath+"/files/{folder}/{name}/keep", unaudited, func(ctx context.Context, call registry.Call, in keepArgs) (files.KeptFile, error) {
				folder, _ := files.Named(in.Folder)
				return p.Files.Keep(ctx, p.callIn(call, in.Key), files.Ref{Folder: folder, File: in.Name})
			}),
			changeSession(http.MethodDelete, workspacePath+"/files/{name}", "file.delete", p.deleteFile),
			change(http.MethodPost, workspacePath+"/uploads", unaudited, func(ctx context.Context, call registry.Call, in uploadArgs) (files.Upload, error) {
				return p.Files.RequestUpload(ctx, p.callIn(call, in.Key).Caller, names.FitFile(in.Filename), int64(in.Size))
			}),
		},
	}
}

func (p Parts) list(ctx context.Context, call registry.Call, folder files.Folder, before string) (files.Listing, error) {
	if folder == files.Downloads {
		return p.Files.ListDownloads(ctx, call, before)
	}
	return p.Files.List(ctx, call.Caller, folder, before)
}

// Files has the first page of each folder.
type Files struct {
	Key         string        `json:"key"`
	Workspace   Row           `json:"workspace"`
	Browser     bool          `json:"browser"`
	Downloads   []files.Entry `json:"downloads"`
	Screenshots []files.Entry `json:"screenshots"`
	Recordings  []files.Entry `json:"recordings"`
	Files       []files.Entry `json:"files"`
}

func (p Parts) allFiles(ctx context.Context, call registry.Call, _ variables) (Files, error) {
	all := Files{Key: call.Caller.Workspace}
	var reads errgroup.Group
	reads.Go(func() (err error) {
		all.Workspace, err = p.rowOf(ctx, call)
		return err
	})
	for folder, into := range map[files.Folder]*[]files.Entry{files.Downloads: &all.Downloads, files.Screenshots: &all.Screenshots, files.Recordings: &all.Recordings, files.Kept: &all.Files} {
		reads.Go(func() error {
			listing, err := p.list(ctx, call, folder, "")
			if *into = listing.Files; listing.Browser != nil {
				all.Browser = *listing.Browser
			}
			return err
		})
	}
	err := reads.Wait()
	return all, err
}

type oneFile struct {
	inWorkspace
	Name string `json:"name" required:"true"`
}

func (f *oneFile) Validate() error {
	return cmp.Or(f.inWorkspace.Validate(), names.File(f.Name))
}

type keepArgs struct {
	oneFile
	Folder string `json:"folder" required:"true" enum:"files,screenshots,recordings,downloads"`
}

type uploadArgs struct {
	inWorkspace
	Filename string `json:"filename" required:"true" max:"4096"`
	Size     int    `json:"size" min:"0" max:"9000000000000000"`
}

type deleteFileArgs struct {
	oneFile
	// UpTo is the created of the file, or of the newest that the operator has seen in the folder.
	UpTo int `json:"up_to" min:"0" max:"9000000000000000"`
}

// deletedFiles has the first three fields for a file, and the others for a folder.
type deletedFiles struct {
	Deleted   *bool  `json:"deleted,omitempty"`
	Workspace string `json:"workspace,omitempty"`
	Name      string `json:"name,omitempty"`
	Success   bool   `json:"success,omitempty"`
	Key       string `json:"key,omitempty"`
	Cleared   *int   `json:"cleared,omitempty"`
}

func (p Parts) deleteFile(ctx context.Context, call registry.Call, in deleteFileArgs) (deletedFiles, error) {
	if folder, found := files.Named(in.Name); found && folder != files.Kept {
		cleared, err := p.Files.Clear(ctx, p.callIn(call, in.Key), folder, int64(in.UpTo))
		return deletedFiles{Success: true, Key: in.Key, Cleared: &cleared}, err
	}
	deleted, err := p.Files.Remove(ctx, in.Key, files.Ref{Folder: files.Kept, File: in.Name}, int64(in.UpTo))
	return deletedFiles{Deleted: &deleted, Workspace: in.Key, Name: in.Name}, err
}
