package topology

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
)

const (
	// EnvSocketURL is where a page opens its WebSocket. It may be a path on the
	// page's own origin.
	EnvSocketURL = "SF_SOCKET_URL"
	// EnvConnectionsURL is where a function posts a message for a connection, whose
	// id follows a slash.
	EnvConnectionsURL = "SF_CONNECTIONS_URL"
)
