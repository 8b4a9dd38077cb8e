package loopback

import (
	"io"
	"net/http/httputil"
	"net/url"
)

// Forward sends a proxy's request to the target. A server closes a request's body once it answers, and a client that
// then looks for more of that body drops its connection, with the answer half read. So the body ends at its length.
func Forward(r *httputil.ProxyRequest, target *url.URL) {
	r.SetURL(target)
	if r.Out.ContentLength > 0 {
		r.Out.Body = io.NopCloser(io.LimitReader(r.Out.Body, r.Out.ContentLength))
	}
}
