package files

import (
	"cmp"
	"context"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"selenium-flow/shared/access/auth"
	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/config/topology"
	"selenium-flow/shared/fault"
)

// Served is what a link leads to: content that is small, or where to fetch the rest.
type Served struct {
	Content  []byte
	Location string
	// Lasts is how long a copy of the content may be shown.
	Lasts time.Duration
}

const (
	// maxServed is what Lambda streams at full speed.
	maxServed = 6 << 20
	// redirectLasts is how long a client has to follow a link's redirect.
	redirectLasts = 5 * time.Minute
)

// Serve follows a link that has been checked. A Location is answered with the disposition.
func (s *Service) Serve(ctx context.Context, t Target, disposition string, left time.Duration) (Served, error) {
	var reader *caller.Grant
	if t.Key.ID != "" {
		k, err := s.Store.Key(ctx, t.Key.Name)
		if err != nil {
			return Served{}, err
		}
		if k.ID != t.Key.ID || k.Expired(time.Now()) {
			return Served{}, fault.New(fault.Forbidden, "This link was made for a key that has been revoked or has expired. Ask for a new one with another credential.")
		}
		reader = &k.Grant
		// Nothing recalls a redirect or a cached copy. Both are rounded to whole seconds.
		left = min(left, auth.TrustKeyFor-time.Second)
	}
	var f store.File
	var err error
	if t.Kind == topology.DownloadLinks {
		var content []byte
		if f, content, err = s.stageDownload(ctx, t); err != nil || f.Object == "" {
			return Served{Content: content, Lasts: left}, err
		}
	} else if f, err = s.linked(ctx, t); err != nil {
		return Served{}, err
	}
	if err := reader.AdmitProfiles(f.Profiles...); err != nil {
		return Served{}, err
	}
	served := Served{Lasts: left}
	if f.Size > maxServed {
		served.Location, err = s.Objects.ReadURL(ctx, f.Object, TypeOf(t.Name), disposition, min(left+time.Second, redirectLasts))
	} else {
		served.Content, err = s.Objects.Get(ctx, f.Object)
	}
	return served, err
}

var errGone = fault.New(fault.NotFound, "The file behind this link is gone: it has been deleted or has expired, or its browser has ended.")

func (s *Service) linked(ctx context.Context, t Target) (store.File, error) {
	for _, folder := range []Folder{Kept, Screenshots, Recordings, OfRun(t.Within)} {
		if folder.links == t.Kind && folder.run == t.Within {
			f, err := s.Store.File(ctx, folder.in(t.Workspace), t.Name)
			if err != nil || f.Object != "" && !f.Awaited && (t.File == "" || t.File == idOf(f.Object)) {
				return f, err
			}
		}
	}
	if t.File == "" {
		return store.File{}, errGone
	}
	f, err := s.whereKeptReadOnly(ctx, t.Workspace, t.File)
	if err == nil && f.Object == "" {
		err = errGone
	}
	return f, err
}

// stageDownload gives a small download's content, and puts a large one in the bucket.
func (s *Service) stageDownload(ctx context.Context, t Target) (staged store.File, content []byte, err error) {
	session, _, _ := strings.Cut(t.Within, "~")
	record, err := s.Store.Session(ctx, store.SessionKey{Workspace: t.Workspace, Session: session})
	b := record.State.Browser
	if err != nil || b == nil {
		return staged, nil, cmp.Or(err, error(errGone))
	}
	all, err := s.Grid.Downloads(ctx, onGrid(b))
	i := slices.IndexFunc(all, func(d grid.Download) bool { return !d.Partial && downloadToken(session, b, d) == t.Within })
	switch {
	case err != nil && grid.CodeOf(err) != grid.Gone:
		return staged, nil, err
	case i < 0:
		return staged, nil, errGone
	}
	if all[i].Size > maxServed {
		// The day is in the key, so that a copy is never used just as it expires.
		staged.Object = path.Join(topology.OutgoingFolder, t.Workspace, time.Now().UTC().Format(time.DateOnly), t.Within)
		if staged.Size, err = s.Objects.Size(ctx, staged.Object); err == nil && staged.Size == all[i].Size {
			return staged, nil, nil
		}
	}
	spool, size, err := s.fetch(ctx, b, all[i])
	if err != nil {
		return staged, nil, err
	}
	defer func() { _ = spool.Close() }()
	if staged.Object == "" {
		content, err = io.ReadAll(spool)
		return staged, content, err
	}
	staged.Size = size
	return staged, nil, s.Objects.Write(ctx, staged.Object, spool, size)
}
