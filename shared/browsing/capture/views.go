package capture

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"selenium-flow/shared/fault"
)

// Where the buffers are read.
const (
	ConsoleURI = "workspace://console"
	NetworkURI = "workspace://network"
)

// How says how to turn capture on.
const How = "Capture is off. Call open_session(capture=true), which starts a new browser, and do again what you want to see."

// View is what the two views share. With capture off, it is all that they have.
type View struct {
	Capture bool   `json:"capture"`
	How     string `json:"how,omitempty" scrub:"-" doc:"How to turn it on."`
	*Extent
}

// Extent says what a view covers.
type Extent struct {
	Capturing bool           `json:"capturing" doc:"Whether the browser is still there."`
	Pages     []Page         `json:"pages"`
	Count     int            `json:"count"`
	Total     int            `json:"total" doc:"On these pages, before the filter."`
	NotKept   map[string]int `json:"not_kept" scrub:"-" doc:"debug entries, or static files that loaded."`
	Dropped   int            `json:"dropped,omitempty" doc:"Lost to the limit of 1,000."`
}

// Console is the console of the last pages, newest first.
type Console struct {
	View
	Entries []Entry `json:"entries,omitzero"`
}

// Network is the requests of the last pages, newest first.
type Network struct {
	View
	Requests []Request `json:"requests,omitzero"`
}

// Detail is one request with its headers.
type Detail struct {
	Request
	URI string `json:"uri" scrub:"-"`
	Headers
}

// Query is a view's filter and how many navigations it covers.
type Query struct {
	Only  string
	Pages int
}

// ParseQuery takes the name of the filter's variable, and its values other than all.
func ParseQuery(vars map[string]string, filter string, values ...string) (Query, error) {
	q := Query{Only: cmp.Or(strings.ToLower(strings.TrimSpace(vars[filter])), "all")}
	if q.Only != "all" && !slices.Contains(values, q.Only) {
		return q, fault.New(fault.Invalid, "%s is one of all, %s.", fault.Own(filter), fault.Own(strings.Join(values, ", ")))
	}
	var err error
	if q.Pages, err = strconv.Atoi(cmp.Or(vars["pages"], "1")); err != nil || q.Pages < 1 || q.Pages > maxPages {
		return q, fault.New(fault.Invalid, "pages is a whole number from 1 to %d.", maxPages)
	}
	return q, nil
}

// extent covers the last pages, whose first navigation it also returns.
func (b *Buffer) extent(q Query, notKept string, count func(keptPage) (notKept, dropped int)) (e *Extent, first int) {
	e = &Extent{Pages: []Page{}, NotKept: map[string]int{notKept: 0}}
	for _, page := range slices.Backward(b.Pages[max(0, len(b.Pages)-q.Pages):]) {
		left, dropped := count(page)
		e.NotKept[notKept] += left
		e.Dropped, first = e.Dropped+dropped, page.Nav
		if page.URL != "" {
			e.Pages = append(e.Pages, page.Page)
		}
	}
	return e, first
}

// Console takes the level all, error or warn.
func (b *Buffer) Console(q Query) Console {
	extent, first := b.extent(q, "debug", func(p keptPage) (int, int) { return p.Debug, p.DroppedEntries })
	view := Console{View{Capture: true, Extent: extent}, []Entry{}}
	for _, e := range slices.Backward(b.Entries) {
		if e.Nav < first {
			continue
		}
		if view.Total++; q.Only == "all" || q.Only == e.Level {
			view.Entries = append(view.Entries, e)
		}
	}
	view.Count = len(view.Entries)
	return view
}

// Network takes the filter all, failed or xhr.
func (b *Buffer) Network(q Query) Network {
	extent, first := b.extent(q, "static", func(p keptPage) (int, int) { return p.Static, p.DroppedRequests })
	view := Network{View{Capture: true, Extent: extent}, []Request{}}
	for _, r := range slices.Backward(b.Requests) {
		if r.Nav < first {
			continue
		}
		if view.Total++; q.Only == "all" || q.Only == "failed" && r.Failed || q.Only == XHR && scripted(r.Type) {
			view.Requests = append(view.Requests, r.Request)
		}
	}
	view.Count = len(view.Requests)
	return view
}

// Find refuses an id that is not kept.
func (b *Buffer) Find(id string) (*KeptRequest, error) {
	if i := slices.IndexFunc(b.Requests, func(r *KeptRequest) bool { return r.ID == strings.TrimSpace(id) }); i >= 0 {
		return b.Requests[i], nil
	}
	return nil, fault.New(fault.Invalid, "No captured request has that id. %s?pages=5 lists them, with ids such as 2.1.", fault.Own(NetworkURI))
}

// URI is where its session's own caller reads its Detail.
func (r *KeptRequest) URI() string { return NetworkURI + "/" + r.ID }
