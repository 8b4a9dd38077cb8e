// Package egress_test runs the stack's proxy configuration on a real Squid, with
// real browsers. Every destination is a loopback server of its own.
package egress_test

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"testing"

	"selenium-flow/local/emulator/localgrid"
	"selenium-flow/local/emulator/process"
	"selenium-flow/shared/config/egress"
	"selenium-flow/tests/harness"
)

var (
	proxy squid
	stack *harness.Stack
)

func TestMain(m *testing.M) {
	code, err := run(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

func run(m *testing.M) (code int, err error) {
	scratch, err := process.NewScratch()
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, scratch.Close()) }()
	proxy.dir = scratch.Dir
	if proxy.address, err = unusedAddress("127.0.0.1"); err != nil {
		return 0, err
	}
	if err := proxy.start(); err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, proxy.stop()) }()

	var grid localgrid.Options
	grid.ChromeArgs, _ = egress.Browser("chrome", proxy.address)
	_, grid.FirefoxPrefs = egress.Browser("firefox", proxy.address)
	// Should WebRTC get a socket after all, it must not announce that by multicast.
	grid.ChromeArgs = append(grid.ChromeArgs, "--disable-features=WebRtcHideLocalIpsWithMdns")
	grid.FirefoxPrefs["media.peerconnection.ice.obfuscate_host_addresses"] = false
	if stack, err = harness.Start(harness.Options{Grid: grid}); err != nil {
		return 0, err
	}
	return m.Run(), stack.Close()
}

type object = map[string]any

// open starts a browser that trusts the sites' certificates. It passes options of
// its own, which the Grid must merge with the proxy's rather than put in their place.
func open(t *testing.T, browser string) *harness.Client {
	t.Helper()
	own := map[string]object{
		"chrome":  {"goog:chromeOptions": object{"args": []string{"--lang=de"}}},
		"firefox": {"moz:firefoxOptions": object{"prefs": object{"intl.accept_languages": "de"}}},
	}
	client := stack.Client(t)
	t.Cleanup(func() { client.Do(http.MethodDelete, "/browser", nil).Want(t, http.StatusOK) })
	client.Post("/browser", object{"browser": browser, "insecure": true, "capabilities": own[browser]}).Want(t, http.StatusOK)
	return client
}
