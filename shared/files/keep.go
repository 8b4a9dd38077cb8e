package files

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/diskfault"
	"selenium-flow/shared/aws/objects"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/wait/parallel"
)

// KeptFile is where a keep left a file.
type KeptFile struct {
	From string `json:"from" scrub:"-" doc:"The URI that it had."`
	Entry
	Earlier   *Entry `json:"earlier,omitempty" doc:"The file that had the name, under its new one."`
	Unchanged bool   `json:"unchanged,omitempty" doc:"Files had these bytes under this name already."`
	Note      string `json:"note,omitempty" scrub:"-"`
}

// Keep puts a file in Files under its own name, and gives an earlier file of that name a
// numbered one. It moves a screenshot or a recording, and copies a download or a run's file.
func (s *Service) Keep(ctx context.Context, call registry.Call, ref Ref) (KeptFile, error) {
	var f store.File
	var err error
	// id is the kept file's, unless one with the same bytes was there.
	id, who := rand.Text(), call.Caller
	switch {
	case ref.Folder == Kept:
		f, err = s.find(ctx, who, ref)
		f.Replaced, id = "", idOf(f.Object)
	case ref.Folder == Downloads:
		f, err = s.copyDownload(ctx, call, ref.File, id)
	case ref.run != "":
		f, err = s.copyStored(ctx, who, ref, id)
	default:
		f, id, err = s.move(ctx, who, ref)
	}
	if err != nil {
		return KeptFile{}, err
	}
	return s.describeKeep(ctx, call.Caller, ref, f, idOf(f.Object) != id)
}

func (s *Service) describeKeep(ctx context.Context, who caller.Caller, from Ref, f store.File, unchanged bool) (KeptFile, error) {
	kept := KeptFile{From: from.URI(), Entry: s.stored(who, Kept, f), Unchanged: unchanged}
	kept.Kept = true
	switch {
	case unchanged:
		kept.Note = fmt.Sprintf("%s was kept already, with the same bytes.", f.Name)
	case f.Name != from.File:
		kept.Note = fmt.Sprintf("It is kept as %s, because its own name is taken.", f.Name)
	case f.Replaced != "":
		earlier, err := s.keptByID(ctx, who.Workspace, f.Replaced)
		if err != nil || earlier.Object == "" || !mayRead(who, earlier) {
			return kept, err
		}
		kept.Earlier = new(s.stored(who, Kept, earlier))
		kept.Note = fmt.Sprintf("The earlier %s is now %s.", f.Name, earlier.Name)
	}
	return kept, nil
}

func (s *Service) copyStored(ctx context.Context, who caller.Caller, ref Ref, id string) (store.File, error) {
	source, err := s.find(ctx, who, ref)
	if err != nil {
		return store.File{}, err
	}
	return s.keepCopy(ctx, who.Workspace, s.incomingFrom(ctx, who.Workspace, source, id))
}

func (s *Service) incomingFrom(ctx context.Context, workspace string, source store.File, id string) *incoming {
	f := s.newFile(workspace, Ref{Kept, source.Name}, id, source.Size)
	f.Profiles = source.Profiles
	return &incoming{File: f, read: s.opener(ctx, source), write: func() error { return s.copyIn(ctx, workspace, source.Object, f.Object) }}
}

// keepCopy is for a file that no other process is keeping.
func (s *Service) keepCopy(ctx context.Context, workspace string, in *incoming) (f store.File, err error) {
	err = s.orphans().Change(ctx, []string{in.Object}, func() ([]string, error) {
		if f, err = s.takeName(ctx, workspace, in); errors.Is(err, errNameHeld) {
			if err = in.ensureWritten(); err == nil {
				f, err = s.claim(ctx, workspace, Kept, in.File)
			}
		}
		if in.written && f.Object != in.Object {
			return []string{in.Object}, err
		}
		return nil, err
	})
	return f, err
}

func (s *Service) copyIn(ctx context.Context, workspace, from, to string) error {
	if err := s.Store.KeepWorkspace(ctx, workspace); err != nil {
		return err
	}
	return s.Objects.Copy(ctx, from, to)
}

