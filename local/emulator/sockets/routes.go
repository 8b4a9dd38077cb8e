package sockets

import (
	"crypto/rand"
	"encoding/json"
	"log/slog"
	"net/http"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"selenium-flow/local/emulator/lambda"
)

// routes invokes the function for one connection.
type routes struct {
	function lambda.Invoker
	id       string
	log      *slog.Logger
}

// connect gives the status of the handshake. Only $connect sees the query.
func (r routes) connect(request *http.Request) int {
	event := r.event("$connect", "CONNECT")
	event.MultiValueQueryStringParameters, event.QueryStringParameters = request.URL.Query(), map[string]string{}
	for name, values := range event.MultiValueQueryStringParameters {
		event.QueryStringParameters[name] = values[len(values)-1]
	}
	response, ok := r.invoke(event)
	if !ok {
		return http.StatusBadGateway
	}
	return response.StatusCode
}

// message gives what the route's response sends back.
func (r routes) message(body []byte) string {
	event := r.event("$default", "MESSAGE")
	event.Body = string(body)
	response, ok := r.invoke(event)
	if !ok {
		return `{"message": "Internal server error"}`
	}
	return response.Body
}

func (r routes) disconnect() { r.invoke(r.event("$disconnect", "DISCONNECT")) }

func (r routes) event(route, kind string) events.APIGatewayWebsocketProxyRequest {
	return events.APIGatewayWebsocketProxyRequest{RequestContext: events.APIGatewayWebsocketProxyRequestContext{
		RouteKey: route, EventType: kind, ConnectionID: r.id, MessageDirection: "IN",
		RequestID: rand.Text(), RequestTimeEpoch: time.Now().UnixMilli(),
	}}
}

func (r routes) invoke(event events.APIGatewayWebsocketProxyRequest) (response events.APIGatewayProxyResponse, ok bool) {
	payload, _ := json.Marshal(event) // Strings and numbers cannot fail to marshal.
	stream, err := r.function.Invoke(payload)
	if err == nil {
		defer func() { _ = stream.Close() }()
		err = json.NewDecoder(stream).Decode(&response)
	}
	if err != nil || response.StatusCode == 0 {
		r.log.Warn("a WebSocket route failed", "route", event.RequestContext.RouteKey, "reason", err)
		return response, false
	}
	return response, true
}
