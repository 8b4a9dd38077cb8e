package files

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/diskfault"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/text/charset"
)

// maxInline is the most of a file that a resource's read gives.
const maxInline = 4 << 20

func (s *Service) find(ctx context.Context, who caller.Caller, ref Ref) (store.File, error) {
	workspace := who.Workspace
	unfinished := s.finishAllPending(ctx, workspace)
	if unfinished != nil && !errors.Is(unfinished, diskfault.ErrUnwritable) {
		return store.File{}, unfinished
	}
	f, err := s.Store.File(ctx, ref.in(workspace), ref.File)
	switch {
	case err != nil:
	case f.Object == "":
		err = errMissing(ref.Folder)
	case !mayRead(who, f):
		return store.File{}, who.Grant.AdmitProfiles(f.Profiles...)
	case f.Awaited && ref.Folder == Recordings:
		err = fault.New(fault.NotFound, "That video is not finished. It comes shortly after its browser has ended.")
	case f.Awaited && f.Size > MaxSize:
		err = fault.New(fault.TooLarge, "That upload was %d MiB, over the limit of %d MiB, so it was not kept. Split it, or compress it.", f.Size>>20, MaxSize>>20)
	case f.Awaited && unfinished != nil:
		err = unfinished
	case f.Awaited:
		err = fault.New(fault.NotFound, "That file's upload has not arrived. PUT its bytes to the url that request_upload gave, and call again.")
	}
	return f, err
}

// Describe finds a file.
func (s *Service) Describe(ctx context.Context, call registry.Call, ref Ref) (Entry, error) {
	entry, _, err := s.Open(ctx, call, ref)
	return entry, err
}

// Opener streams a file's content.
type Opener func() (io.ReadCloser, error)

// Open finds a file, and leaves the reading for later.
func (s *Service) Open(ctx context.Context, call registry.Call, ref Ref) (Entry, Opener, error) {
	if ref.Folder != Downloads {
		f, err := s.find(ctx, call.Caller, ref)
		return s.stored(call.Caller, ref.Folder, f), func() (io.ReadCloser, error) { return s.Objects.Open(ctx, f.Object, f.Size) }, err
	}
	b, d, err := s.findDownload(ctx, call, ref.File)
	if err != nil {
		return Entry{}, nil, err
	}
	return s.DownloadEntry(call, b, d), func() (io.ReadCloser, error) {
		spool, _, err := s.fetch(ctx, b, d)
		return spool, err
	}, nil
}

// Read gives a file as a resource: a registry.Blob, or for a video its Entry.
func (s *Service) Read(ctx context.Context, call registry.Call, ref Ref) (any, error) {
	entry, open, err := s.Open(ctx, call, ref)
	if err != nil || strings.HasPrefix(entry.ContentType, "video/") {
		return entry, err
	}
	blob := registry.Blob{URI: entry.URI, MIME: entry.ContentType, Bytes: entry.Size, Binary: !IsText(entry.ContentType), Read: "Fetch " + entry.URL}
	if entry.Size > maxInline {
		return blob, nil
	}
	content, err := open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = content.Close() }()
	data, err := io.ReadAll(io.LimitReader(content, maxInline))
	if err != nil {
		return nil, fmt.Errorf("read a file: %w", err)
	}
	if _, err := s.Browsers.LiveBrowser(ctx, call); err != nil {
		return nil, err
	}
	// Without its NULs, UTF-16 that cannot be decoded still shows a secret.
	searched := string(data) + strings.ReplaceAll(string(data), "\x00", "")
	unknown := entry.ContentType == TypeOf("")
	switch text, err := charset.Decode(data); {
	case (unknown || !blob.Binary) && err == nil:
		blob.Text, blob.Binary = new(string(text)), false
	case entry.Image || call.Scrub(searched) == searched:
		// The scrub cannot change bytes and leave a file whole, so one that holds a secret is withheld.
		blob.Data, blob.Binary = data, true
	}
	return blob, nil
}
