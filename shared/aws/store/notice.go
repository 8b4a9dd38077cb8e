package store

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"selenium-flow/shared/config/topology"
)

// Notice says what a write changed, and holds none of its content.
type Notice struct {
	// Kind is session, files, flows, notes, run, schedule, chat, repairs, secrets, skills, settings, keys, audit, grid or activity.
	Kind      string `json:"kind"`
	Workspace string `json:"workspace,omitempty"`
	// Name is the folder's, the run's or the schedule's.
	Name string `json:"name,omitempty"`
}

// StreamRecord is one write in the table's stream. Its images are parsed only where they differ.
type StreamRecord struct {
	Keys               map[string]struct{ S string }
	OldImage, NewImage map[string]json.RawMessage
}

// changed does not count the order of a map's entries, which DynamoDB does not keep.
func (r StreamRecord) changed(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		was, is := r.OldImage[name], r.NewImage[name]
		if len(was) != len(is) || bytes.Equal(was, is) {
			return len(was) != len(is)
		}
		var before, after any
		return json.Unmarshal(was, &before) != nil || json.Unmarshal(is, &after) != nil || !reflect.DeepEqual(before, after)
	})
}

// NoticeOf reads a record of the table's stream. shown is false for a write that
// changes nothing on the admin site, such as taking a turn or renewing a lease.
func NoticeOf(change StreamRecord) (n Notice, shown bool) {
	partition, sort := change.Keys[topology.PartitionKey].S, change.Keys[topology.SortKey].S
	if !topology.Streamed(partition, sort) {
		// On AWS it would not have come, so a notice that the filters lack fails its tests.
		return Notice{}, false
	}
	changed := change.changed
	if shard, _, _ := strings.Cut(partition, "#"); shard == fleetPartition {
		return Notice{Kind: "grid"}, sort != poolKey
	}
	switch partition {
	case inUse:
		return Notice{Kind: "session", Workspace: sort}, true
	case "settings":
		return Notice{Kind: partition}, changed("changed")
	case activityPartition, "secrets", keysPartition, auditPartition, skillsPartition, repairsPartition:
		return Notice{Kind: partition}, !strings.HasPrefix(sort, "lock#")
	}
	workspace, owned := strings.CutPrefix(partition, "workspace#")
	kind, name, _ := strings.Cut(sort, "#")
	n = Notice{Kind: kind, Workspace: workspace, Name: name}
	switch {
	case !owned:
	case kind == "session" && strings.HasPrefix(name, "run:"):
		return Notice{Kind: "grid"}, changed("generation")
	case kind == "session", kind == "site-data", kind == "history" && !strings.HasPrefix(name, "run:"):
		return Notice{Kind: "session", Workspace: workspace}, changed("state", "site_data", "captured", "visits", "control")
	case kind == "file":
		n.Kind = "files"
		n.Name, _, _ = strings.Cut(name, "#")
		return n, !strings.HasPrefix(name, "run:")
	case sort == "library":
		return Notice{Kind: "flows", Workspace: workspace}, true
	case kind == "note":
		return Notice{Kind: "notes", Workspace: workspace}, true
	case kind == "run":
		return n, changed("body", "dismissed")
	case kind == "schedule":
		return n, changed("plan", "last_run")
	case kind == "chat":
		return n, true
	case kind == "delivery":
		n.Kind = "run"
		return n, true
	}
	return Notice{}, false
}
