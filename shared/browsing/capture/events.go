// Package capture holds the rules for what is kept of a browser's console and
// network, and how it is read.
package capture

import "slices"

// Events is what a browser has reported since it was last asked. Times are in epoch
// milliseconds.
type Events struct {
	Console []Entry
	// Network is in the order in which it happened.
	Network []Event
	// Lost counts the events that the browser sent too fast to be read.
	Lost int
}

// Add puts later events after these.
func (e *Events) Add(later Events) {
	e.Console, e.Network, e.Lost = append(e.Console, later.Console...), append(e.Network, later.Network...), e.Lost+later.Lost
}

// Empty reports whether there is nothing to store.
func (e Events) Empty() bool { return len(e.Console)+len(e.Network)+e.Lost == 0 }

// Pending reports whether a fetch or an XHR that started at since or later has not ended.
func (e Events) Pending(since int64) bool {
	open := map[string]bool{}
	for _, event := range e.Network {
		switch {
		case event.Kind == Sent && event.At >= since && scripted(event.Type):
			open[event.Key] = true
		case event.Kind == Answered || event.Kind == Ended:
			delete(open, event.Key)
		}
	}
	return len(open) > 0
}

// Kind is what an Event says.
type Kind int

// The kinds.
const (
	// Arrived is a new top page. Its Loader is that of the request that brought it.
	Arrived Kind = iota
	Sent
	// Answered is a response's status and headers.
	Answered
	// Ended is a request's end, with an Error if it failed.
	Ended
	// Timed is a whole request, as the page's own timing entries have it.
	Timed
)

// Event is one step of a request, or a navigation. It has the fields that its Kind needs.
type Event struct {
	Kind Kind
	At   int64
	// Key is the browser's id of the request, and Loader its id of the navigation.
	Key, Loader, Tab  string
	Method, URL, Type string
	Status            int
	StatusText, MIME  string
	Headers           map[string]string
	Size, Took        int64
	Error             string
}

// The types of request that rules name.
const (
	Document = "document"
	Fetch    = "fetch"
	XHR      = "xhr"
)

func scripted(kind string) bool { return kind == Fetch || kind == XHR }

func static(kind string) bool {
	return slices.Contains([]string{"stylesheet", "image", "font", "script", "media"}, kind)
}

// Entry is one line of the console.
type Entry struct {
	Seq     int    `json:"seq"`
	At      int64  `json:"at" doc:"Epoch milliseconds."`
	Level   string `json:"level" scrub:"-" doc:"info, warn or error."`
	Type    string `json:"type" scrub:"-" doc:"console, or javascript for an uncaught exception; otherwise the browser's own word."`
	Text    string `json:"text"`
	Source  Source `json:"source"`
	Context string `json:"context" scrub:"-" doc:"The tab, if the browser says."`
	Nav     int    `json:"nav"`
	// HasObject is set if an argument was more than a text or a number, and HasMembers if Text says what that holds.
	HasObject  bool `json:"-"`
	HasMembers bool `json:"-"`
}

// Source is where an Entry came from.
type Source struct {
	URL  string `json:"url"`
	Line int    `json:"line" doc:"From 1; 0 if not known."`
}

// Request is one request, without its headers.
type Request struct {
	ID         string `json:"id" scrub:"-"`
	Seq        int    `json:"seq"`
	At         int64  `json:"at" doc:"Epoch milliseconds."`
	Method     string `json:"method"`
	URL        string `json:"url"`
	Status     *int   `json:"status" doc:"Null until there is a response."`
	StatusText string `json:"status_text"`
	Type       string `json:"type" scrub:"-"`
	MIME       string `json:"mime"`
	Size       int64  `json:"size"`
	TookMS     *int64 `json:"took_ms" doc:"Null until it has ended."`
	Failed     bool   `json:"failed" doc:"It got no response, or one of 400 or more."`
	Error      string `json:"error"`
	Context    string `json:"context" scrub:"-" doc:"The tab."`
	Nav        int    `json:"nav"`
	Navigation bool   `json:"navigation" doc:"It is for a document."`
}

// Headers are a request's and its response's.
type Headers struct {
	Request  map[string]string `json:"request_headers"`
	Response map[string]string `json:"response_headers"`
	Dropped  int               `json:"headers_dropped,omitempty"`
}

// Page is one navigation.
type Page struct {
	Nav int    `json:"nav"`
	URL string `json:"url"`
	At  int64  `json:"at"`
}
