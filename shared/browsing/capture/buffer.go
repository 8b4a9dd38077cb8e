package capture

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"selenium-flow/shared/fault"
	"selenium-flow/shared/web/pageurl"
)

// The limits on what is kept.
const (
	maxEntries     = 1000
	maxRequests    = 1000
	maxPages       = 5
	maxText        = 4096
	maxHeaders     = 32
	maxHeaderBytes = 16 << 10
	// maxAllHeaders keeps the buffer small enough to rewrite after each call. Past it,
	// the oldest requests lose theirs.
	maxAllHeaders = 1 << 20
)

// Format is the version of a stored Buffer.
const Format = 1

// Buffer is what is kept of a session's last navigations, oldest first.
type Buffer struct {
	Format   int            `json:"v"`
	Seq      int            `json:"seq"`
	Pages    []keptPage     `json:"pages"`
	Entries  []Entry        `json:"entries"`
	Requests []*KeptRequest `json:"requests"`
	// Heard is the time of the newest console entry.
	Heard int64 `json:"heard"`
}

type keptPage struct {
	Page
	// Numbered is how many ids its requests have had.
	Numbered int `json:"numbered"`
	// These count what is not kept.
	Debug           int `json:"debug"`
	Static          int `json:"static"`
	DroppedEntries  int `json:"dropped_entries"`
	DroppedRequests int `json:"dropped_requests"`
}

// KeptRequest is a Request with what only the server needs.
type KeptRequest struct {
	Request
	Headers
	Key    string `json:"key"`
	Loader string `json:"loader"`
	// Browser is when the browser that made it started.
	Browser int64 `json:"browser"`
}

// Counts sum a buffer up.
type Counts struct {
	Console        int `json:"console"`
	Network        int `json:"network"`
	Errors         int `json:"errors"`
	FailedRequests int `json:"failed_requests"`
}

// Folding says how to take events in.
type Folding struct {
	Scrub func(string) string
	// Barred reports whether nothing may be read of a page.
	Barred func(address string) bool
	// Browser is when the events' browser started, and Since is when the call did.
	Browser, Since int64
	// Replayed is set for a browser that repeats old console entries.
	Replayed bool
}

// fold is one Fold under way.
type fold struct {
	*Buffer
	Folding
	byKey map[string]*KeptRequest
	// failed holds the requests that failed during the call.
	failed map[*KeptRequest]bool
}

// Fold takes events in, and counts the errors and the failed document, fetch and
// XHR requests among those of the call.
func (b *Buffer) Fold(events Events, how Folding) (errors, failed int) {
	f := fold{Buffer: b, Folding: how, byKey: map[string]*KeptRequest{}, failed: map[*KeptRequest]bool{}}
	if b.Format = Format; len(b.Pages) == 0 {
		b.Pages = []keptPage{{}}
	}
	for _, r := range b.Requests {
		if r.Browser == how.Browser {
			f.byKey[r.Key] = r
		}
	}
	for _, event := range events.Network {
		f.network(event)
	}
	heard := b.Heard
	for _, entry := range events.Console {
		if how.Replayed && entry.At <= heard {
			continue
		}
		if f.console(entry); entry.Level == "error" && entry.At >= how.Since {
			errors++
		}
	}
	b.newest().DroppedEntries += events.Lost
	b.trim()
	return errors, len(f.failed)
}

func (b *Buffer) newest() *keptPage { return &b.Pages[len(b.Pages)-1] }

// page is nil for a navigation that is no longer kept.
func (b *Buffer) page(nav int) *keptPage {
	if i := nav - b.Pages[0].Nav; i >= 0 {
		return &b.Pages[i]
	}
	return nil
}

func (f *fold) text(text string) string { return fault.Clip(f.Scrub(text), maxText) }

var credentials = regexp.MustCompile(`^(\w+://)[^/?#]*@`)

func (f *fold) address(address string) string {
	return f.text(credentials.ReplaceAllString(address, "$1"))
}

func (f *fold) console(entry Entry) {
	f.Heard = max(f.Heard, entry.At)
	page := &f.Pages[0]
	for i := range f.Pages {
		if f.Pages[i].At <= entry.At {
			page = &f.Pages[i]
		}
	}
	if f.Barred(page.URL) || f.Barred(entry.Source.URL) {
		return
	}
	if entry.Level == "debug" {
		page.Debug++
		return
	}
	f.Seq++
	entry.Seq, entry.Nav, entry.Text, entry.Source.URL = f.Seq, page.Nav, f.text(entry.Text), f.address(entry.Source.URL)
	f.Entries = append(f.Entries, entry)
}

func (f *fold) network(e Event) {
	r := f.byKey[e.Key]
	switch {
	case e.Kind == Arrived:
		f.arrive(e)
	case e.Kind == Sent:
		f.byKey[e.Key] = f.send(e)
	case e.Kind == Timed:
		// It may be the end of one that was under way when the last call ended.
		address := f.address(e.URL)
		if i := slices.IndexFunc(f.Requests[max(0, len(f.Requests)-maxRequests):], func(r *KeptRequest) bool { return r.TookMS == nil && r.URL == address }); i >= 0 {
			r = f.Requests[max(0, len(f.Requests)-maxRequests)+i]
		} else {
			r = f.send(e)
		}
		f.answer(r, e)
		r.Size, r.TookMS = e.Size, &e.Took
	case r == nil:
	case e.Kind == Answered:
		f.answer(r, e)
	default:
		r.Size, r.TookMS, r.Error = cmp.Or(e.Size, r.Size), new(max(0, e.At-r.At)), f.text(e.Error)
		// The page or the browser called it off, as for a download. Nothing went wrong.
		if calledOff := strings.Contains(e.Error, "ABORT"); e.Error != "" && !calledOff {
			f.fail(r, e.At)
		}
	}
}

