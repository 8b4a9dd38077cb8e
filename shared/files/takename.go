package files

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"slices"
	"time"

	"selenium-flow/shared/aws/objects"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/text/digest"
)

// A kept file takes its name from an earlier one in three writes: a pending record that holds the
// earlier file and its next name, the swap of the name's item, and the claim of that next
// name. The new item names that record, so whoever meets it can tell whether the swap
// was made, and finish. The name is never free, and the earlier file never forgotten.

// swapWithin is when no process can still be about to swap: Lambda ends one after 15 minutes.
const swapWithin = 20 * time.Minute

// errNameHeld is for a name that a folder has, or that is held for an upload.
var errNameHeld = errors.New("the name cannot be taken")

// incoming is a file on its way into Files.
type incoming struct {
	store.File
	read Opener
	// write stores its object. It is not called if Files has those bytes under that name.
	write   func() error
	written bool
}

func (in *incoming) ensureWritten() (err error) {
	if !in.written {
		err = in.write()
		in.written = err == nil
	}
	return err
}

// takeName gives a file its name in Files, and the file that had the name a numbered one.
// If that has the same bytes, it is returned instead. Several processes may do this for
// one file at once.
func (s *Service) takeName(ctx context.Context, workspace string, in *incoming) (store.File, error) {
	if reserved(in.Name) {
		return store.File{}, errNameHeld
	}
	for range maxClashes {
		holder, err := s.Store.File(ctx, Kept.in(workspace), in.Name)
		if err != nil || holder.Object == in.Object {
			return holder, err
		}
		if holder.Object != "" {
			if done, err := s.mayReplace(ctx, workspace, in, holder); err != nil || done.Object != "" {
				return done, err
			}
		}
		if err := in.ensureWritten(); err != nil {
			return store.File{}, err
		}
		if f, swapped, err := s.swap(ctx, workspace, in.File, holder); err != nil || swapped {
			return f, err
		}
	}
	return store.File{}, errCrowded
}

// mayReplace gives the file that makes it needless to replace the holder, if there is one.
func (s *Service) mayReplace(ctx context.Context, workspace string, in *incoming, holder store.File) (store.File, error) {
	if holder.Awaited {
		return store.File{}, errNameHeld
	}
	if err := s.finishSwapOf(ctx, workspace, holder); err != nil {
		return store.File{}, err
	}
	// A write whose answer was lost may have given it the name, which it has lost since.
	if placed, err := s.keptByID(ctx, workspace, idOf(in.Object)); err != nil || placed.Object != "" {
		return placed, err
	}
	if !slices.Equal(in.Profiles, holder.Profiles) {
		return store.File{}, nil
	}
	if same, err := s.sameBytes(ctx, in, holder); err != nil || !same {
		return store.File{}, err
	}
	return holder, nil
}

func (s *Service) sameBytes(ctx context.Context, in *incoming, holder store.File) (bool, error) {
	if in.Size != holder.Size {
		return false, nil
	}
	theirs, err := digest.Read(s.opener(ctx, holder))
	if errors.Is(err, objects.ErrMissing) {
		return false, nil // It has just been deleted.
	}
	if err != nil {
		return false, err
	}
	ours, err := digest.Read(in.read)
	return ours == theirs, err
}

func (s *Service) opener(ctx context.Context, f store.File) Opener {
	return func() (io.ReadCloser, error) { return s.Objects.Open(ctx, f.Object, f.Size) }
}

// swap reports false if the holder, which may be no file, no longer has the name.
func (s *Service) swap(ctx context.Context, workspace string, f, holder store.File) (_ store.File, swapped bool, err error) {
	if holder.Object == "" {
		swapped, err = s.Store.ReplaceFile(ctx, Kept.in(workspace), f, holder)
		return f, swapped, err
	}
	pending := store.PendingFile{Workspace: workspace, ID: rand.Text(), From: Kept.Name, Source: holder, Until: time.Now().Add(swapWithin).UnixMilli()}
	if pending.Target, err = s.nextName(ctx, workspace, Kept, holder.Name); err != nil {
		return f, false, err
	}
	if pending, err = s.Store.AddPendingFile(ctx, pending); err != nil {
		return f, false, err
	}
	f.Swap, f.Replaced = pending.ID, idOf(holder.Object)
	if swapped, err = s.Store.ReplaceFile(ctx, Kept.in(workspace), f, holder); err != nil {
		return f, false, err
	}
	return f, swapped, s.finishSwap(ctx, pending)
}

// finishSwap gives the earlier file its numbered name, if the swap was made.
func (s *Service) finishSwap(ctx context.Context, pending store.PendingFile) error {
	holder, err := s.Store.File(ctx, Kept.in(pending.Workspace), pending.Source.Name)
	switch {
	case err != nil:
		return err
	case holder.Swap == pending.ID:
		renamed, err := s.claimTarget(ctx, pending, pending.Source)
		if err == nil && renamed.Object != "" {
			err = s.dropIfDeleted(ctx, pending.Workspace, renamed)
		}
		if err != nil {
			return err
		}
	case holder.Object == pending.Source.Object && time.Now().UnixMilli() < pending.Until:
		return nil // The swap may still come.
	}
	return s.Store.RemovePendingFile(ctx, pending)
}

// dropIfDeleted takes back a claim that came after another process had finished the rename,
// and the file was deleted. If the object goes later still, drop frees the name.
func (s *Service) dropIfDeleted(ctx context.Context, workspace string, f store.File) error {
	if _, err := s.Objects.Size(ctx, f.Object); !errors.Is(err, objects.ErrMissing) {
		return err
	}
	return s.Store.DropFile(ctx, Kept.in(workspace), f)
}

// finishSwapOf must come before a file loses its name, since its item is the only proof of its swap.
func (s *Service) finishSwapOf(ctx context.Context, workspace string, f store.File) error {
	if f.Swap == "" {
		return nil
	}
	pending, err := s.Store.PendingFile(ctx, workspace, f.Swap)
	if err != nil || pending.ID == "" {
		return err
	}
	return s.finishSwap(ctx, pending)
}
