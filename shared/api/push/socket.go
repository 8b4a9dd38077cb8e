// Package push tells open admin pages what has changed. A page connects with a
// ticket, and the table's stream becomes notices that hold names and no content:
// the page reads what changed through the admin API.
//
// A write that changed only a turn or a lease makes no notice. Where a page must use the index,
// which lags, it reads again 1.5 s after a notice. An idle page only pings, every 30 s, and on a
// busy server a list falls back on reading every 3 s.
package push

import (
	"context"
	"crypto/rand"
	"log/slog"
	"net/http"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/text/digest"
)

const (
	// TicketLasts is how long a ticket may wait to be used.
	TicketLasts = time.Minute
	// MaxViewers bounds the messages that one write causes.
	MaxViewers = 200
	// silentFor is how long a viewer stays listed with no ping. API Gateway may not
	// say that a connection has ended.
	silentFor = 15 * time.Minute
)

// What a page's message is answered with. After unlisted it must connect again.
const (
	pong     = `{"type":"pong"}`
	unlisted = `{"type":"unlisted"}`
)

// Store is the part of the table that lists viewers and their tickets.
type Store interface {
	AddViewerTicket(ctx context.Context, hash string, expires time.Time) error
	UseViewerTicket(ctx context.Context, hash, connection string) (bool, error)
	Viewers(ctx context.Context) ([]store.Viewer, error)
	AddViewer(ctx context.Context, connection string, expires time.Time) error
	KeepViewer(ctx context.Context, connection string, expires time.Time) (bool, error)
	RemoveViewer(ctx context.Context, connection string) error
}

// Socket admits viewers and keeps their list.
type Socket struct{ Store Store }

// Ticket admits one connection. Only its hash is stored.
func (s Socket) Ticket(ctx context.Context) (string, error) {
	ticket := rand.Text()
	return ticket, s.Store.AddViewerTicket(ctx, digest.Hex(ticket), time.Now().Add(TicketLasts))
}

// Serve answers the WebSocket API's routes. Every message is a ping.
func (s Socket) Serve(ctx context.Context, event events.APIGatewayWebsocketProxyRequest) (events.APIGatewayProxyResponse, error) {
	connection := event.RequestContext.ConnectionID
	answer := events.APIGatewayProxyResponse{StatusCode: http.StatusOK}
	var err error
	switch event.RequestContext.RouteKey {
	case "$connect":
		answer.StatusCode, err = s.admit(ctx, connection, event.QueryStringParameters["ticket"])
	case "$disconnect":
		err = s.Store.RemoveViewer(ctx, connection)
	default:
		var listed bool
		answer.Body = unlisted
		if listed, err = s.Store.KeepViewer(ctx, connection, time.Now().Add(silentFor)); listed {
			answer.Body = pong
		}
	}
	if err != nil {
		slog.ErrorContext(ctx, "a WebSocket route failed", "route", event.RequestContext.RouteKey, "trace", fault.Trace(err))
		answer.StatusCode = http.StatusServiceUnavailable
	}
	return answer, nil
}

func (s Socket) admit(ctx context.Context, connection, ticket string) (status int, err error) {
	if ticket == "" {
		return http.StatusUnauthorized, nil
	}
	if good, err := s.Store.UseViewerTicket(ctx, digest.Hex(ticket), connection); !good {
		return http.StatusForbidden, err
	}
	if viewers, err := s.Store.Viewers(ctx); err != nil || len(viewers) >= MaxViewers {
		return http.StatusTooManyRequests, err
	}
	return http.StatusOK, s.Store.AddViewer(ctx, connection, time.Now().Add(silentFor))
}
