package files

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/diskfault"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/text/digest"
	"selenium-flow/shared/text/names"
	"selenium-flow/shared/wait"
)

// DownloadName is the name that a download goes by here. The page chose its own,
// which may hold a secret.
func DownloadName(call registry.Call, d grid.Download) string {
	return names.FitFile(call.Scrub(d.Name))
}

func onGrid(b *store.Browser) grid.Session {
	return grid.Session{ID: b.ID, Node: b.NodeURL, Browser: b.Name}
}

// downloadID names one download of one browser, without the Grid's id. The time tells it
// from a later one of that name, after the folder was cleared.
func downloadID(b *store.Browser, d grid.Download) string {
	return digest.Hex(fmt.Sprintf("%s/%s/%d", b.ID, d.Name, d.Created))[:24]
}

// downloadToken names a download in a link.
func downloadToken(session string, b *store.Browser, d grid.Download) string {
	return session + "~" + downloadID(b, d)
}

// DownloadEntry describes a finished download of the caller's browser.
func (s *Service) DownloadEntry(call registry.Call, b *store.Browser, d grid.Download) Entry {
	return s.entry(call.Caller, Ref{Downloads, DownloadName(call, d)}, Target{Within: downloadToken(call.Caller.SessionName(), b, d)}, d.Size, d.Created)
}

// downloads lists the downloads of the caller's browser, which is nil if there is none.
func (s *Service) downloads(ctx context.Context, call registry.Call) (*store.Browser, []grid.Download, error) {
	b, err := s.Browsers.LiveBrowser(ctx, call)
	if b == nil || err != nil {
		return nil, nil, err
	}
	all, err := s.Grid.Downloads(ctx, onGrid(b))
	if grid.CodeOf(err) == grid.Gone {
		return nil, nil, nil
	}
	return b, all, err
}

// ListDownloads gives the newest page of finished downloads. Browser says whether there is one.
func (s *Service) ListDownloads(ctx context.Context, call registry.Call, before string) (Listing, error) {
	if !cursor.MatchString(before) {
		return Listing{}, errCursor
	}
	b, all, err := s.downloads(ctx, call)
	listing := Listing{Workspace: call.Caller.Workspace, Folder: Downloads.Name, URI: call.Caller.URI(Downloads.URI), Page: Page{Files: []Entry{}}, Browser: new(b != nil)}
	cursorOf := func(d grid.Download) string { return store.File{Name: d.Name, Created: d.Created}.Cursor() }
	all = slices.DeleteFunc(all, func(d grid.Download) bool { return d.Partial || before != "" && cursorOf(d) >= before })
	if len(all) > PageSize || before != "" {
		slices.SortFunc(all, func(a, b grid.Download) int { return strings.Compare(cursorOf(b), cursorOf(a)) })
	}
	if len(all) > PageSize {
		all, listing.Next = all[:PageSize], cursorOf(all[PageSize-1])
	}
	var copies map[string]downloadCopy
	if len(all) > 0 {
		copies, err = s.downloadCopies(ctx, call.Caller.Workspace, b)
	}
	for _, d := range all {
		entry := s.DownloadEntry(call, b, d)
		c, kept := copies[downloadID(b, d)]
		entry.Kept, entry.KeptAs = kept, c.keptAs
		listing.Files = append(listing.Files, entry)
	}
	listing.Count = len(all)
	return listing, err
}

// ErrNoBrowser refuses a read of downloads, which go with their browser.
var ErrNoBrowser = fault.New(fault.Invalid,
	"No browser is open, and downloads go with their browser. Call open_session (POST /browser) and download again; keep_file keeps one for good.")

func (s *Service) findDownload(ctx context.Context, call registry.Call, name string) (*store.Browser, grid.Download, error) {
	b, all, err := s.downloads(ctx, call)
	i := slices.IndexFunc(all, func(d grid.Download) bool { return DownloadName(call, d) == name })
	switch {
	case err != nil:
	case b == nil:
		err = ErrNoBrowser
	case i < 0:
		err = grid.ErrNoDownload
	case all[i].Partial:
		err = fault.New(fault.NotFound, "That download has not finished. Call wait_for_download first.")
	default:
		return b, all[i], nil
	}
	return nil, grid.Download{}, err
}

