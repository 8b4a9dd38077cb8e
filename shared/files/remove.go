package files

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"slices"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/wait/parallel"
)

// Remove deletes a stored file, and reports whether there was one. It refuses one that
// was created after upTo, unless that is 0.
func (s *Service) Remove(ctx context.Context, workspace string, ref Ref, upTo int64) (bool, error) {
	f, err := s.find(ctx, caller.Caller{Workspace: workspace}, ref)
	if fault.Is(err, fault.NotFound) {
		return false, nil
	}
	if err == nil && upTo != 0 && f.Created > upTo {
		err = fault.New(fault.Conflict, "Nothing was deleted: a newer file has taken that name. Look at the list again.")
	}
	if err == nil {
		err = s.drop(ctx, ref.in(workspace), f)
	}
	return err == nil, err
}

func (s *Service) drop(ctx context.Context, folder store.Folder, f store.File) error {
	err := s.orphans().Change(ctx, []string{f.Object}, func() ([]string, error) {
		if folder.Name == Kept.Name {
			return []string{f.Object}, s.dropKept(ctx, folder.Workspace, f)
		}
		return []string{f.Object}, s.Store.DropFile(ctx, folder, f)
	})
	if err == nil && folder.Name == Kept.Name {
		// A late finishSwap may have claimed the name again while the object was still there.
		fault.Note(ctx, "could not free a deleted file's name again", s.Store.DropFile(ctx, folder, f))
	}
	return err
}

// dropKept follows a file that a keep renames meanwhile, so that no name is left without its object.
func (s *Service) dropKept(ctx context.Context, workspace string, f store.File) error {
	for f.Object != "" {
		if err := s.finishSwapOf(ctx, workspace, f); err != nil {
			return err
		}
		if err := s.Store.DropFile(ctx, Kept.in(workspace), f); err != nil {
			return err
		}
		later, err := s.Store.File(ctx, Kept.in(workspace), f.Name)
		if err != nil || later.Object == "" {
			return err
		}
		if err := s.finishSwapOf(ctx, workspace, later); err != nil {
			return err
		}
		if f, err = s.keptByID(ctx, workspace, idOf(f.Object)); err != nil {
			return err
		}
	}
	return nil
}

// Clear empties a folder, and says how many files went. It spares those created after
// upTo, unless that is 0.
func (s *Service) Clear(ctx context.Context, call registry.Call, folder Folder, upTo int64) (cleared int, err error) {
	if folder == Downloads {
		b, all, err := s.downloads(ctx, call)
		if b == nil || err != nil {
			return 0, err
		}
		if upTo != 0 && slices.ContainsFunc(all, func(d grid.Download) bool { return d.Partial || d.Created > upTo }) {
			return 0, fault.New(fault.Conflict, "Nothing was cleared: another download has come or is under way, and the Grid can only clear them all. Look at the list again.")
		}
		return len(all), s.Grid.ClearDownloads(ctx, onGrid(b))
	}
	if err := s.finishPending(ctx, call.Caller.Workspace); err != nil {
		return 0, err
	}
	stored := folder.in(call.Caller.Workspace)
	for more := true; more; {
		var found []store.File
		if found, more, err = s.Store.AllFiles(ctx, stored, PageSize); err != nil {
			break
		}
		found = slices.DeleteFunc(found, func(f store.File) bool { return upTo != 0 && f.Created > upTo })
		err = parallel.Each(32, found, func(f store.File) error { return s.drop(ctx, stored, f) })
		cleared, more = cleared+len(found), more && len(found) > 0 && err == nil
	}
	if err != nil {
		return 0, fault.Append(err, "Some of the files may be gone; clear the folder again for the rest.")
	}
	return cleared, nil
}

// Count gives the number of files on a stored folder's first page, and a text that
// changes whenever they do.
func (s *Service) Count(ctx context.Context, who caller.Caller, folder Folder) (Census, error) {
	found, _, err := s.newest(ctx, folder.in(who.Workspace), "")
	sum := sha256.New()
	for _, f := range found {
		_, _ = io.WriteString(sum, f.Name+f.Object)
	}
	census := Census{Count: len(found), Rev: hex.EncodeToString(sum.Sum(nil)[:4])}
	if len(found) > 0 {
		census.Newest = new(s.stored(who, folder, found[0]))
	}
	return census, err
}

// Census sums up a folder. Rev changes with its files, and Newest is nil if it has none.
type Census struct {
	Count  int
	Rev    string
	Newest *Entry
}
