package cloud

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"selenium-flow/local/emulator/dynamo"
	"selenium-flow/local/emulator/sockets"
	"selenium-flow/shared/config/topology"
)

// Connections is the name that API Gateway's management requests are signed for.
const Connections = "execute-api"

const connectionsPath = "/@connections"

// ConnectionsURL is the WebSocket API's management endpoint.
func (c *Cloud) ConnectionsURL() string { return c.URL() + connectionsPath }

// Sockets is the WebSocket API, whose connections can be counted and dropped.
func (c *Cloud) Sockets() *sockets.API { return &c.sockets }

// Changes takes the next batch of the table's stream.
func (c *Cloud) Changes(ctx context.Context) ([]dynamo.Change, error) { return c.table.Changes(ctx) }

func (c *Cloud) serveConnections(w http.ResponseWriter, call Call) {
	switch err := c.sockets.Post(strings.TrimPrefix(call.Path, connectionsPath+"/"), call.Body); {
	case errors.Is(err, sockets.ErrTooLarge):
		apiError{http.StatusRequestEntityTooLarge, "PayloadTooLargeException", err.Error()}.write(w, Connections)
	case err != nil:
		apiError{http.StatusGone, "GoneException", err.Error()}.write(w, Connections)
	}
}

func connectionAccess(a Access) []Access {
	a.Action, a.Resources = Connections+":ManageConnections", []string{ARNPrefix(Connections) + "sockets/local/POST" + connectionsPath + "/id"}
	return []Access{a}
}

// answerPreflight is the bucket's CORS rule, which lets a page send a presigned upload.
func answerPreflight(w http.ResponseWriter) {
	w.Header().Set("Access-Control-Allow-Origin", "*")
	w.Header().Set("Access-Control-Allow-Methods", http.MethodPut)
	w.Header().Set("Access-Control-Allow-Headers", "*")
}

// partitionOf gives the partition that a request to the table names, as far as its first #.
func partitionOf(request []byte) string {
	var in struct {
		Key, ExpressionAttributeValues map[string]struct{ S string }
		KeyConditionExpression         string
	}
	_ = json.Unmarshal(request, &in) // The service refuses a body that is not JSON.
	_, value, _ := strings.Cut(in.KeyConditionExpression, " = ")
	value = placeholder.FindString(value)
	return strings.SplitAfter(cmp.Or(in.Key[topology.PartitionKey].S, in.ExpressionAttributeValues[value].S), "#")[0]
}
