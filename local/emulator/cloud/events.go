package cloud

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"strings"
)

// Events is the name that EventBridge's requests are signed for.
const Events = "events"

const (
	maxEvents     = 10
	maxEventBytes = 256 << 10
)

// Event is an entry of PutEvents.
type Event struct{ EventBusName, Source, DetailType, Detail string }

// EventsOf lists the entries of a PutEvents call.
func EventsOf(call Call) []Event {
	var in struct{ Entries []Event }
	_ = json.Unmarshal(call.Body, &in) // A body that is not JSON has none.
	return in.Entries
}

// serveEvents checks events as EventBridge does. The bus has no rules, so they go nowhere.
func serveEvents(w http.ResponseWriter, call Call) {
	events := EventsOf(call)
	if call.Operation != "PutEvents" || len(events) == 0 || len(events) > maxEvents || len(call.Body) > maxEventBytes {
		WriteError(w, Events, http.StatusBadRequest, "ValidationException", "The emulator takes only PutEvents, with 1 to 10 entries of 256 KB in all")
		return
	}
	type result struct {
		EventID   string `json:"EventId,omitempty"`
		ErrorCode string `json:",omitempty"`
	}
	var answer struct {
		FailedEntryCount int
		Entries          []result
	}
	for _, event := range events {
		var detail map[string]json.RawMessage
		var r result
		switch {
		case event.Source == "" || event.DetailType == "":
			r.ErrorCode = "InvalidArgument"
		case strings.HasPrefix(event.Source, "aws."):
			r.ErrorCode = "NotAuthorizedForSourceException"
		case json.Unmarshal([]byte(event.Detail), &detail) != nil:
			r.ErrorCode = "MalformedDetail"
		default:
			r.EventID = rand.Text()
		}
		if r.ErrorCode != "" {
			answer.FailedEntryCount++
		}
		answer.Entries = append(answer.Entries, r)
	}
	writeJSON(w, http.StatusOK, answer)
}