// move records the file as pending before it touches anything, so that from then on every reader
// of the workspace's files completes the move before it looks.
func (s *Service) move(ctx context.Context, who caller.Caller, ref Ref) (f store.File, id string, err error) {
	source, err := s.find(ctx, who, ref)
	if err != nil {
		return f, "", err
	}
	id = idOf(source.Object)
	a, err := s.Store.AddPendingFile(ctx, store.PendingFile{Workspace: who.Workspace, ID: id, From: ref.Name, Source: source, Target: source.Name})
	if err == nil {
		f, err = s.finishMove(ctx, a)
	}
	if err == nil && f.Object == "" {
		// Another reader finished it.
		if f, err = s.whereKept(ctx, who.Workspace, id); err == nil && f.Object == "" {
			err = errMissing(ref.Folder)
		}
	}
	return f, id, err
}

// finishMove may run in several processes at once, and again after any of its steps.
// It returns no file if another has done the work.
func (s *Service) finishMove(ctx context.Context, a store.PendingFile) (moved store.File, err error) {
	from := store.Folder{Workspace: a.Workspace, Name: a.From}
	source, err := s.Store.File(ctx, from, a.Source.Name)
	if err != nil {
		return moved, err
	}
	if source.Object == a.Source.Object {
		// If it is missing, another has finished meanwhile, or the file has expired.
		if moved, err = s.placeMoved(ctx, a); err != nil && !errors.Is(err, objects.ErrMissing) {
			return moved, err
		}
		if err := s.Store.DropFile(ctx, from, source); err != nil {
			return moved, err
		}
	}
	fault.Note(ctx, "could not delete a moved file's old object", s.Objects.Delete(ctx, a.Source.Object))
	return moved, s.Store.RemovePendingFile(ctx, a)
}

func (s *Service) placeMoved(ctx context.Context, a store.PendingFile) (f store.File, err error) {
	in := s.incomingFrom(ctx, a.Workspace, a.Source, a.ID)
	if err = errNameHeld; a.Target == in.Name {
		f, err = s.takeName(ctx, a.Workspace, in)
	}
	if errors.Is(err, errNameHeld) {
		if err = in.ensureWritten(); err != nil {
			return f, err
		}
		return s.claimTarget(ctx, a, in.File)
	}
	if err != nil || f.Object == in.Object {
		return f, err
	}
	// Files had the bytes. Only the sweep can tell whether some process made a copy, and whether one uses it.
	if _, err := s.orphans().Track(ctx, in.Object); err != nil {
		return f, err
	}
	return f, s.noteCopy(ctx, a.Workspace, a.ID, a.ID, in.Name, f)
}

// claimTarget tries only a name that the pending record has, so that all who finish one move
// claim the same.
func (s *Service) claimTarget(ctx context.Context, a store.PendingFile, f store.File) (store.File, error) {
	for range maxClashes {
		f.Name = a.Target
		claimed, err := s.try(ctx, a.Workspace, Kept, f)
		if err != nil || claimed {
			return f, err
		}
		next, err := s.nextName(ctx, a.Workspace, Kept, a.Source.Name)
		if err == nil {
			a, err = s.Store.RetargetPendingFile(ctx, a, next)
		}
		if err != nil || a.ID == "" {
			return store.File{}, err
		}
	}
	return store.File{}, errCrowded
}

// finishPending finishes what is on its way into a workspace's Files. What finds no room stays
// marked, and must not keep anyone from reading the other files, or from deleting them.
func (s *Service) finishPending(ctx context.Context, workspace string) error {
	if err := s.finishAllPending(ctx, workspace); !errors.Is(err, diskfault.ErrUnwritable) {
		return err
	}
	return nil
}

func (s *Service) finishAllPending(ctx context.Context, workspace string) error {
	pending, err := s.Store.PendingFiles(ctx, workspace)
	if err != nil {
		return err
	}
	return s.finish(ctx, pending)
}

// Reconcile finishes the moves and uploads that no reader has come upon.
func (s *Service) Reconcile(ctx context.Context) error {
	listed, err := s.Store.AllPendingFiles(ctx)
	failures := []error{err}
	for _, a := range slices.CompactFunc(listed, func(a, b store.PendingFile) bool { return a.Workspace == b.Workspace }) {
		// The index may be behind.
		failures = append(failures, s.finishPending(ctx, a.Workspace))
	}
	return errors.Join(failures...)
}

func (s *Service) finish(ctx context.Context, pending []store.PendingFile) error {
	return parallel.Each(8, pending, func(a store.PendingFile) error {
		switch a.From {
		case "":
			return s.finishUpload(ctx, a)
		case Kept.Name:
			return s.finishSwap(ctx, a)
		}
		_, err := s.finishMove(ctx, a)
		return err
	})
}
