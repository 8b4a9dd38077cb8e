package files

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/fault"
)

// PageSize is how many files a listing gives at once.
const PageSize = 1000

// Page is some of a folder's files, newest first.
type Page struct {
	Count int     `json:"count" doc:"On this page."`
	Files []Entry `json:"files"`
	Next  string  `json:"next,omitempty" scrub:"-" doc:"Pass it as before for the next page."`
}

// Listing is a page of one folder.
type Listing struct {
	Workspace string `json:"workspace" scrub:"-"`
	Folder    string `json:"folder" scrub:"-"`
	URI       string `json:"uri" scrub:"-"`
	Page
	Browser *bool `json:"browser,omitempty" doc:"For downloads, whether a browser is open."`
}

// Overview is a page of the kept files, and the other folders.
type Overview struct {
	Workspace string `json:"workspace" scrub:"-"`
	Page
	Folders []Summary `json:"folders"`
}

// Summary counts a folder.
type Summary struct {
	Name  string `json:"name" scrub:"-"`
	URI   string `json:"uri" scrub:"-"`
	Count int    `json:"count"`
	More  bool   `json:"more,omitempty" doc:"It holds more than the one page that was counted."`
}

var (
	cursor    = regexp.MustCompile(`^(\d{15}-[0-9a-f]{32})?$`)
	errCursor = fault.New(fault.Invalid, "before is the next of the page before. Pass that, or leave it out.")
)

// List reads a page of a stored folder, from a page's Next or the start.
func (s *Service) List(ctx context.Context, who caller.Caller, folder Folder, before string) (Listing, error) {
	if err := s.finishPending(ctx, who.Workspace); err != nil {
		return Listing{}, err
	}
	page, err := s.page(ctx, who, folder, before)
	return Listing{Workspace: who.Workspace, Folder: folder.Name, URI: folder.URI, Page: page}, err
}

// Overview reads a page of the kept files, and counts the other stored folders.
func (s *Service) Overview(ctx context.Context, who caller.Caller, before string) (Overview, error) {
	if err := s.finishPending(ctx, who.Workspace); err != nil {
		return Overview{}, err
	}
	others := []Folder{Screenshots, Recordings}
	o := Overview{Workspace: who.Workspace, Folders: make([]Summary, len(others))}
	reads, ctx := errgroup.WithContext(ctx)
	reads.Go(func() (err error) {
		o.Page, err = s.page(ctx, who, Kept, before)
		return err
	})
	for i, folder := range others {
		reads.Go(func() error {
			found, more, err := s.newest(ctx, folder.in(who.Workspace), "")
			o.Folders[i] = Summary{Name: folder.Name, URI: folder.URI, Count: len(readable(who, found)), More: more}
			return err
		})
	}
	err := reads.Wait()
	return o, err
}

func (s *Service) page(ctx context.Context, who caller.Caller, folder Folder, before string) (Page, error) {
	if !cursor.MatchString(before) {
		return Page{}, errCursor
	}
	found, more, err := s.newest(ctx, folder.in(who.Workspace), before)
	shown := readable(who, found)
	page := Page{Count: len(shown), Files: make([]Entry, len(shown))}
	for i, f := range shown {
		page.Files[i] = s.stored(who, folder, f)
	}
	if more && len(found) > 0 {
		page.Next = found[len(found)-1].Cursor()
	}
	return page, err
}

// newest reads a folder of one page from the table, which is never behind. Only the
// index can give a larger one in order.
func (s *Service) newest(ctx context.Context, folder store.Folder, before string) (found []store.File, more bool, err error) {
	if before != "" {
		return s.Store.FilesBefore(ctx, folder, before, PageSize)
	}
	if s.large.has(folder) {
		if found, more, err = s.Store.FilesBefore(ctx, folder, "", PageSize); more || err != nil {
			return found, more, err
		}
	}
	found, more, err = s.Store.AllFiles(ctx, folder, PageSize)
	if s.large.set(folder, more); more {
		return s.Store.FilesBefore(ctx, folder, "", PageSize)
	}
	slices.SortFunc(found, func(a, b store.File) int {
		return cmp.Or(cmp.Compare(b.Created, a.Created), strings.Compare(b.Name, a.Name))
	})
	return found, false, err
}

// largeFolders spares a process the read that finds a folder to have several pages.
type largeFolders struct {
	mu    sync.Mutex
	known []store.Folder
}

const maxLarge = 64

func (l *largeFolders) has(folder store.Folder) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Contains(l.known, folder)
}

func (l *largeFolders) set(folder store.Folder, large bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.known = slices.DeleteFunc(l.known, func(known store.Folder) bool { return known == folder })
	if large {
		l.known = append(l.known[max(0, len(l.known)+1-maxLarge):], folder)
	}
}
