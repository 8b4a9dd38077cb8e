package grid

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"

	"selenium-flow/shared/browsing/capture"
	"selenium-flow/shared/fault"
)

// MaxBody is the largest response whose body a browser keeps.
const MaxBody = 5 << 20

const (
	logEntry   = "log.entryAdded"
	completed  = "network.responseCompleted"
	fetchError = "network.fetchError"
)

// StartCapture has a new browser report its requests and keep their bodies, for life.
func (d *Driver) StartCapture(ctx context.Context) error {
	bidi, err := d.BiDi(ctx)
	if err != nil {
		return err
	}
	defer bidi.Close()
	events := []string{completed}
	if d.Firefox() {
		events = append(events, beforeSent, fetchError, navigationCommitted)
	}
	if _, err := bidi.subscribe(ctx, subscription{Events: events}); err != nil {
		return err
	}
	// A browser too old for this has no bodies to give, which a read of one says.
	_ = bidi.Call(ctx, "network.addDataCollector", map[string]any{"dataTypes": []string{"response"}, "maxEncodedDataSize": MaxBody}, nil)
	return nil
}

// Body asks the browser for a response's body. found is false if it has none.
func (d *Driver) Body(ctx context.Context, request string) (body []byte, found bool, err error) {
	bidi, err := d.BiDi(ctx)
	if err != nil {
		return nil, false, err
	}
	defer bidi.Close()
	var data struct{ Bytes bytesValue }
	switch err := bidi.Call(ctx, "network.getData", map[string]string{"dataType": "response", "request": request}, &data); {
	case CodeOf(err) != "":
		return nil, false, nil
	case err != nil:
		return nil, false, err
	case data.Bytes.Type == "base64":
		body, err = base64.StdEncoding.DecodeString(data.Bytes.Value)
		return body, true, err
	}
	return []byte(data.Bytes.Value), true, nil
}

// Listener hears the console over BiDi, and the requests if StartCapture asked for
// them. Both browsers begin by repeating recent console entries.
type Listener struct {
	*Socket
	unsubscribe func()
	lost        int
	loads       pageLoads
}

// pageLoads has, for each tab, when its latest page was asked for and when it arrived.
type pageLoads map[string]pageLoad

type pageLoad struct {
	navigation     string
	asked, arrived int64
}

func (loads pageLoads) note(e capture.Event) {
	switch load := loads[e.Tab]; {
	case e.Kind == capture.Sent && e.Loader != "":
		loads[e.Tab] = pageLoad{navigation: e.Loader, asked: e.At}
	case e.Kind == capture.Arrived && e.Loader == load.navigation:
		load.arrived = e.At
		loads[e.Tab] = load
	}
}

// dated is the time of a console entry that is heard now. Firefox dates an arrival when word
// of it reaches its main process, by when the page's first scripts may have run.
func (loads pageLoads) dated(tab string, at int64) int64 {
	if load := loads[tab]; at >= load.asked {
		return max(at, load.arrived)
	}
	return at
}

// HearConsole must be closed.
func (d *Driver) HearConsole(ctx context.Context) (*Listener, error) {
	bidi, err := d.BiDi(ctx)
	if err != nil {
		return nil, err
	}
	unsubscribe, err := bidi.subscribe(ctx, subscription{Events: []string{logEntry}})
	if err != nil {
		bidi.Close()
		return nil, err
	}
	return &Listener{Socket: bidi, unsubscribe: unsubscribe, loads: pageLoads{}}, nil
}

// Close ends the subscription, so that the next one repeats what was missed.
func (l *Listener) Close() {
	l.unsubscribe()
	l.Socket.Close()
}

type bidiHeaders []struct {
	Name  string
	Value bytesValue
}

func (h bidiHeaders) plain() map[string]string {
	headers := make(map[string]string, len(h))
	for _, header := range h {
		headers[header.Name] = strings.TrimPrefix(headers[header.Name]+", "+header.Value.Value, ", ")
	}
	return headers
}

// RequestType is our name for a Fetch destination or an initiator type.
func RequestType(name string) string {
	return cmp.Or(map[string]string{
		"xmlhttprequest": capture.XHR, "navigation": capture.Document, "iframe": capture.Document, "frame": capture.Document,
		"style": "stylesheet", "link": "stylesheet", "css": "image", "img": "image", "audio": "media", "video": "media",
	}[name], name, "other")
}

// Heard gives what has come since it was last called. isTab tells a tab from a frame.
func (l *Listener) Heard(isTab func(context string) bool) (events capture.Events) {
	events.Lost, l.lost = l.Dropped()-l.lost, l.Dropped()
	for _, event := range l.Drain() {
		var p struct {
			Context, Navigation, URL, ErrorText, Level, Type, Text string
			Timestamp                                              float64
			Args                                                   []loggedValue
			Source                                                 struct{ Context string }
			StackTrace                                             struct {
				CallFrames []struct {
					URL        string
					LineNumber int
				}
			}
			Request struct {
				Request, URL, Method, Destination, InitiatorType string
				Headers                                          bidiHeaders
			}
			Response struct {
				Status               int
				StatusText, MimeType string
				BytesReceived        int64
				Headers              bidiHeaders
			}
		}
		// An event of another shape is not one of those below.
		_ = json.Unmarshal(event.Params, &p)
		e := capture.Event{At: int64(p.Timestamp), Key: p.Request.Request, Loader: p.Navigation, Tab: p.Context}
		switch event.Method {
		case logEntry:
			full := withMembers(p.Args)
			entry := capture.Entry{At: l.loads.dated(p.Source.Context, e.At), Level: p.Level, Type: p.Type, Text: fault.Clip(cmp.Or(full, p.Text), maxHeard), Context: p.Source.Context}
			entry.HasObject, entry.HasMembers = slices.ContainsFunc(p.Args, func(v loggedValue) bool { return !v.isPlain() }), full != ""
			if frames := p.StackTrace.CallFrames; len(frames) > 0 {
				entry.Source = capture.Source{URL: frames[0].URL, Line: frames[0].LineNumber + 1}
			}
			events.Console = append(events.Console, entry)
		case navigationCommitted:
			if e.Kind, e.URL = capture.Arrived, p.URL; isTab(p.Context) && worthKeeping(p.URL) {
				l.loads.note(e)
				events.Network = append(events.Network, e)
			}
		case beforeSent:
			e.Kind, e.Method, e.URL, e.Headers = capture.Sent, p.Request.Method, p.Request.URL, p.Request.Headers.plain()
			if e.Type = RequestType(cmp.Or(p.Request.Destination, p.Request.InitiatorType)); worthKeeping(e.URL) {
				l.loads.note(e)
				events.Network = append(events.Network, e)
			}
		case completed:
			r := p.Response
			e.Kind, e.Status, e.StatusText, e.Headers = capture.Answered, r.Status, r.StatusText, r.Headers.plain()
			e.MIME, _, _ = strings.Cut(r.MimeType, ";")
			events.Network = append(events.Network, e, capture.Event{Kind: capture.Ended, At: e.At, Key: e.Key, Size: r.BytesReceived})
		case fetchError:
			e.Kind, e.Error = capture.Ended, p.ErrorText
			events.Network = append(events.Network, e)
		}
	}
	return events
}
