package grid

import "testing"

func TestWaitsFor(t *testing.T) {
	busy, free, firefox := SlotStatus{Browser: "chrome", Version: "152", Since: "now"}, SlotStatus{Browser: "chrome", Version: "152"}, SlotStatus{Browser: "firefox"}
	node := func(host string, most int, slots ...SlotStatus) NodeStatus {
		return NodeStatus{Address: "http://" + host, Availability: "UP", Most: most, Slots: slots}
	}
	for name, c := range map[string]struct {
		nodes            []NodeStatus
		browser, version string
		waits            bool
	}{
		"a free slot":                      {[]NodeStatus{node("own", 2, busy, free)}, "chrome", "152", false},
		"one on another node":              {[]NodeStatus{node("own", 1, busy), node("other", 1, free)}, "chrome", "152", false},
		"none":                             {[]NodeStatus{node("own", 1, busy)}, "chrome", "152", true},
		"a free slot past the node's most": {[]NodeStatus{node("own", 1, busy, firefox)}, "firefox", "140", true},
		"a version that is not offered":    {[]NodeStatus{node("own", 1, busy)}, "chrome", "9999", false},
		"a browser of a busy node":         {[]NodeStatus{node("own", 1, busy), node("other", 1, busy, firefox)}, "firefox", "140", false},
	} {
		status := Status{Nodes: c.nodes, nodes: map[string]string{"id": "http://own"}}
		if got := status.WaitsFor("id", c.browser, func(version string) bool { return version == c.version }); got != c.waits {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
