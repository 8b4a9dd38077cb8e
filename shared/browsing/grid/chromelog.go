package grid

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	"selenium-flow/shared/browsing/capture"
	"selenium-flow/shared/fault"
)

// KeepsLogs reports whether the driver can buffer the console and the network between calls. Firefox's cannot.
func (s Session) KeepsLogs() bool { return !s.Firefox() }

// KeepLogs has it do so.
func KeepLogs(capabilities map[string]json.RawMessage, browser string) {
	if (Session{Browser: browser}).KeepsLogs() {
		capabilities["goog:loggingPrefs"] = json.RawMessage(`{"browser":"ALL","performance":"ALL"}`)
	}
}

type logLine struct {
	Level, Message, Source string
	Timestamp              int64
}

// readLog empties one of the driver's logs. It decodes a line at a time, since a
// page can fill a log with far more than fits in memory.
func (d *Driver) readLog(ctx context.Context, kind string, each func(logLine)) error {
	return d.grid.stream(ctx, http.MethodPost, d.url()+"/se/log", []byte(`{"type":"`+kind+`"}`), func(body io.Reader) error {
		lines := json.NewDecoder(body)
		for token := json.Token(nil); token != json.Delim('['); {
			var err error
			if token, err = lines.Token(); err != nil {
				return err
			}
		}
		for lines.More() {
			var line logLine
			if err := lines.Decode(&line); err != nil {
				return err
			}
			each(line)
		}
		return nil
	})
}

// maxLogged is how many events of one read are held. The newest are kept.
const maxLogged = 6000

func keepNewest[T any](kept []T, next T, lost *int) []T {
	if len(kept) == maxLogged {
		kept, *lost = kept[1:], *lost+1
	}
	return append(kept, next)
}

// DrainLogs takes what Chrome's driver has buffered. It waits behind a running command.
func (d *Driver) DrainLogs(ctx context.Context) (events capture.Events, err error) {
	var network networkLog
	var lostRequests int
	err = d.readLog(ctx, "performance", func(line logLine) {
		for _, event := range network.events(line) {
			events.Network = keepNewest(events.Network, event, &lostRequests)
		}
	})
	if err != nil {
		return events, err
	}
	err = d.readLog(ctx, "browser", func(line logLine) {
		// A failed request is in the other log.
		if line.Source != "network" {
			events.Console = keepNewest(events.Console, consoleEntry(line), &events.Lost)
		}
	})
	return events, err
}

// maxHeard is far enough above what is kept of a text that cutting it here splits no secret there.
const maxHeard = 64 << 10

var (
	logPlace     = regexp.MustCompile(`^(\S*) (?:(\d+)(?::\d+)?|-) `)
	chromeLevels = map[string]string{"SEVERE": "error", "WARNING": "warn", "DEBUG": "debug"}
)

func consoleEntry(line logLine) capture.Entry {
	entry := capture.Entry{At: line.Timestamp, Level: cmp.Or(chromeLevels[line.Level], "info"), Type: line.Source, Text: line.Message}
	if place := logPlace.FindStringSubmatch(line.Message); place != nil {
		entry.Text = line.Message[len(place[0]):]
		if strings.Contains(place[1], ":") {
			n, _ := strconv.Atoi(place[2]) // With no line it is 0.
			entry.Source = capture.Source{URL: place[1], Line: n + 1}
		}
	}
	switch line.Source {
	case "console-api":
		entry.Type, entry.HasObject, entry.Text = "console", namesAnObject(entry.Text), unquoteArguments(entry.Text)
	case "javascript":
		// Chrome cuts the middle out of a long message, and the end of a secret could not be told for one.
		if start, _, cut := strings.Cut(entry.Text, "…"); cut {
			entry.Text = start + "…"
		}
	}
	entry.Text = strings.Clone(fault.Clip(entry.Text, maxHeard))
	return entry
}

var quotedArgument = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// unquoteArguments undoes the driver's writing of each string as JSON.
func unquoteArguments(text string) string {
	return quotedArgument.ReplaceAllStringFunc(text, func(quoted string) (plain string) {
		if json.Unmarshal([]byte(quoted), &plain) != nil {
			return quoted
		}
		return plain
	})
}

// networkLog turns DevTools events into ours.
type networkLog struct {
	// offset turns DevTools' steady clock into the epoch, and last is the latest time seen.
	offset float64
	last   int64
}

type devToolsResponse struct {
	Status               int
	StatusText, MimeType string
	Headers              map[string]string
}

func (r devToolsResponse) answer(e capture.Event) capture.Event {
	e.Kind, e.Status, e.StatusText, e.MIME, e.Headers = capture.Answered, r.Status, r.StatusText, r.MimeType, r.Headers
	return e
}

func (n *networkLog) events(line logLine) []capture.Event {
	var logged struct {
		Webview string
		Message struct {
			Method string
			Params struct {
				RequestID, LoaderID, Type, ErrorText   string
				Timestamp, WallTime, EncodedDataLength float64
				Request                                struct {
					URL, Method string
					Headers     map[string]string
				}
				Response         devToolsResponse
				RedirectResponse *devToolsResponse
				Frame            struct{ ParentID, LoaderID, URL, UnreachableURL string }
			}
		}
	}
	// An event of another shape is not one of those below.
	_ = json.Unmarshal([]byte(line.Message), &logged)
	p := logged.Message.Params
	if p.WallTime > 0 {
		n.offset = p.WallTime - p.Timestamp
	}
	// A line's own time is when the driver got round to it, which may be a call later.
	e := capture.Event{Key: p.RequestID, Tab: logged.Webview, At: line.Timestamp}
	if p.Timestamp > 0 && n.offset != 0 {
		e.At = int64((p.Timestamp + n.offset) * 1000)
		n.last = e.At
	}
	ended := e
	ended.Kind = capture.Ended
	switch logged.Message.Method {
	case "Page.frameNavigated":
		e.Kind, e.Loader, e.URL, e.At = capture.Arrived, p.Frame.LoaderID, cmp.Or(p.Frame.UnreachableURL, p.Frame.URL), cmp.Or(n.last, e.At)
		if p.Frame.ParentID == "" && worthKeeping(e.URL) {
			return []capture.Event{e}
		}
	case "Network.requestWillBeSent":
		sent := e
		sent.Kind, sent.Loader, sent.Type = capture.Sent, p.LoaderID, strings.ToLower(p.Type)
		sent.Method, sent.URL, sent.Headers = p.Request.Method, p.Request.URL, p.Request.Headers
		if p.RedirectResponse != nil {
			return []capture.Event{p.RedirectResponse.answer(e), ended, sent}
		}
		if worthKeeping(sent.URL) {
			return []capture.Event{sent}
		}
	case "Network.responseReceived":
		return []capture.Event{p.Response.answer(e)}
	case "Network.loadingFinished", "Network.loadingFailed":
		ended.Size, ended.Error = int64(p.EncodedDataLength), p.ErrorText
		return []capture.Event{ended}
	}
	return nil
}

// worthKeeping leaves out data: and the browser's own pages, and ours.
func worthKeeping(address string) bool {
	return strings.HasPrefix(address, "http") && !strings.HasSuffix(address, StandInPath)
}