// fetch gives a download as a file that goes when it is closed.
func (s *Service) fetch(ctx context.Context, b *store.Browser, d grid.Download) (_ *os.File, size int64, err error) {
	if d.Size > MaxSize {
		return nil, 0, fault.New(fault.TooLarge, "The download is %d MiB, over the limit of %d MiB for a file. Download it in parts.", d.Size>>20, MaxSize>>20)
	}
	spool, err := os.CreateTemp("", "download-")
	if err != nil {
		return nil, 0, diskfault.Or(err, err)
	}
	_ = os.Remove(spool.Name()) // It lasts as long as it is open.
	if err = s.Grid.Fetch(ctx, onGrid(b), d, spool); err == nil {
		size, err = spool.Seek(0, io.SeekCurrent)
	}
	if err == nil {
		_, err = spool.Seek(0, io.SeekStart)
	}
	if err != nil {
		_ = spool.Close()
		return nil, 0, diskfault.Or(err, err)
	}
	return spool, size, nil
}

func (s *Service) copyDownload(ctx context.Context, call registry.Call, name, id string) (store.File, error) {
	workspace := call.Caller.Workspace
	b, d, err := s.findDownload(ctx, call, name)
	if err == nil {
		// An upload of that name may have arrived.
		err = s.finishPending(ctx, workspace)
	}
	if err != nil {
		return store.File{}, err
	}
	spool, size, err := s.fetch(ctx, b, d)
	if err != nil {
		return store.File{}, err
	}
	defer func() { _ = spool.Close() }()
	in := &incoming{File: s.newFile(workspace, Ref{Kept, name}, id, size)}
	in.Profiles = profilesOf(call.Caller, b)
	in.read = func() (io.ReadCloser, error) { return io.NopCloser(io.NewSectionReader(spool, 0, size)), nil }
	in.write = func() error {
		if err := s.Store.KeepWorkspace(ctx, workspace); err != nil {
			return err
		}
		return s.Objects.Write(ctx, in.Object, spool, size)
	}
	f, err := s.keepCopy(ctx, workspace, in)
	if err != nil {
		return f, err
	}
	return f, s.noteCopy(ctx, workspace, groupOf(b), downloadID(b, d), name, f)
}

// storeWithRun picks the same object and tries the same names each time, so a repeat adds nothing.
func (s *Service) storeWithRun(ctx context.Context, call registry.Call, b *store.Browser, d grid.Download) error {
	spool, size, err := s.fetch(ctx, b, d)
	if err != nil {
		return err
	}
	defer func() { _ = spool.Close() }()
	workspace, ref := call.Caller.Workspace, Ref{OfRun(call.Caller.Run), DownloadName(call, d)}
	f := s.newFile(workspace, ref, downloadID(b, d), size)
	f.Profiles = profilesOf(call.Caller, b)
	if err := s.Objects.Write(ctx, f.Object, spool, size); err != nil {
		return err
	}
	for n := 1; n <= maxClashes; n++ {
		if claimed, err := s.try(ctx, workspace, ref.Folder, f); err != nil || claimed {
			return err
		}
		f.Name = names.Numbered(ref.File, n)
	}
	return errCrowded
}

// MaxRunDownloads is how many of its downloads a run keeps.
const MaxRunDownloads = 100

// KeepDownloads stores the downloads of a run's own browser with the run, after
// waiting that long for unfinished ones. It says what it could not keep, and whether
// a finished download may be among that. It is safe to repeat.
func (s *Service) KeepDownloads(ctx context.Context, call registry.Call, patience time.Duration) (problems []string, lost bool) {
	var b *store.Browser
	var all []grid.Download
	_, err := wait.Until(ctx, patience, func() (done bool, err error) {
		err = retryOutage(ctx, func() (err error) {
			b, all, err = s.downloads(ctx, call)
			return err
		})
		return !slices.ContainsFunc(all, func(d grid.Download) bool { return d.Partial }), err
	})
	switch {
	case err != nil:
		return []string{"The downloads could not be listed. " + fault.From(err).Text}, true
	case b == nil:
		return []string{"The browser had gone, with any downloads."}, true
	}
	if len(all) > MaxRunDownloads {
		problems = append(problems, fmt.Sprintf("A run keeps its first %d downloads, and this one made %d.", MaxRunDownloads, len(all)))
		all = all[len(all)-MaxRunDownloads:]
	}
	for _, d := range slices.Backward(all) {
		var err error = fault.New(fault.Invalid, "It had not finished. Add a wait_for_download step.")
		if !d.Partial {
			err = retryOutage(ctx, func() error { return s.storeWithRun(ctx, call, b, d) })
			lost = lost || err != nil
		}
		if err != nil {
			problems = append(problems, fmt.Sprintf("%s was not kept. %s", DownloadName(call, d), fault.From(err).Text))
		}
	}
	return problems, lost
}

// retryOutage waits out a short outage, since the browser is about to end.
func retryOutage(ctx context.Context, try func() error) (err error) {
	_, stopped := wait.Until(ctx, 5*time.Second, func() (bool, error) {
		err = try()
		return !fault.Is(err, fault.Unavailable), nil
	})
	return cmp.Or(err, stopped)
}
