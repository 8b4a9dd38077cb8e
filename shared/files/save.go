package files

import (
	"context"
	"crypto/rand"
	"errors"
	"path"
	"regexp"
	"time"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/aws/objects"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/text/digest"
	"selenium-flow/shared/text/names"
)

// maxClashes bounds the names that one save tries.
const maxClashes = 1000

var errCrowded = fault.New(fault.Conflict, "Too many files have that name and a number. Choose another name.")

// Save stores a file under its name, or the next free one.
func (s *Service) Save(ctx context.Context, who caller.Caller, ref Ref, content []byte) (Entry, error) {
	return s.save(ctx, who, ref, rand.Text(), content)
}

// KeepOnce is Save to Files, but adds nothing if a file is there that was saved under the same key, whatever its name.
func (s *Service) KeepOnce(ctx context.Context, who caller.Caller, key, name string, content []byte) error {
	ref, id := Ref{Kept, name}, digest.Hex(key)[:24]
	// Only a repeat finds the object, and has to read the whole of Files.
	switch _, err := s.Objects.Size(ctx, s.newFile(who.Workspace, ref, id, 0).Object); {
	case err == nil:
		if f, err := s.whereKeptReadOnly(ctx, who.Workspace, id); err != nil || f.Object != "" {
			return err
		}
	case !errors.Is(err, objects.ErrMissing):
		return err
	}
	_, err := s.save(ctx, who, ref, id, content)
	return err
}

func (s *Service) save(ctx context.Context, who caller.Caller, ref Ref, id string, content []byte) (Entry, error) {
	f := s.newFile(who.Workspace, ref, id, int64(len(content)))
	f.Profiles = profilesOf(who, nil)
	if ref.Folder == Kept {
		if err := s.Store.KeepWorkspace(ctx, who.Workspace); err != nil {
			return Entry{}, err
		}
	}
	err := s.orphans().Change(ctx, []string{f.Object}, func() (_ []string, err error) {
		if err = s.Objects.Put(ctx, f.Object, content); err == nil {
			f, err = s.claim(ctx, who.Workspace, ref.Folder, f)
		}
		return nil, err
	})
	return s.stored(who, ref.Folder, f), err
}

func (s *Service) orphans() objects.OrphanTracker {
	return objects.OrphanTracker{Store: s.Store, Objects: s.Objects}
}

var unsafeInKey = regexp.MustCompile(`[^A-Za-z0-9._-]+`)

func (s *Service) newFile(workspace string, ref Ref, id string, size int64) store.File {
	now := time.Now()
	expires := store.Forever
	if ref.Folder != Kept {
		expires = now.Add(s.Retention)
	}
	// The key's last part is only for whoever looks in the bucket.
	object := path.Join(ref.objects, workspace, ref.run, id, unsafeInKey.ReplaceAllString(ref.File, "_"))
	return store.File{Name: ref.File, Object: object, Size: size, Created: now.UnixMilli(), Expires: expires.UnixMilli()}
}

// claim gives the file its own name, or one with a number.
func (s *Service) claim(ctx context.Context, workspace string, folder Folder, f store.File) (store.File, error) {
	wanted := f.Name
	for range maxClashes {
		claimed, err := s.try(ctx, workspace, folder, f)
		if err == nil && !claimed {
			f.Name, err = s.nextName(ctx, workspace, folder, wanted)
		}
		if err != nil || claimed {
			return f, err
		}
	}
	return f, errCrowded
}

func (s *Service) try(ctx context.Context, workspace string, folder Folder, f store.File) (bool, error) {
	if folder == Kept && reserved(f.Name) {
		return false, nil
	}
	return s.Store.ClaimFile(ctx, folder.in(workspace), f, "")
}

func (s *Service) nextName(ctx context.Context, workspace string, folder Folder, wanted string) (string, error) {
	expires := time.UnixMilli(s.newFile(workspace, Ref{folder, wanted}, "", 0).Expires)
	n, err := s.Store.NextNumber(ctx, folder.in(workspace), wanted, expires)
	return names.Numbered(wanted, n), err
}
