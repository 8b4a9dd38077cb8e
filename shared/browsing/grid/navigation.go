package grid

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"time"
)

var errSlowPage = explain(0, Timeout, "the page did not load in time")

// Load sends a tab, which must be the current one, to a page. It returns once the
// page has replaced the old one, which may be before it has loaded. An address
// that turns out to be a download, or has no content, leaves the tab where it was.
func (d *Driver) Load(ctx context.Context, handle, address string, limit time.Duration) error {
	// Firefox's classic command waits out its whole timeout for such an address,
	// and blocks the driver meanwhile. It serves only where no socket gets through.
	if d.Firefox() {
		if bidi, err := d.BiDi(ctx); err == nil {
			defer bidi.Close()
			return d.loadOver(ctx, bidi, handle, address, limit)
		}
	}
	return plain(d.remote(ctx).Get(address))
}

func (d *Driver) loadOver(ctx context.Context, bidi *Socket, handle, address string, limit time.Duration) error {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, errSlowPage)
	defer cancel()
	// Waiting for more than the commit would hang on a page that opens a dialog.
	err := bidi.Call(ctx, "browsingContext.navigate", map[string]string{"context": handle, "url": address, "wait": "none"}, nil)
	if strings.Contains(MessageOf(err), "NS_BINDING_ABORTED") {
		return nil
	}
	return err
}

// Navigations follows the navigations that an action sets off in Firefox. From
// inside its page, one that is slow looks the same as one that became a download
// and will never arrive. Chrome's driver holds commands back until it knows.
type Navigations struct {
	bidi        *Socket
	unsubscribe func()
	tab         string
	pending     map[string]bool
	replaced    bool
}

const (
	navigationStarted   = "browsingContext.navigationStarted"
	navigationCommitted = "browsingContext.navigationCommitted"
	// This is the only sign of a navigation that ends in an answer with no content.
	responseStarted = "network.responseStarted"
)

// WatchNavigations starts to follow a tab and its frames. Close it afterwards.
func (d *Driver) WatchNavigations(ctx context.Context, handle string) (*Navigations, error) {
	bidi, err := d.BiDi(ctx)
	if err != nil {
		return nil, err
	}
	unsubscribe, err := bidi.subscribe(ctx, subscription{Contexts: []string{handle}, Events: []string{
		navigationStarted, responseStarted, navigationCommitted, "browsingContext.navigationFailed", "browsingContext.downloadWillBegin",
	}})
	if err != nil {
		bidi.Close()
		return nil, err
	}
	return &Navigations{bidi: bidi, unsubscribe: unsubscribe, tab: handle, pending: map[string]bool{}}, nil
}

// Progress reports whether a navigation has started, and neither arrived nor failed,
// and whether one has replaced the tab's top page.
func (n *Navigations) Progress() (pending, replaced bool) {
	for _, event := range n.bidi.Drain() {
		var in struct {
			Context, Navigation string
			Response            struct{ Status int }
		}
		_ = json.Unmarshal(event.Params, &in)
		noContent := in.Response.Status == http.StatusNoContent || in.Response.Status == http.StatusResetContent
		n.replaced = n.replaced || event.Method == navigationCommitted && in.Context == n.tab
		switch {
		case event.Method == navigationStarted:
			n.pending[in.Context] = true
		// Capture's events come to every socket.
		case strings.HasPrefix(event.Method, "browsingContext."), event.Method == responseStarted && in.Navigation != "" && noContent:
			delete(n.pending, in.Context)
		}
	}
	return len(n.pending) > 0, n.replaced
}

// Close ends the subscription, which would outlive its socket.
func (n *Navigations) Close() {
	n.unsubscribe()
	n.bidi.Close()
}
