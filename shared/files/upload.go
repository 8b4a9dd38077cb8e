package files

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"path"
	"time"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/aws/objects"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/config/topology"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/wait/parallel"
)

const (
	// uploadStartsWithin is how long an upload's URL works, and uploadEndsWithin how
	// long its name is held.
	uploadStartsWithin = 15 * time.Minute
	uploadEndsWithin   = 3 * time.Hour
	// maxAwaited bounds the uploads that each listing has to look for.
	maxAwaited = 100
)

// Upload says where to send a file.
type Upload struct {
	URL      string `json:"url" scrub:"-" doc:"PUT the bytes here, with no token."`
	Method   string `json:"method" scrub:"-"`
	Expires  int64  `json:"expires" doc:"Epoch seconds by which the PUT must start."`
	MaxBytes int64  `json:"max_bytes"`
	Name     string `json:"name" scrub:"-" doc:"With a number, if the name was taken."`
	URI      string `json:"uri" scrub:"-" doc:"The file's, once the PUT has succeeded."`
}

// RequestUpload holds a name in Files, and presigns the upload. A size of 0 is not known.
func (s *Service) RequestUpload(ctx context.Context, who caller.Caller, name string, size int64) (Upload, error) {
	if size > MaxSize {
		return Upload{}, fault.New(fault.TooLarge, "A file is at most %d MiB. Split it, or compress it.", MaxSize>>20)
	}
	waiting, err := s.Store.PendingFiles(ctx, who.Workspace)
	if err == nil && len(waiting) >= maxAwaited {
		if err = s.finish(ctx, waiting); err == nil {
			waiting, err = s.Store.PendingFiles(ctx, who.Workspace)
		}
	}
	if err != nil {
		return Upload{}, err
	}
	if len(waiting) >= maxAwaited {
		return Upload{}, fault.New(fault.Busy, "This workspace has %d uploads that were requested and not sent. Send them, or wait three hours for them to lapse.", maxAwaited)
	}
	id, until := rand.Text(), time.Now().Add(uploadEndsWithin)
	f := s.newFile(who.Workspace, Ref{Kept, name}, id, 0)
	// The claim outlasts the pending record, and an upload that came while the server was off.
	f.Awaited, f.Expires = true, until.AddDate(0, 0, 2).UnixMilli()
	if f, err = s.claim(ctx, who.Workspace, Kept, f); err != nil {
		return Upload{}, err
	}
	a := store.PendingFile{Workspace: who.Workspace, ID: id, Source: f, Target: f.Name, Until: until.UnixMilli(), Key: store.RefOf(who.Grant)}
	if _, err = s.Store.AddPendingFile(ctx, a); err == nil && who.Grant != nil {
		err = s.Store.NoteUploadIn(ctx, who.Workspace, a.Key, time.UnixMilli(f.Expires))
	}
	if err != nil {
		return Upload{}, err
	}
	startBy := endWith(who, time.Now().Add(uploadStartsWithin+time.Second))
	link, err := s.Objects.WriteURL(ctx, uploadKey(a), size, max(time.Until(startBy).Truncate(time.Second), time.Second))
	return Upload{
		URL: link, Method: http.MethodPut, Expires: min(startBy.Unix(), time.Now().Add(uploadStartsWithin).Unix()), MaxBytes: MaxSize,
		Name: f.Name, URI: Ref{Kept, f.Name}.URI(),
	}, err
}

// uploadKey is not the file's own, which a second PUT could otherwise change.
func uploadKey(a store.PendingFile) string {
	return path.Join(topology.UploadsFolder, a.Workspace, a.ID)
}

// FinishUploadsOf takes in what has arrived for a key. It comes before the key is revoked,
// after which nothing more is taken.
func (s *Service) FinishUploadsOf(ctx context.Context, key store.KeyRef) error {
	workspaces, err := s.Store.UploadWorkspaces(ctx, key)
	return errors.Join(err, parallel.Each(8, workspaces, func(workspace string) error { return s.finishPending(ctx, workspace) }))
}

// revoked is how an upload ends with its key, since S3 cannot recall a URL. For a key that
// has only expired, the URL has too, so whatever has arrived was sent in time.
func (s *Service) revoked(ctx context.Context, a store.PendingFile) (bool, error) {
	if a.Key.ID == "" {
		return false, nil
	}
	k, err := s.Store.Key(ctx, a.Key.Name)
	return err == nil && k.ID != a.Key.ID, err
}

// finishUpload leaves the pending record while the upload may still come.
func (s *Service) finishUpload(ctx context.Context, a store.PendingFile) error {
	folder := Kept.in(a.Workspace)
	size, err := s.Objects.Size(ctx, uploadKey(a))
	missing := errors.Is(err, objects.ErrMissing)
	if err != nil && !missing {
		return err
	}
	// Asked after the size, so that a key which stands now stood when the bytes came.
	revoked, err := s.revoked(ctx, a)
	if err != nil || missing && !revoked && time.Now().UnixMilli() < a.Until {
		return err
	}
	held, err := s.Store.File(ctx, folder, a.Target)
	switch {
	case err != nil || !held.Awaited || held.Object != a.Source.Object:
	case missing, revoked:
		err = s.Store.DropFile(ctx, folder, held)
	case size > MaxSize:
		// The claim stays until it expires, to say why there is no file.
		held.Size = size
		_, err = s.Store.ClaimFile(ctx, folder, held, "")
	default:
		if err = s.copyIn(ctx, a.Workspace, uploadKey(a), held.Object); err == nil {
			held.Awaited, held.Size, held.Created, held.Expires = false, size, time.Now().UnixMilli(), store.Forever.UnixMilli()
			_, err = s.Store.ClaimFile(ctx, folder, held, "")
		} else if errors.Is(err, objects.ErrMissing) {
			return nil // Another has finished meanwhile.
		}
	}
	if err != nil {
		return err
	}
	fault.Note(ctx, "could not delete a finished upload", s.Objects.Delete(ctx, uploadKey(a)))
	return s.Store.RemovePendingFile(ctx, a)
}
