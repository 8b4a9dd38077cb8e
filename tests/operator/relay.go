package operator

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"selenium-flow/local/emulator/loopback"
	"selenium-flow/tests/harness"
)

// Relay stands between the page and its server. It records the page's requests, and
// can hold an answer back or refuse a request.
type Relay struct {
	URL string

	t     testing.TB
	mu    sync.Mutex
	seen  []string
	holds []*Hold
	down  bool
	fails map[string]int
}

// Hold keeps back answers that the server has already given.
type Hold struct {
	t        testing.TB
	request  string
	left     int
	caught   chan struct{}
	released chan struct{}
	// Release lets them go. It may be called twice.
	Release func()
}

func startRelay(t testing.TB, server *harness.Stack) *Relay {
	r := &Relay{t: t, fails: map[string]int{}}
	axe := harness.InModule(t, "node_modules/axe-core/axe.min.js")
	forward := &httputil.ReverseProxy{
		Rewrite: func(p *httputil.ProxyRequest) {
			target, _ := url.Parse(server.URL())
			loopback.Forward(p, target)
			p.Out.Host = p.In.Host
		},
		ModifyResponse: r.keepBack,
		ErrorHandler:   func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
	}
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.URL.Path == "/axe.js" {
			http.ServeFile(w, request, axe)
		} else if status := r.note(request); status != 0 {
			http.Error(w, `{"error": "The relay refused it."}`, status)
		} else {
			forward.ServeHTTP(w, request)
		}
	}))
	t.Cleanup(func() {
		listener.CloseClientConnections()
		listener.Close()
	})
	r.URL = listener.URL
	return r
}

func lineOf(request *http.Request) string { return request.Method + " " + request.URL.Path }

func (r *Relay) note(request *http.Request) (refusal int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.seen = append(r.seen, lineOf(request))
	if r.down {
		panic(http.ErrAbortHandler)
	}
	return r.fails[lineOf(request)]
}

func (r *Relay) keepBack(answer *http.Response) error {
	r.mu.Lock()
	i := slices.IndexFunc(r.holds, func(h *Hold) bool { return h.left != 0 && h.request == lineOf(answer.Request) })
	if i < 0 {
		r.mu.Unlock()
		return nil
	}
	hold := r.holds[i]
	hold.left--
	r.mu.Unlock()
	select {
	case hold.caught <- struct{}{}:
	default:
	}
	<-hold.released
	return nil
}

// Hold keeps back the next answers to a request, such as "GET /admin/secrets": that
// many, or all if times is -1.
func (r *Relay) Hold(request string, times int) *Hold {
	hold := &Hold{t: r.t, request: request, left: times, caught: make(chan struct{}, 1), released: make(chan struct{})}
	hold.Release = sync.OnceFunc(func() { close(hold.released) })
	r.t.Cleanup(hold.Release)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.holds = append(r.holds, hold)
	return hold
}

// Await returns once an answer is being held.
func (h *Hold) Await() {
	h.t.Helper()
	harness.Eventually(h.t, h.request, func() bool { return len(h.caught) > 0 })
}

// SetDown has every request cut off unanswered, or ends that.
func (r *Relay) SetDown(down bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.down = down
}

// Fail answers a request with a status, until it is called again with 0.
func (r *Relay) Fail(request string, status int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.fails[request] = status
}

// Requests lists those so far that start with a text.
func (r *Relay) Requests(prefix string) []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.seen), func(line string) bool { return !strings.HasPrefix(line, prefix) })
}
