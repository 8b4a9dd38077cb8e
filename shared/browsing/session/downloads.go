package session

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/files"
	"selenium-flow/shared/wait"
)

const (
	// noticeWithin is how long a download gets to appear once a page seems to have asked for one.
	noticeWithin = 700 * time.Millisecond
	// maxMarks keeps the session's item small.
	maxMarks = 64
	// maxNamed is how many of the downloads that went with a browser are named.
	maxNamed = 20
)

// DownloadNotice reports the downloads that a call started.
type DownloadNotice struct {
	Downloads []StartedDownload `json:"downloads,omitempty" doc:"Downloads that have started. wait_for_download waits for one."`
}

// StartedDownload has no name until the browser has settled on one.
type StartedDownload struct {
	Name     string `json:"name,omitempty" scrub:"-"`
	URI      string `json:"uri,omitempty" scrub:"-"`
	Complete bool   `json:"complete"`
}

// markOf goes by the name alone, which is all that stays while a download is under way.
func markOf(d grid.Download) string {
	sum := sha256.Sum256([]byte(d.Name))
	return base64.RawStdEncoding.EncodeToString(sum[:6])
}

// finishedMarkOf also tells a download from an earlier one of its name that was cleared.
func finishedMarkOf(d grid.Download) string {
	return markOf(grid.Download{Name: fmt.Sprint(d.Name, "/", d.Created)})
}

// withNewest appends to a list that holds at most limit.
func withNewest(list []string, newest string, limit int) []string {
	return append(list[max(0, len(list)+1-limit):], newest)
}

// unmarked lists the downloads that lack a mark. Only the newest can be told by their marks.
func unmarked(all []grid.Download, marks []string, mark func(grid.Download) string) []grid.Download {
	return slices.DeleteFunc(slices.Clone(all[:min(len(all), maxMarks)]), func(d grid.Download) bool { return slices.Contains(marks, mark(d)) })
}

// notice records that a result has told of a download, and gives its name.
func (r *Running) notice(d grid.Download) string {
	seen, name := &r.state.Browser.Downloads, files.DownloadName(r.call, d)
	seen.Noticed, seen.Names = withNewest(seen.Noticed, markOf(d), maxMarks), withNewest(seen.Names, name, maxNamed)
	return name
}

// noticeDownloads is an observer. It asks the Grid only if the page gave a sign.
func noticeDownloads(ctx context.Context, r *Running, end ending) error {
	if !end.pageRead {
		return nil
	}
	seen, trail := &r.state.Browser.Downloads, r.browser.Trail()
	if trail.Acted || trail.MayDownload {
		seen.Last = ""
	}
	if !trail.MayDownload {
		return nil
	}
	var all, fresh []grid.Download
	_, err := wait.Until(ctx, noticeWithin, func() (_ bool, err error) {
		all, err = r.service.grid.Downloads(ctx, onGrid(r.state.Browser))
		fresh = unmarked(all, seen.Noticed, markOf)
		return len(fresh) > 0 && !slices.ContainsFunc(fresh, func(d grid.Download) bool { return d.Name == "" }), err
	})
	fault.Note(ctx, "could not look for downloads", err)
	for _, d := range slices.Backward(fresh) {
		started := StartedDownload{Complete: !d.Partial}
		if d.Name != "" {
			started.Name = r.notice(d)
			started.URI = r.call.Caller.URI(files.Ref{Folder: files.Downloads, File: started.Name}.URI())
		}
		r.outcome.Downloads = append(r.outcome.Downloads, started)
	}
	files.NoteFinished(r.call, r.state.Browser, all)
	return nil
}

