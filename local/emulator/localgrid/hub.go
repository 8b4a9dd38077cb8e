package localgrid

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"sync"

	"selenium-flow/local/emulator/loopback"
	"selenium-flow/local/emulator/process"
	"selenium-flow/local/setup"
)

// Hub is a Grid that has only the single-use nodes that are started for it.
type Hub struct {
	tools setup.Toolchain
	opts  Options
	url   url.URL
	// port is the hub's own; publish and subscribe are its event bus's.
	port, publish, subscribe int
	// secret keeps others' messages off the event bus.
	secret string

	mu      sync.Mutex
	current *server
}

// StartHub returns once the hub answers.
func StartHub(ctx context.Context, tools setup.Toolchain, opts Options) (*Hub, error) {
	if len(tools.Browsers) == 0 {
		return nil, errNoBrowser
	}
	h := &Hub{tools: tools, opts: opts, secret: rand.Text()}
	var portErr, publishErr, subscribeErr error
	h.port, portErr = loopback.FreePort()
	h.publish, publishErr = loopback.TakeBlockedPort()
	h.subscribe, subscribeErr = loopback.TakeBlockedPort()
	h.url = address(h.port)
	err := errors.Join(portErr, publishErr, subscribeErr)
	if err == nil {
		h.current, err = h.launch(ctx)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("start the Selenium Grid's hub: %w", err), h.Close())
	}
	return h, nil
}

func (h *Hub) launch(ctx context.Context) (*server, error) {
	config := common(h.port)
	config["server"]["registration-secret"] = h.secret
	config["router"] = router(h.url)
	config["events"] = h.events(true)
	config["sessionqueue"] = section{"session-request-timeout": queueSeconds}
	config["distributor"] = section{"reject-unsupported-caps": false}
	s, err := startServer(h.tools, h.opts, "hub", h.URL(), nil, func([]setup.Browser) (sections, error) { return config, nil })
	if err != nil {
		return nil, err
	}
	// The hub's ready flag is false while it has no node.
	if err := s.await(ctx, h.URL(), func(bool) bool { return true }); err != nil {
		return nil, errors.Join(err, s.close())
	}
	return s, nil
}

func (h *Hub) events(bind bool) section {
	return section{
		"bind":    bind,
		"publish": fmt.Sprintf("tcp://127.0.0.1:%d", h.publish), "subscribe": fmt.Sprintf("tcp://127.0.0.1:%d", h.subscribe),
	}
}

// URL is the hub's address, with its credentials.
func (h *Hub) URL() string { return h.url.String() }

// Restart replaces the hub with one at the same address, which knows no node and no
// session, as ECS does.
func (h *Hub) Restart(ctx context.Context) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if err := h.current.close(); err != nil {
		return err
	}
	next, err := h.launch(ctx)
	if err == nil {
		h.current = next
	}
	return err
}

// Wait blocks until the hub ends other than by Restart, and says how it did.
func (h *Hub) Wait() error {
	running := func() *process.Process {
		h.mu.Lock()
		defer h.mu.Unlock()
		return h.current.process
	}
	for {
		watched := running()
		if exit := watched.Exit(); running() == watched {
			return fmt.Errorf("the Selenium Grid's hub ended: %w", exit)
		}
	}
}

// Close kills the hub, but not its nodes.
func (h *Hub) Close() (err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.current != nil {
		err = h.current.close()
	}
	loopback.ReleasePort(h.publish)
	loopback.ReleasePort(h.subscribe)
	return err
}

// Node is a node that serves one browser and then ends.
type Node struct {
	server *server
	port   int
}

// StartNode starts a node for the named browser, and does not wait for it. extra is
// a JSON object to merge into its stereotype, or empty.
func (h *Hub) StartNode(browser, extra string) (*Node, error) {
	var labels map[string]any
	if extra != "" {
		if err := json.Unmarshal([]byte(extra), &labels); err != nil {
			return nil, fmt.Errorf("read the extra stereotype: %w", err)
		}
	}
	// A node takes no password, and its status names its session.
	port, err := loopback.TakeBlockedPort()
	if err != nil {
		return nil, err
	}
	only := slices.DeleteFunc(slices.Clone(h.tools.Browsers), func(b setup.Browser) bool { return b.Name != browser })
	s, err := startServer(h.tools, h.opts, "node", h.URL(), only, func(browsers []setup.Browser) (sections, error) {
		node, err := nodeSection(browsers, h.opts, 1, labels)
		if err != nil {
			return nil, err
		}
		maps.Copy(node, section{
			"drain-after-session-count": 1, "grid-url": "http://" + h.url.Host,
			"heartbeat-period": heartbeatSeconds, "register-cycle": 1, "register-shutdown-on-failure": true,
		})
		config := common(port)
		config["server"]["registration-secret"] = h.secret
		config["events"], config["node"] = h.events(false), node
		return config, nil
	})
	if err != nil {
		loopback.ReleasePort(port)
		return nil, err
	}
	return &Node{server: s, port: port}, nil
}

// Wait blocks until the node has ended, and removes what it leaves. Call it once.
func (n *Node) Wait() {
	<-n.server.process.Done()
	_ = n.server.close() // Only a temporary folder can be left.
	loopback.ReleasePort(n.port)
}

// Kill ends the node, its driver and its browser.
func (n *Node) Kill() { n.server.process.Kill() }
