package mcpserver

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"strings"
	"sync"
	"time"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/logs/calllog"
)

// exchange is one HTTP request and its response. It crosses mcp-go twice: as
// the response writer, and in the context that reaches our handlers.
type exchange struct {
	http.ResponseWriter
	committed bool
	line      *calllog.Line

	call registry.Call
	// refused is what is wrong with the request's names or time limit. It waits
	// for a call, since an agent never sees why an initialize or a listing failed.
	refused error
	// readsResources is set for a client that needs no tools to read them.
	readsResources bool
	// coreOnly asks for fewer tools, and hasGuide is set for a client that brings its own skills.
	coreOnly, hasGuide, rendersApps bool

	// The size of the whole message, and a tool call's arguments.
	size      int
	arguments json.RawMessage

	// parts has the JSON that goes round mcp-go, by the quoted name that stands in for each.
	parts sync.Map
}

type exchangeKey struct{}

func exchangeOf(ctx context.Context) *exchange { return ctx.Value(exchangeKey{}).(*exchange) }

var (
	resourcesOption = caller.Option{Query: "resources", Headers: []string{"Sf-Resources", "X-MCP-Resources"}}
	toolsOption     = caller.Option{Query: "tools", Headers: []string{"Sf-Tools"}}
	viaOption       = caller.Option{Query: "via", Headers: []string{"Sf-Via"}}
)

func newExchange(w http.ResponseWriter, r *http.Request, principal *caller.Principal, usual time.Duration, line *calllog.Line) *exchange {
	x := &exchange{ResponseWriter: w, line: line, readsResources: strings.EqualFold(resourcesOption.Value(r), "on")}
	via := strings.ToLower(viaOption.Value(r))
	x.coreOnly, x.hasGuide = strings.EqualFold(toolsOption.Value(r), "core"), via == "local" || via == "extension"
	if x.call.Caller, x.refused = caller.Read(r, principal); x.refused == nil {
		x.call.AnswerBy, x.refused = caller.AnswerBy(r, usual)
	}
	line.Workspace = x.call.Caller.Workspace
	return x
}

// WriteHeader does nothing once a heartbeat has sent the status.
func (x *exchange) WriteHeader(status int) {
	if x.committed {
		return
	}
	x.committed = true
	if x.line.Status == http.StatusOK {
		x.line.Status = status
	}
	x.ResponseWriter.WriteHeader(status)
}

// standIn gives a name that Write replaces with the JSON of a text, of bytes or of a
// json.RawMessage. mcp-go would copy and scan a picture or a page three times over.
func (x *exchange) standIn(part any) string {
	encoded, raw := part.(json.RawMessage)
	if !raw {
		encoded, _ = registry.Encode(part) // Neither text nor bytes can fail.
	}
	name := rand.Text()
	x.parts.Store(`"`+name+`"`, []byte(encoded))
	return name
}

// Write relies on getting each message whole.
func (x *exchange) Write(message []byte) (int, error) {
	whole := message
	for name, part := range x.parts.Range {
		whole = bytes.Replace(whole, []byte(name.(string)), part.([]byte), 1)
	}
	if _, err := x.ResponseWriter.Write(whole); err != nil {
		return 0, err
	}
	return len(message), nil
}

// Flush sends what has been written.
func (x *exchange) Flush() { _ = http.NewResponseController(x.ResponseWriter).Flush() }

// CanStream tells mcp-go that it may send progress ahead of the result.
func (x *exchange) CanStream() bool { return true }
