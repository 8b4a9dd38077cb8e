package load_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"

	"selenium-flow/shared/files"
	"selenium-flow/tests/harness"
)

// caller makes calls that may fail, and that do not touch the stack, which may be restarting.
type caller struct {
	*soak
	*harness.Client
}

func newCaller(s *soak) caller { return caller{s, stack.Client(s).At(s.url)} }

// try gives the answer only if it is a success.
func (c caller) try(ctx context.Context, method, path string, body any) (harness.Response, bool) {
	answer, err := c.Try(ctx, method, path, body)
	return answer, err == nil && answer.Status/100 == 2 && !strings.Contains(string(answer.Raw), `"isError":true`) && answer.Body["error"] == nil
}

// clicks counts how often the site heard of each button.
func (s *soak) clicks() map[string]int {
	heard := map[string]int{}
	for _, id := range s.site.Events() {
		if heard[id]++; heard[id] == 2 {
			s.Errorf("%s was clicked twice", id)
		}
	}
	return heard
}

const button = `<button onclick="report(location.search.slice(1))">Go</button>`

func click(url string) object {
	return object{"action": "click", "selector": object{"css": "button"}, "url": url}
}

// clicker presses a new button each time, over REST or MCP, and never tries one again.
type clicker struct {
	caller
	browser, page string
	opened        bool
	tried         int
	acknowledged  []string
}

func newClicker(s *soak, browser string) *clicker {
	return &clicker{caller: newCaller(s), browser: browser, page: s.site.Page(button)}
}

func (c *clicker) step(ctx context.Context, dice *rand.Rand) bool {
	if !c.opened {
		_, c.opened = c.try(ctx, http.MethodPost, "/browser", object{"browser": c.browser})
		return false
	}
	c.tried++
	id := fmt.Sprint(c.browser, c.tried)
	path, body := "/browser/interact/click", click(c.page+"?"+id)
	if dice.IntN(2) == 0 {
		path, body = "/mcp", object{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": object{"name": "interact", "arguments": body}}
	} else {
		delete(body, "action")
	}
	if answer, ok := c.try(ctx, http.MethodPost, path, body); ok && strings.Contains(string(answer.Raw), id) {
		c.acknowledged = append(c.acknowledged, id)
		return true
	}
	return false
}

func (c *clicker) check() int {
	// The session is not stuck, and needs no open.
	c.Act("navigate", object{"url": c.page})
	c.OK(http.MethodDelete, "/browser", nil)
	heard := c.clicks()
	for _, id := range c.acknowledged {
		if heard[id] == 0 {
			c.Errorf("the click on %s was acknowledged, and never landed", id)
		}
	}
	return len(c.acknowledged)
}

// keeper saves a few flows over and over, and uploads files.
type keeper struct {
	caller
	tried int
	// saved is each flow's last version that was acknowledged.
	saved    map[string]int
	uploaded []string
}

func newKeeper(s *soak) *keeper { return &keeper{caller: newCaller(s), saved: map[string]int{}} }

func (k *keeper) step(ctx context.Context, dice *rand.Rand) bool {
	k.tried++
	if dice.IntN(4) > 0 {
		name := fmt.Sprint("f", dice.IntN(3))
		if _, ok := k.try(ctx, http.MethodPut, "/flows/"+name, object{"description": strconv.Itoa(k.tried), "steps": []object{{"tool": "screenshot"}}}); ok {
			k.saved[name] = k.tried
		}
		return k.saved[name] == k.tried
	}
	name := fmt.Sprintf("u%d.txt", k.tried)
	if granted, ok := k.try(ctx, http.MethodPost, "/files/uploads", object{"filename": name}); ok {
		if put, err := harness.Send(ctx, http.MethodPut, granted.Text("url"), nil, name); err == nil && put.Status == http.StatusOK {
			k.uploaded = append(k.uploaded, name)
			return true
		}
	}
	return false
}

func (k *keeper) check() int {
	for name, version := range k.saved {
		var stored struct{ Description json.Number }
		k.OK(http.MethodGet, "/flows/"+name, nil).Decode(k, &stored)
		if got, _ := stored.Description.Int64(); int(got) < version {
			k.Errorf("%s is at version %d, and %d was acknowledged", name, got, version)
		}
	}
	for _, name := range k.uploaded {
		link := harness.Read[files.Entry](k.Client, "/files/files/"+name).URL
		if got := string(harness.Fetch(k, http.MethodGet, link, nil, nil).Raw); got != name {
			k.Errorf("%s holds %q", name, got)
		}
	}
	return len(k.uploaded) + len(k.saved)
}