// WaitForDownload waits for a finished download that no earlier wait has given. The
// name may be empty or hold *. Repeated with nothing done in between, it gives the
// same file if there is no other.
func (r *Running) WaitForDownload(ctx context.Context, name string, limit time.Duration) (files.Entry, error) {
	b := r.state.Browser
	seen, matches := &b.Downloads, downloadsNamed(name)
	var all []grid.Download
	var found *grid.Download
	err := r.browser.WaitFor(ctx, "the download", limit, func() (done bool, err error) {
		if all, err = r.service.grid.Downloads(ctx, onGrid(b)); err != nil {
			return false, err
		}
		named := slices.DeleteFunc(slices.Clone(all), func(d grid.Download) bool { return d.Name != "" && !matches(files.DownloadName(r.call, d)) })
		fresh := unmarked(named, seen.Awaited, finishedMarkOf)
		if len(fresh) == 0 {
			fresh = slices.DeleteFunc(named, func(d grid.Download) bool { return finishedMarkOf(d) != seen.Last })
		}
		// The newest is the one that the caller has just started.
		if len(fresh) > 0 && !fresh[0].Partial {
			found = &fresh[0]
		}
		return found != nil, nil
	})
	switch {
	case err != nil:
		return files.Entry{}, err
	case found == nil:
		return files.Entry{}, r.noDownload(all, limit)
	}
	if seen.Last = finishedMarkOf(*found); !slices.Contains(seen.Awaited, seen.Last) {
		seen.Awaited = withNewest(seen.Awaited, seen.Last, maxMarks)
	}
	if !slices.Contains(seen.Noticed, markOf(*found)) {
		r.notice(*found)
	}
	files.NoteFinished(r.call, b, all)
	return r.service.files.DownloadEntry(r.call, b, *found), nil
}

// copyNumber is what a browser adds to a name that it has used: "a (1).csv", or "a(1).csv".
var copyNumber = regexp.MustCompile(` ?\(\d+\)((?:\.[^.]+){0,2})$`)

func downloadsNamed(name string) func(string) bool {
	pattern := regexp.MustCompile("(?is)^" + strings.ReplaceAll(regexp.QuoteMeta(cmp.Or(name, "*")), `\*`, ".*") + "$")
	return func(given string) bool {
		return pattern.MatchString(given) || pattern.MatchString(copyNumber.ReplaceAllString(given, "$1"))
	}
}

func (r *Running) noDownload(all []grid.Download, limit time.Duration) error {
	var had []string
	for _, d := range all[:min(len(all), 5)] {
		switch name := files.DownloadName(r.call, d); {
		case d.Partial:
			had = append(had, name+" (unfinished)")
		case slices.Contains(r.state.Browser.Downloads.Awaited, finishedMarkOf(d)):
			had = append(had, name+" (given by an earlier wait)")
		default:
			had = append(had, name)
		}
	}
	return fault.New(fault.Invalid, "No such download finished within %.0f s. The newest are: %s. Start the download first, or allow a longer wait_timeout.",
		limit.Seconds(), fault.Own(cmp.Or(strings.Join(had, ", "), "none")))
}

// LostDownloads names what went with a browser that a call ended.
type LostDownloads struct {
	DownloadsLost []string `json:"downloads_lost,omitempty" scrub:"-" doc:"Downloads that went with the ended browser, and were not kept."`
}

// unkeptDownloads comes before a session's browser is ended. A run keeps its own downloads.
func (s *Service) unkeptDownloads(ctx context.Context, call registry.Call, key store.SessionKey, record store.Session) LostDownloads {
	if record.State.Browser == nil || hidden(key) {
		return LostDownloads{}
	}
	unkept := s.files.UnkeptDownloads(ctx, call, record.State.Browser, func() error { return s.secrets.recall(ctx, call, record) })
	lost := slices.Concat(unkept.Unfinished, unkept.Finished)
	if len(lost) > maxNamed {
		lost = append(lost[:maxNamed], fmt.Sprintf("and %d more", len(lost)-maxNamed))
	}
	return LostDownloads{lost}
}

// sentence ends a message about the browser.
func (l LostDownloads) sentence() string {
	if len(l.DownloadsLost) == 0 {
		return ""
	}
	return " These downloads had not been kept: " + strings.Join(l.DownloadsLost, ", ") + "."
}