func (f *fold) send(e Event) *KeptRequest {
	f.Seq++
	r := &KeptRequest{Key: e.Key, Loader: e.Loader, Browser: f.Browser, Request: Request{
		Seq: f.Seq, At: e.At, Method: f.text(e.Method), URL: f.address(e.URL), Type: e.Type, Context: e.Tab, Navigation: e.Type == Document,
	}}
	r.Headers.Request, r.Response = f.headers(e.Headers, &r.Dropped), map[string]string{}
	f.number(r)
	f.Requests = append(f.Requests, r)
	return r
}

func (f *fold) number(r *KeptRequest) {
	page := f.newest()
	page.Numbered++
	r.Nav, r.ID = page.Nav, fmt.Sprintf("%d.%d", page.Nav, page.Numbered)
}

func (f *fold) answer(r *KeptRequest, e Event) {
	if e.Status > 0 {
		r.Status = &e.Status
	}
	r.StatusText, r.MIME, r.Response = f.text(e.StatusText), f.text(e.MIME), f.headers(e.Headers, &r.Dropped)
	if e.Status >= 400 {
		f.fail(r, e.At)
	}
}

func (f *fold) fail(r *KeptRequest, at int64) {
	if !r.Failed && at >= f.Since && (r.Navigation || scripted(r.Type)) {
		f.failed[r] = true
	}
	r.Failed = true
}

// arrive starts a navigation, and takes into it the requests that brought its page.
// One with no Loader is a page that was only found to be there, which may be known.
func (f *fold) arrive(e Event) {
	last := f.newest()
	if e.Loader == "" && e.At <= last.At {
		return
	}
	f.Pages = append(f.Pages, keptPage{Page: Page{Nav: last.Nav + 1, URL: f.address(e.URL), At: e.At}})
	for _, r := range f.Requests[max(0, len(f.Requests)-maxRequests):] {
		if e.Loader != "" && r.Loader == e.Loader {
			f.number(r)
		}
	}
}

var masked = []string{"authorization", "proxy-authorization", "cookie", "set-cookie"}

// Mask stands for a credential.
const Mask = "•••"

// MasksHeader reports whether a header of that name is never shown.
func MasksHeader(name string) bool { return slices.Contains(masked, strings.ToLower(name)) }

func (f *fold) headers(given map[string]string, dropped *int) map[string]string {
	kept, room := map[string]string{}, maxHeaderBytes
	for _, name := range slices.Sorted(maps.Keys(given)) {
		lower, value := strings.ToLower(f.text(name)), Mask
		if !MasksHeader(name) {
			value = f.text(given[name])
		}
		if size := len(lower) + len(value); len(kept) < maxHeaders && size <= room {
			kept[lower], room = value, room-size
		} else {
			*dropped++
		}
	}
	return kept
}

// trim holds the buffer to its limits, and takes the queries off all but the newest navigation.
func (b *Buffer) trim() {
	b.Pages = b.Pages[max(0, len(b.Pages)-maxPages):]
	newest := b.newest().Nav
	for i := range b.Pages[:len(b.Pages)-1] {
		b.Pages[i].URL = pageurl.Bare(b.Pages[i].URL)
	}

	b.Entries = slices.DeleteFunc(b.Entries, func(e Entry) bool { return b.page(e.Nav) == nil })
	for ; len(b.Entries) > maxEntries; b.Entries = b.Entries[1:] {
		b.page(b.Entries[0].Nav).DroppedEntries++
	}
	for i, e := range b.Entries {
		if e.Nav != newest {
			b.Entries[i].Source.URL = pageurl.Bare(e.Source.URL)
		}
	}

	b.Requests = slices.DeleteFunc(b.Requests, func(r *KeptRequest) bool {
		page := b.page(r.Nav)
		sound := page != nil && static(r.Type) && r.TookMS != nil && !r.Failed
		if sound {
			page.Static++
		}
		return sound || page == nil
	})
	for ; len(b.Requests) > maxRequests; b.Requests = b.Requests[1:] {
		b.page(b.Requests[0].Nav).DroppedRequests++
	}
	room := maxAllHeaders
	for _, r := range slices.Backward(b.Requests) {
		if r.Nav != newest {
			r.URL = pageurl.Bare(r.URL)
		}
		for _, side := range []map[string]string{r.Headers.Request, r.Response} {
			for name, value := range side {
				if room -= len(name) + len(value); room < 0 {
					delete(side, name)
					r.Dropped++
				} else if r.Nav != newest && slices.Contains([]string{"referer", "location", ":path"}, name) {
					side[name] = pageurl.Bare(value)
				}
			}
		}
	}
}

// Counts has all that is kept.
func (b *Buffer) Counts() Counts {
	c := Counts{Console: len(b.Entries), Network: len(b.Requests)}
	for _, e := range b.Entries {
		if e.Level == "error" {
			c.Errors++
		}
	}
	for _, r := range b.Requests {
		if r.Failed {
			c.FailedRequests++
		}
	}
	return c
}
