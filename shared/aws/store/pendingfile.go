package store

import (
	"context"
	"time"
)

const (
	pendingPrefix = "arrival#"
	allPending    = "arrivals"
)

// PendingFile marks an object that is on its way to a name in a workspace's kept files: by a
// move, by an upload, or because a later file takes its own. Whoever meets it finishes the job.
type PendingFile struct {
	Workspace string `json:"workspace"`
	// ID is the same for every keep of one file.
	ID string `json:"id"`
	// From is the source's folder, and empty for an upload.
	From   string `json:"origin"`
	Source File   `json:"original"`
	// Target is the name that it tries to get.
	Target string `json:"target"`
	// Until is when, in epoch milliseconds, an upload or a later file that has not come is given up.
	Until int64 `json:"awaited_until"`
	// Key is the one that asked for an upload, if one did.
	Key KeyRef `json:"asked_by"`
}

func (a PendingFile) item() item { return inWorkspace(a.Workspace, pendingPrefix+a.ID) }

// AddPendingFile returns it as it is stored, which may be an earlier one's.
func (s *Store) AddPendingFile(ctx context.Context, a PendingFile) (PendingFile, error) {
	err := s.write(ctx, a.item(), change{
		set: attrs{
			"v": format, "workspace": a.Workspace, "id": a.ID, "origin": a.From, "original": a.Source, "awaited_until": a.Until, "asked_by": a.Key,
			"target": ifAbsent("target", a.Target), listKey: allPending, orderKey: a.Workspace + " " + a.ID,
		},
		into: &a,
	})
	return a, err
}

const uploadsPrefix = "uploads#"

// NoteUploadIn records that a key has an upload in a workspace. The index of pending files cannot
// serve a revocation, since it may miss the last moments.
func (s *Store) NoteUploadIn(ctx context.Context, workspace string, k KeyRef, expires time.Time) error {
	return s.write(ctx, key(ofKey(k.ID), uploadsPrefix+workspace), change{set: attrs{"v": format, "workspace": workspace, "expires": expiry(expires)}})
}

// UploadWorkspaces lists the workspaces in which a key may have uploads that are not finished.
func (s *Store) UploadWorkspaces(ctx context.Context, k KeyRef) (workspaces []string, err error) {
	notes, err := query[struct {
		Workspace string `json:"workspace"`
	}](ctx, s, inTable(ofKey(k.ID), sortKey.BeginsWith(uploadsPrefix)))
	for _, note := range notes {
		workspaces = append(workspaces, note.Workspace)
	}
	return workspaces, err
}

// RetargetPendingFile gives it another name to try, unless someone else has. It returns the
// record as it then is, which has no ID once the job is done.
func (s *Store) RetargetPendingFile(ctx context.Context, a PendingFile, name string) (now PendingFile, err error) {
	if err = s.write(ctx, a.item(), change{set: attrs{"target": name}, when: is("target", a.Target)}); err == nil {
		err = s.get(ctx, a.item(), &now)
	}
	return now, err
}

// PendingFile reads one, which has no ID once the job is done.
func (s *Store) PendingFile(ctx context.Context, workspace, id string) (a PendingFile, err error) {
	err = s.get(ctx, PendingFile{Workspace: workspace, ID: id}.item(), &a)
	return a, err
}

// RemovePendingFile is for when the job is done.
func (s *Store) RemovePendingFile(ctx context.Context, a PendingFile) error {
	_, err := s.remove(ctx, a.item(), always)
	return err
}

// PendingFiles lists a workspace's.
func (s *Store) PendingFiles(ctx context.Context, workspace string) ([]PendingFile, error) {
	return query[PendingFile](ctx, s, startingWith(workspace, pendingPrefix))
}

// AllPendingFiles lists every workspace's, as the index has them.
func (s *Store) AllPendingFiles(ctx context.Context) ([]PendingFile, error) {
	return query[PendingFile](ctx, s, inIndex(allPending))
}
