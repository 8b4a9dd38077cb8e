package localgrid

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"selenium-flow/local/emulator/loopback"
	"selenium-flow/local/emulator/process"
)

const (
	portFlag = "--port="
	// driverStarts bounds the tries at a port that stays free until the driver binds it.
	driverStarts = 5
	// deathShowsIn is how long after its connections break a dead driver is known to be so.
	deathShowsIn = 3 * time.Second
)

// listening matches the line with which chromedriver or geckodriver says that it serves.
var listening = regexp.MustCompile(`started successfully|Listening on `)

// driver is a running driver. It and its browser are a process group, which ends with it.
type driver struct {
	*process.Process
	url *url.URL
	// session is the id of its browser, while it has one.
	session atomic.Pointer[string]
}

// serve runs a driver behind the port that the Grid chose, until ctx or the driver ends.
func (f *driverProxy) serve(ctx context.Context, args []string) {
	at := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, portFlag) })
	temp, err := f.newTemp()
	if at < 0 || err != nil {
		return
	}
	// A driver that is killed leaves its browser's profile, cookies and all.
	defer func() { _ = os.RemoveAll(temp) }()
	var d *driver
	for try := 0; d == nil; try++ {
		if try == driverStarts || ctx.Err() != nil {
			return
		}
		d = f.start(ctx, args, at, temp)
	}
	defer d.Kill()

	transport := &http.Transport{DisableCompression: true}
	defer transport.CloseIdleConnections()
	port := strings.TrimPrefix(args[at], portFlag)
	server, err := loopback.ServeAt(port, d.proxy(port, transport))
	if err != nil {
		return
	}
	defer func() { _ = server.Close() }()

	select {
	case <-ctx.Done():
	case <-d.Done():
		if id := d.session.Load(); id != nil {
			f.freeSlot(ctx, transport, *id)
			<-ctx.Done()
		}
	}
}

// temps numbers the drivers' temporary folders, whose names must be short: Chrome makes a socket in its own.
var temps atomic.Int64

func (f *driverProxy) newTemp() (string, error) {
	dir := filepath.Join(f.scratch, strconv.FormatInt(temps.Add(1), 36))
	return dir, os.Mkdir(dir, 0o700)
}

// start returns nil unless the driver has come to serve. args[at] is the Grid's port.
func (f *driverProxy) start(ctx context.Context, args []string, at int, temp string) *driver {
	// Given 0, chromedriver takes a port that is free for IPv6, and exits if that one is in
	// use for IPv4, as on a busy machine it may well be.
	port, err := loopback.FreePort()
	if err != nil {
		return nil
	}
	args, own := slices.Clone(args), portFlag+strconv.Itoa(port)
	address := &url.URL{Scheme: "http", Host: "127.0.0.1:" + strconv.Itoa(port)}
	if f.browser.Name == "chrome" {
		// The last --port counts.
		args, address.Path = append(args, own, "--url-base="+f.secret), "/"+f.secret
	} else {
		args[at] = own
	}
	cmd := exec.Command(f.browser.Driver, args...)
	cmd.Env = append(slices.Clone(f.env), "TMPDIR="+temp)
	serves := make(chan struct{}, 1)
	started, err := process.Start(cmd, func(line string) {
		if len(serves) == 0 && listening.MatchString(line) {
			serves <- struct{}{}
		}
	})
	if err != nil {
		return nil
	}
	select {
	case <-serves:
		return &driver{Process: started, url: address}
	case <-started.Done():
	case <-ctx.Done():
		started.Kill()
	}
	return nil
}

// proxy passes the Grid's requests to the driver, and answers them once that has died.
func (d *driver) proxy(port string, transport http.RoundTripper) http.Handler {
	forward := &httputil.ReverseProxy{
		Transport:      transport,
		Rewrite:        func(r *httputil.ProxyRequest) { loopback.Forward(r, d.url) },
		ModifyResponse: d.noteSession,
		ErrorHandler:   d.answerIfDead,
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Host == "localhost:"+port { // The Grid's name for its drivers.
			r.Host = "127.0.0.1:" + port
		}
		if loopback.FromBrowser(r) {
			loopback.Refuse(w)
			return
		}
		select {
		case <-d.Done(): // Its port may be another program's by now.
			d.answerIfDead(w, r, nil)
		default:
			forward.ServeHTTP(w, r)
		}
	})
}

func (d *driver) noteSession(answer *http.Response) error {
	method, path := answer.Request.Method, strings.TrimPrefix(answer.Request.URL.Path, d.url.Path)
	if id := d.session.Load(); id != nil && method == http.MethodDelete && path == "/session/"+*id {
		d.session.Store(nil)
	}
	if method != http.MethodPost || path != "/session" || answer.StatusCode != http.StatusOK {
		return nil
	}
	body, err := io.ReadAll(answer.Body)
	var created struct{ Value struct{ SessionID string } }
	if err = errors.Join(err, answer.Body.Close(), json.Unmarshal(body, &created)); err == nil {
		d.session.Store(&created.Value.SessionID)
	}
	answer.Body = io.NopCloser(bytes.NewReader(body))
	return err
}

func (d *driver) answerIfDead(w http.ResponseWriter, r *http.Request, _ error) {
	select {
	case <-d.Done():
	case <-time.After(deathShowsIn):
		panic(http.ErrAbortHandler)
	}
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	if id := d.session.Load(); id != nil && r.Method == http.MethodDelete && r.URL.Path == "/session/"+*id {
		_, _ = io.WriteString(w, `{"value":null}`)
		return
	}
	w.WriteHeader(http.StatusNotFound)
	_, _ = io.WriteString(w, `{"value":{"error":"invalid session id","message":"the driver has died","stacktrace":""}}`)
}

// freeSlot has the Grid end a dead driver's session. If this fails, the Grid's timeout will.
func (f *driverProxy) freeSlot(ctx context.Context, transport http.RoundTripper, id string) {
	// The stand-in is dismissed before the answer comes, and the Grid drops a quit whose sender hangs up.
	request, err := http.NewRequestWithContext(context.WithoutCancel(ctx), http.MethodDelete, f.gridURL+"/session/"+url.PathEscape(id), nil)
	if err != nil {
		return
	}
	client := &http.Client{Transport: transport, Timeout: 10 * time.Second}
	if answer, err := client.Do(request); err == nil {
		_ = answer.Body.Close()
	}
}
