package grid

import (
	"context"
	"encoding/json"
	"net/http"
	"time"
)

// Node is a node that the hub lists.
type Node struct {
	// Free is whether it is up and has no browser.
	Free bool
}

// Nodes lists the hub's nodes by the text that their stereotypes have under the
// capability, and gives the hub three seconds.
func (g *Grid) Nodes(ctx context.Context, capability string) (map[string]Node, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, 3*time.Second, notAnswering)
	defer cancel()
	var answer struct {
		Nodes []struct {
			Availability string
			Slots        []struct {
				Session    *struct{}
				Stereotype map[string]json.RawMessage
			}
		}
	}
	if err := g.command(ctx, http.MethodGet, "/status", nil, &answer); err != nil {
		return nil, err
	}
	nodes := map[string]Node{}
	for _, node := range answer.Nodes {
		for _, slot := range node.Slots {
			var name string
			if json.Unmarshal(slot.Stereotype[capability], &name) == nil {
				nodes[name] = Node{Free: node.Availability == "UP" && slot.Session == nil}
			}
		}
	}
	return nodes, nil
}

// Touch restarts a browser's idle timeout, with a command that changes nothing and
// that an open dialog does not block. The timeout restarts when the command
// arrives, so a busy browser is not waited for.
func (g *Grid) Touch(ctx context.Context, id string) error {
	ctx, cancel := context.WithTimeoutCause(ctx, 3*time.Second, notAnswering)
	defer cancel()
	return g.command(ctx, http.MethodGet, Session{ID: id}.path()+"/timeouts", nil, nil)
}
