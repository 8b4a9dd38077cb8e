// Package sockets stands in for an API Gateway WebSocket API whose three routes,
// $connect, $default and $disconnect, are one Lambda proxy integration.
package sockets

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"

	"selenium-flow/local/emulator/lambda"
)

// API Gateway's limits on a connection.
const (
	// MaxFrame also bounds a message from a client, since browsers do not split one.
	MaxFrame   = 32 << 10
	MaxMessage = 128 << 10
	idleLimit  = 10 * time.Minute
	lifeLimit  = 2 * time.Hour
)

// sendWithin keeps a client that has stopped reading from holding up a function.
const sendWithin = 5 * time.Second

// Why a message was not sent.
var (
	ErrGone     = errors.New("the connection does not exist")
	ErrTooLarge = errors.New("the message is larger than 128 KB")
)

// API holds the open connections. Its zero value is ready for use.
type API struct {
	mu   sync.Mutex
	open map[string]*connection
}

type connection struct {
	*websocket.Conn
	idle *time.Timer
	// silent is set for a connection whose end the function is not told of.
	silent bool
}

// Handler takes clients' connections, and invokes the function for them.
func (a *API) Handler(function lambda.Invoker, log *slog.Logger) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Sec-WebSocket-Key") == "" {
			http.Error(w, "This address takes only WebSocket connections.", http.StatusUpgradeRequired)
			return
		}
		routes := routes{function: function, id: newID(), log: log}
		if status := routes.connect(r); status != http.StatusOK {
			w.WriteHeader(status)
			return
		}
		// API Gateway takes a connection from any origin.
		conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
		if err != nil || a.serve(conn, routes) {
			routes.disconnect()
		}
	})
}

// newID has the shape of AWS's, whose "=" must be escaped in a signed path.
func newID() string {
	id := make([]byte, 11)
	_, _ = rand.Read(id)
	return base64.URLEncoding.EncodeToString(id)
}

// serve returns when the connection ends, and reports whether to say so.
func (a *API) serve(conn *websocket.Conn, routes routes) bool {
	goAway := func() { _ = conn.Close(websocket.StatusGoingAway, "Going away") }
	c := &connection{Conn: conn, idle: time.AfterFunc(idleLimit, goAway)}
	defer c.idle.Stop()
	defer time.AfterFunc(lifeLimit, goAway).Stop()
	defer func() { _ = conn.CloseNow() }()
	conn.SetReadLimit(MaxFrame)

	a.mu.Lock()
	if a.open == nil {
		a.open = map[string]*connection{}
	}
	a.open[routes.id] = c
	a.mu.Unlock()

	for {
		kind, message, err := conn.Read(context.Background())
		if err != nil {
			break
		}
		if kind != websocket.MessageText {
			_ = conn.Close(websocket.StatusUnsupportedData, "Binary is not supported")
			break
		}
		c.idle.Reset(idleLimit)
		if answer := routes.message(message); answer != "" {
			_ = a.Post(routes.id, []byte(answer))
		}
	}

	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.open, routes.id)
	return !c.silent
}

// Post sends a message, as POST @connections/{id} does.
func (a *API) Post(id string, message []byte) error {
	if len(message) > MaxMessage {
		return ErrTooLarge
	}
	a.mu.Lock()
	c := a.open[id]
	a.mu.Unlock()
	if c == nil {
		return ErrGone
	}
	c.idle.Reset(idleLimit)
	ctx, cancel := context.WithTimeout(context.Background(), sendWithin)
	defer cancel()
	if c.Write(ctx, websocket.MessageText, message) != nil {
		return ErrGone
	}
	return nil
}

// Count is the number of open connections.
func (a *API) Count() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return len(a.open)
}

// DropAll cuts every connection and invokes no $disconnect, which AWS does not promise.
func (a *API) DropAll() {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, c := range a.open {
		c.silent = true
		_ = c.CloseNow()
	}
	clear(a.open)
}
