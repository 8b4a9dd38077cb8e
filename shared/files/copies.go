package files

import (
	"context"
	"path"
	"time"

	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/text/digest"
)

// idOf is the part of an object's key that stays when its file is moved or renamed.
func idOf(object string) string { return path.Base(path.Dir(object)) }

// keptFiles reads the whole of Files, by id.
func (s *Service) keptFiles(ctx context.Context, workspace string) (map[string]store.File, error) {
	all, err := s.Store.EveryFile(ctx, Kept.in(workspace))
	byID := make(map[string]store.File, len(all))
	for _, f := range all {
		byID[idOf(f.Object)] = f
	}
	return byID, err
}

// keptByID finds a kept file whatever it is called by now, or gives no file.
func (s *Service) keptByID(ctx context.Context, workspace, id string) (store.File, error) {
	byID, err := s.keptFiles(ctx, workspace)
	return byID[id], err
}

// whereKept finds the kept file that a stored one has become, or that had its bytes already.
func (s *Service) whereKept(ctx context.Context, workspace, id string) (store.File, error) {
	byID, err := s.keptFiles(ctx, workspace)
	if f, found := byID[id]; err != nil || found {
		return f, err
	}
	copies, err := s.Store.KeptCopies(ctx, workspace, id)
	if len(copies) == 0 {
		return store.File{}, err
	}
	return byID[copies[0].File], nil
}

// whereKeptReadOnly is whereKept for a link's function, which may not write, and so cannot finish a swap.
func (s *Service) whereKeptReadOnly(ctx context.Context, workspace, id string) (store.File, error) {
	if f, err := s.whereKept(ctx, workspace, id); err != nil || f.Object != "" {
		return f, err
	}
	allPending, err := s.Store.PendingFiles(ctx, workspace)
	if err != nil {
		return store.File{}, err
	}
	for _, pending := range allPending {
		if pending.From == Kept.Name && idOf(pending.Source.Object) == id {
			return pending.Source, nil
		}
	}
	// Its swap may have been finished between the two reads.
	return s.keptByID(ctx, workspace, id)
}

func (s *Service) noteCopy(ctx context.Context, workspace, group, source, name string, kept store.File) error {
	return s.Store.AddKeptCopy(ctx, workspace, group, store.KeptCopy{Source: source, Name: name, File: idOf(kept.Object)}, time.Now().Add(s.Retention))
}

// groupOf names a browser's copies without the Grid's id.
func groupOf(b *store.Browser) string {
	return digest.Hex(b.ID)[:24]
}

// downloadCopy is a download's copy that still exists.
type downloadCopy struct{ download, keptAs string }

// downloadCopies gives a browser's, by downloadID.
func (s *Service) downloadCopies(ctx context.Context, workspace string, b *store.Browser) (map[string]downloadCopy, error) {
	copies, err := s.Store.KeptCopies(ctx, workspace, groupOf(b))
	if err != nil || len(copies) == 0 {
		return nil, err
	}
	if err := s.finishPending(ctx, workspace); err != nil {
		return nil, err
	}
	byID, err := s.keptFiles(ctx, workspace)
	existing := map[string]downloadCopy{}
	for _, c := range copies {
		if f, found := byID[c.File]; found {
			existing[c.Source] = downloadCopy{c.Name, f.Name}
		}
	}
	return existing, err
}
