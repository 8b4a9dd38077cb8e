// Package topology states once what is deployed: the table's keys, and each
// function's routes, limits and environment. Whatever runs the functions reads
// it, so no two ways of running them can drift apart.
package topology

import (
	"path"
	"time"
)

// The table's attributes and its one index.
const (
	PartitionKey = "pk"
	SortKey      = "sk"
	// ExpiryAttribute holds epoch seconds. DynamoDB deletes late, so a reader
	// treats an item past it as absent.
	ExpiryAttribute = "expires"

	// ListIndex orders the items of one kind, such as workspaces by last use.
	// Both of its keys are strings, and it projects every attribute.
	ListIndex        = "list"
	ListPartitionKey = "list_pk"
	ListSortKey      = "list_sk"
)

// The environment of every function, beside what Lambda itself sets.
const (
	EnvTable  = "SF_TABLE"
	EnvBucket = "SF_BUCKET"
	// EnvSettingsFile is the path of the resolved settings document, which may
	// be larger than the 4 KB that Lambda's environment holds.
	EnvSettingsFile = "SF_SETTINGS_FILE"
	// EnvTokenSecret names the Secrets Manager secret whose whole value is the
	// token that the function's callers send.
	EnvTokenSecret = "SF_TOKEN_SECRET"
	// EnvLinkKeySecret names the one that holds the link key.
	EnvLinkKeySecret = "SF_LINK_KEY_SECRET"
	// EnvBaseURL is where the gateway is reached, for a link that no request asked for.
	EnvBaseURL = "SF_BASE_URL"
	// EnvAppFile is the path of the MCP App's page, which may not have been built.
	EnvAppFile = "SF_APP_FILE"
	// EnvWorker holds the ARN of the worker function.
	EnvWorker = "SF_WORKER"
)

// The server's own secrets, by their names after the stack's name and a slash.
const (
	Token      = "token"
	AdminToken = "admin-token"
	LinkKey    = "link-key"
)

// Worker is the function that goes on with runs, and that schedules invoke.
const Worker = "worker"

// The first segments of the paths of signed links.
const (
	KeptLinks       = "kept"
	ScreenshotLinks = "screenshots"
	RecordingLinks  = "recordings"
	DownloadLinks   = "downloads"
	RunLinks        = "run-files"
)

// ReconcileEvery is how often browsers and nodes are looked after.
const ReconcileEvery = time.Minute

// Function is one Lambda, built from functions/<Name>.
type Function struct {
	Name string
	// Routes are API Gateway resource paths. Each takes any method, as a proxy
	// integration that streams its response.
	Routes []string
	// Every is how often a schedule invokes it. Zero means never.
	Every    time.Duration
	Timeout  time.Duration
	MemoryMB int
	// Token is the secret that its callers send, if it has callers.
	Token string
	// LinkKey is set if it signs or checks links.
	LinkKey bool
	// Push is set if it needs only the table and the WebSocket API, and so no VPC.
	Push bool
	// Isolated is set if it needs nothing but its event: no rights, no settings and no VPC.
	Isolated bool
	// NoVPC is set if it calls hosts on the internet, and never a browser.
	NoVPC bool
}

// Credentials gives the server's own secrets that the function reads, by the
// variables that name them.
func (f Function) Credentials() map[string]string {
	named := map[string]string{}
	if f.Token != "" {
		named[EnvTokenSecret] = f.Token
	}
	if f.LinkKey {
		named[EnvLinkKeySecret] = LinkKey
	}
	return named
}

// GoRuntime is in the environment of every function that is not Isolated, where it also governs the start.
var GoRuntime = map[string]string{
	// A function has a fraction of a core. A second thread would spend that on waking and on looking for work.
	"GOMAXPROCS": "1",
	// No collection during the start, and few afterwards.
	"GOGC": "400",
	// This makes the collector keep up with the copies of an upload or a screenshot. A call that needs more gets more.
	"GOMEMLIMIT": "32MiB",
}

// Functions lists the Lambdas, with their routes under the given route_prefix.
func Functions(routePrefix string) []Function {
	under := func(segments ...string) (routes []string) {
		for _, segment := range segments {
			routes = append(routes, path.Join("/", routePrefix, segment, "{proxy+}"))
		}
		return routes
	}
	return []Function{
		{Name: "mcp", Routes: []string{path.Join("/", routePrefix, "mcp")}, Timeout: 15 * time.Minute, MemoryMB: 512, Token: Token, LinkKey: true},
		{Name: "rest", Routes: []string{"/", "/{proxy+}"}, Timeout: 15 * time.Minute, MemoryMB: 512, Token: Token, LinkKey: true},
		{Name: "admin", Routes: under("admin"), Timeout: time.Minute, MemoryMB: 512, Token: AdminToken, LinkKey: true},
		{Name: "files", Routes: under(KeptLinks, ScreenshotLinks, RecordingLinks, DownloadLinks, RunLinks), Timeout: 5 * time.Minute, MemoryMB: 512, LinkKey: true},
		{Name: OAuth, Routes: under(OAuth), NoVPC: true, Timeout: 20 * time.Second, MemoryMB: 256, Token: AdminToken},
		{Name: Worker, Timeout: 15 * time.Minute, MemoryMB: 512, LinkKey: true},
		{Name: Assistant, NoVPC: true, Timeout: 15 * time.Minute, MemoryMB: 256},
		{Name: Socket, Push: true, Timeout: 10 * time.Second, MemoryMB: 256},
		{Name: Publish, Push: true, Timeout: 30 * time.Second, MemoryMB: 256},
		// Lambda gives cores by memory, and compiling PDFium takes 4 s of one.
		{Name: PDF, Isolated: true, Timeout: PDFTimeout, MemoryMB: 3008},
		{Name: Relay, Isolated: true, Timeout: RelayTimeout, MemoryMB: 128},
		{Name: "reconcile", Every: ReconcileEvery, Timeout: 55 * time.Second, MemoryMB: 256},
	}
}

// NodeHeap is the JVM option that sizes a node's heap.
const NodeHeap = "-Xmx512m"

// SocketsPerBrowser is how many WebSockets a Grid that we start lets one browser have. Each
// warm function process may keep one, and Selenium's default is 10.
const SocketsPerBrowser = 2000

// AppFile is the MCP App's page, in the site's build.
const AppFile = "app.html"
