package store

import (
	"context"
	"time"

	"selenium-flow/shared/topology"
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

// AddPendingFile returns the mark as it is stored, which may be an earlier one's.
func (s *Store) AddPendingFile(ctx context.Context, a PendingFile) (PendingFile, error) {
	_, err := s.apply(ctx, a.item(), change{
		update: "SET v = :format, #workspace = :workspace, id = :id, origin = :origin, original = :original, awaited_until = :until, asked_by = :key, " +
			"#target = if_not_exists(#target, :target), #list = :list, #order = :order",
		aliases: aliases{"#workspace": "workspace", "#target": "target", "#list": topology.ListPartitionKey, "#order": topology.ListSortKey},
		values: values{
			":format": number(format), ":workspace": text(a.Workspace), ":id": text(a.ID), ":origin": text(a.From), ":original": encode(a.Source),
			":until": number(a.Until), ":key": encode(a.Key), ":target": text(a.Target), ":list": text(allPending), ":order": text(a.Workspace + " " + a.ID),
		},
	}, &a)
	return a, err
}

const uploadsPrefix = "uploads#"

// NoteUploadIn records that a key has an upload in a workspace. The index of marks cannot
// serve a revocation, since it may miss the last moments.
func (s *Store) NoteUploadIn(ctx context.Context, workspace string, k KeyRef, expires time.Time) error {
	_, err := s.apply(ctx, key(ofKey(k.ID), uploadsPrefix+workspace), change{
		update: "SET v = :format, #workspace = :workspace, expires = :expires", aliases: aliases{"#workspace": "workspace"},
		values: values{":format": number(format), ":workspace": text(workspace), ":expires": expiry(expires)},
	}, nil)
	return err
}

// UploadWorkspaces lists the workspaces in which a key may have uploads that are not finished.
func (s *Store) UploadWorkspaces(ctx context.Context, k KeyRef) (workspaces []string, err error) {
	in := startingWith("", uploadsPrefix)
	in.ExpressionAttributeValues[":partition"] = text(ofKey(k.ID))
	notes, err := query[struct {
		Workspace string `json:"workspace"`
	}](ctx, s, in)
	for _, note := range notes {
		workspaces = append(workspaces, note.Workspace)
	}
	return workspaces, err
}

// RetargetPendingFile gives a mark another name to try, unless someone else has. It returns the
// mark as it then is, which has no ID once the job is done.
func (s *Store) RetargetPendingFile(ctx context.Context, a PendingFile, name string) (now PendingFile, err error) {
	_, err = s.apply(ctx, a.item(), change{
		update: "SET #target = :next", condition: "#target = :read",
		aliases: aliases{"#target": "target"}, values: values{":next": text(name), ":read": text(a.Target)},
	}, nil)
	if err == nil {
		err = s.get(ctx, a.item(), &now)
	}
	return now, err
}

// PendingFile reads one mark, which has no ID once the job is done.
func (s *Store) PendingFile(ctx context.Context, workspace, id string) (a PendingFile, err error) {
	err = s.get(ctx, PendingFile{Workspace: workspace, ID: id}.item(), &a)
	return a, err
}

// RemovePendingFile is for when the job is done.
func (s *Store) RemovePendingFile(ctx context.Context, a PendingFile) error {
	_, err := s.remove(ctx, a.item(), change{})
	return err
}

// PendingFiles lists a workspace's marks.
func (s *Store) PendingFiles(ctx context.Context, workspace string) ([]PendingFile, error) {
	return query[PendingFile](ctx, s, startingWith(workspace, pendingPrefix))
}

// AllPendingFiles lists every workspace's marks, as the index has them.
func (s *Store) AllPendingFiles(ctx context.Context) ([]PendingFile, error) {
	return query[PendingFile](ctx, s, listed(allPending))
}
