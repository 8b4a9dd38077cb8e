package topology

import (
	"slices"
	"strings"
	"time"
)

// The functions of the push: Socket is behind the WebSocket API, and Publish is fed
// the table's stream.
const (
	Socket  = "socket"
	Publish = "publish"
)

// The only partitions of the table that those two may touch: that of the viewers, and
// those that start as a ticket's does.
const (
	ViewersPartition = "viewers"
	TicketPartitions = "pass#"
)

// PushRate is the WebSocket API's limit on requests a second, which counts the
// messages that Publish posts.
const PushRate = 1000

// How Lambda feeds the table's stream to a function.
const (
	// StreamBatch is the most records in one event.
	StreamBatch = 100
	// StreamRetries bounds how long a failing batch holds up the ones behind it.
	StreamRetries = 2
	// StreamWindow gathers a busy table's writes, so that they cost one invocation a second.
	StreamWindow = time.Second
)

// StreamFilter passes the writes whose keys start with one of the partitions and, if it has any, one of the sorts.
type StreamFilter struct{ Partitions, Sorts []string }

// StreamFilters leave out the writes that the admin site never shows.
var StreamFilters = []StreamFilter{
	{Partitions: []string{"workspaces", "fleet", "settings", "activity", "secrets", "keys", "audit", "skills", "repairs"}},
	{Partitions: []string{"workspace#"}, Sorts: []string{"session#", "site-data", "history", "file#", "library", "note#", "run#", "schedule#", "delivery#", "chat#"}},
}

// Streamed reports whether a write to an item passes the filters.
func Streamed(partition, sort string) bool {
	startsWith := func(key string, prefixes []string) bool {
		return prefixes == nil || slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
	}
	return slices.ContainsFunc(StreamFilters, func(f StreamFilter) bool { return startsWith(partition, f.Partitions) && startsWith(sort, f.Sorts) })
}

const (
	// EnvSocketURL is where a page opens its WebSocket. It may be a path on the
	// page's own origin.
	EnvSocketURL = "SF_SOCKET_URL"
	// EnvConnectionsURL is where a function posts a message for a connection, whose
	// id follows a slash.
	EnvConnectionsURL = "SF_CONNECTIONS_URL"
)
