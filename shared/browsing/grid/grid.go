// Package grid speaks to a Selenium Grid: WebDriver for sessions, windows, dialogs and
// files, and a Link for everything in a page, over CDP to Chrome and BiDi to Firefox.
// Every error that it returns is a fault, or the error of the caller's context.
//
// A command is sent at once and awaited later, so independent ones travel together. A warm
// function keeps up to 16 sockets for a minute (kept.go). The first thing sent on one changes
// nothing, so one that is dead or silent for 2 s costs a reconnect and never repeats input. Our
// Grids allow 2,000 sockets a browser and a user's 10 by default, so there each call closes its
// own, as it does for a captured browser, whose events go to every socket.
//
// The reasons for the less obvious choices:
//   - Chrome's actions do not use BiDi, which there is a page that translates to CDP behind the
//     driver's one queue.
//   - WebDriver keeps dialogs, since one that opened while no socket listened is known only to
//     the driver. Chrome's is asked after 100 ms of silence, and Firefox's at every call, because
//     its pages answer behind a dialog.
//   - The driver's pageLoadStrategy is always none, or asking about a dialog would stick behind a
//     hung page.
//   - tebeka/selenium has no contexts and cannot attach, so tebeka.go routes its global client.
//   - Devices, locales and places are BiDi overrides for the default user context. They outlive a
//     socket and reach a popup before its first script, while mobileEmulation reaches only tabs
//     that the driver has visited.
//   - HTTP challenges have a socket of their own, since paused requests must go on while the call
//     waits for the store, and Chrome's interception ends with the socket.
//   - A wait on Firefox sends session.status. Its socket holds a second message until the first
//     is acknowledged, which otherwise costs 40 ms a round trip.
//   - A slow quit is freed over the socket, since the Grid drops a quit whose sender hangs up.
//   - Chrome runs without its back/forward cache, which slows every navigation by a quarter.
package grid

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"syscall"
	"time"

	"selenium-flow/shared/fault"
)

// maxAnswer bounds what a page can make a function hold in memory.
const maxAnswer = 16 << 20

var errTooLarge = fault.New(fault.Invalid, "The browser's answer is over the limit of %d MiB. Ask for a smaller part of the page.", maxAnswer>>20)

// Grid is a hub, a standalone server, or a fleet of those. It is safe for concurrent use.
type Grid struct {
	// address and withLogin have no trailing slash. In a fleet they are empty, and each session names its node.
	address, withLogin string
	client             *http.Client
	// KeepsSockets is for a Grid that we start, whose limit on sockets is high enough for a frozen function to hold one.
	KeepsSockets bool
	kept         keptLinks
}

// New checks the URL, which may hold credentials. It sends no request.
func New(rawURL string) (*Grid, error) {
	u, err := url.Parse(rawURL)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("grid.url must be an http or https URL, such as http://127.0.0.1:4444")
	}
	u.RawQuery, u.Fragment = "", ""
	g := NewFleet()
	g.withLogin = strings.TrimRight(u.String(), "/")
	u.User = nil
	g.address = strings.TrimRight(u.String(), "/")
	return g, nil
}

// NewFleet is for browsers that each have a Grid of their own.
func NewFleet() *Grid {
	g := &Grid{}
	g.client = &http.Client{Transport: &http.Transport{
		DialContext:        (&net.Dialer{Timeout: 5 * time.Second}).DialContext,
		IdleConnTimeout:    time.Minute,
		DisableCompression: true,
	}}
	// Following a redirect would send a command again, or as a GET.
	g.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return g
}

// IsFleet reports whether there is no one Grid to ask.
func (g *Grid) IsFleet() bool { return g.address == "" }

// Address is the Grid's URL without its credentials.
func (g *Grid) Address() string { return cmp.Or(g.address, "fleet") }

// base is the URL of the server that has a session. A browser that was started on a hub has none in a fleet.
func (g *Grid) base(s Session) string { return cmp.Or(g.withLogin, s.Node) }

func (g *Grid) url(s Session) string { return g.base(s) + "/session/" + url.PathEscape(s.ID) }

// do sends a request once. A fleet's node ends with its browser, after which its port is closed or another node's.
func (g *Grid) do(ctx context.Context, method, address string, body []byte) (*http.Response, error) {
	if strings.HasPrefix(address, "/") {
		return nil, ErrGone
	}
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, unreachable(ctx, err)
	}
	// The Grid refuses JSON without the charset.
	request.Header.Set("Content-Type", "application/json; charset=utf-8")
	response, err := g.client.Do(request)
	switch {
	case g.IsFleet() && errors.Is(err, syscall.ECONNREFUSED):
		return nil, ErrGone
	case err != nil:
		return nil, unreachable(ctx, err)
	case g.IsFleet() && response.StatusCode == http.StatusUnauthorized:
		_ = response.Body.Close()
		return nil, ErrGone
	}
	return response, nil
}

// send makes one request, never repeats a POST, and returns the body of a good
// answer.
func (g *Grid) send(ctx context.Context, method, address string, body []byte) ([]byte, error) {
	response, err := g.do(ctx, method, address, body)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()

	answer, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer+1))
	switch {
	case err != nil:
		return nil, unreachable(ctx, err)
	case len(answer) > maxAnswer:
		return nil, errTooLarge
	case response.StatusCode != http.StatusOK:
		return nil, refusal(response.StatusCode, answer)
	case !bytes.HasPrefix(bytes.TrimSpace(answer), []byte("{")):
		return nil, unreadable
	}
	return answer, nil
}

// command sends in as JSON, unless it is nil, and decodes the answer's value into
// out, unless that is nil.
func (g *Grid) command(ctx context.Context, method, address string, in, out any) error {
	var body []byte
	if in != nil {
		var err error
		if body, err = json.Marshal(in); err != nil {
			return fmt.Errorf("encode a command: %w", err)
		}
	}
	answer, err := g.send(ctx, method, address, body)
	if err != nil || out == nil {
		return err
	}
	return decode(answer, out)
}

func decode(answer []byte, value any) error {
	envelope := struct {
		Value any `json:"value"`
	}{value}
	if err := json.Unmarshal(answer, &envelope); err != nil {
		return unreadable.Because(err)
	}
	return nil
}
