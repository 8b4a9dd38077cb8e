package files

import (
	"context"
	"maps"
	"slices"
	"time"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/fault"
)

// listWithin keeps a silent node from holding up the end of its browser.
const listWithin = 2 * time.Second

// Unkept is what goes with a browser.
type Unkept struct {
	// Finished and Unfinished name the downloads that have no kept copy, newest first.
	Finished, Unfinished []string
	// Unknown is set if the Grid did not list them. Finished then has those that calls saw.
	Unknown bool
}

// UnkeptDownloads never fails: a download whose copy cannot be looked up counts as not
// kept. armScrub is called before the first name is read.
func (s *Service) UnkeptDownloads(ctx context.Context, call registry.Call, b *store.Browser, armScrub func() error) Unkept {
	var all []grid.Download
	err := grid.ErrGone
	if !b.Reaped {
		brief, cancel := context.WithTimeout(ctx, min(listWithin, time.Until(call.AnswerBy)/4))
		defer cancel()
		all, err = s.Grid.Downloads(brief, onGrid(b))
	}
	if err == nil && len(all) > 0 {
		err = armScrub()
	}
	if err != nil {
		return Unkept{Finished: s.SeenAndUnkept(ctx, call.Caller.Workspace, b), Unknown: true}
	}
	var unkept Unkept
	if len(all) == 0 {
		return unkept
	}
	copies, err := s.downloadCopies(ctx, call.Caller.Workspace, b)
	fault.Note(ctx, "could not look for kept copies", err)
	for _, d := range all {
		if _, kept := copies[downloadID(b, d)]; d.Partial {
			unkept.Unfinished = append(unkept.Unfinished, DownloadName(call, d))
		} else if !kept {
			unkept.Finished = append(unkept.Finished, DownloadName(call, d))
		}
	}
	return unkept
}

// NoteFinished records which download has each name that calls saw, since a cleared one may have had it before.
func NoteFinished(call registry.Call, b *store.Browser, all []grid.Download) {
	finished := map[string]string{}
	maps.Copy(finished, b.Downloads.Finished)
	for _, d := range all {
		if name := DownloadName(call, d); d.Partial {
			delete(finished, name)
		} else {
			finished[name] = downloadID(b, d)
		}
	}
	maps.DeleteFunc(finished, func(name, _ string) bool { return !slices.Contains(b.Downloads.Names, name) })
	b.Downloads.Finished = finished
}

// SeenAndUnkept is for a browser that has gone: the downloads that calls saw and nobody kept, newest first.
func (s *Service) SeenAndUnkept(ctx context.Context, workspace string, b *store.Browser) []string {
	if len(b.Downloads.Names) == 0 {
		return nil
	}
	copies, err := s.downloadCopies(ctx, workspace, b)
	fault.Note(ctx, "could not look for kept copies", err)
	seen := slices.Clone(b.Downloads.Names)
	for id, c := range copies {
		if last := b.Downloads.Finished[c.download]; last == "" || last == id {
			seen = slices.DeleteFunc(seen, func(name string) bool { return name == c.download })
		}
	}
	slices.Reverse(seen)
	return seen
}
