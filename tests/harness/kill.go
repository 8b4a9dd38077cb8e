package harness

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"strconv"
	"testing"
	"time"

	"selenium-flow/local/emulator"
	"selenium-flow/shared/config/settings"
)

// envServe holds a serverPlace, and makes Main serve there and run no test.
const envServe = "SF_TEST_SERVE"

type serverPlace struct {
	DataDir, FunctionsDir, GridURL string
	Port                           int
	Assistant                      settings.Assistant
}

// Kill stops the package's emulator, and starts it in a process of its own. When meanwhile returns, it ends
// that with SIGKILL and starts the emulator here again. The URL stays, and is all of the stack that meanwhile may use.
func (s *Stack) Kill(t testing.TB, meanwhile func()) {
	t.Helper()
	address, err := url.Parse(s.URL())
	check(t, err)
	values := &s.options.Settings.Values
	values.Port, err = strconv.Atoi(address.Port())
	check(t, err)
	place, err := json.Marshal(serverPlace{s.options.DataDir, s.options.FunctionsDir, values.Grid.URL, values.Port, values.Assistant})
	check(t, err)
	program, err := os.Executable()
	check(t, err)

	server := exec.CommandContext(t.Context(), program)
	server.Env, server.Stderr = append(os.Environ(), envServe+"="+string(place)), s.Log
	_, err = server.StdinPipe()
	check(t, err)
	ready, err := server.StdoutPipe()
	check(t, err)
	check(t, s.Emulator.Close())
	check(t, server.Start())
	if _, err := bufio.NewReader(ready).ReadString('\n'); err != nil {
		t.Fatalf("the server did not start: %v", server.Wait())
	}
	meanwhile()

	started := Descendants(t, server.Process.Pid)
	check(t, server.Process.Kill())
	_ = server.Wait() // It says that it was killed.
	AwaitGone(t, started)
	check(t, s.start(nil))
}

// serveApart is Kill's server. It runs reconcile every second, and ends with the test's process.
func serveApart(encoded string, opts Options) error {
	var place serverPlace
	if err := json.Unmarshal([]byte(encoded), &place); err != nil {
		return err
	}
	tools, err := Toolchain()
	if err != nil {
		return err
	}
	options := emulator.Options{
		Settings: settings.Defaults(), Tools: tools, StopClock: true, OwnGrid: true, Fleet: opts.Fleet, Grid: Offline(opts.Grid),
		DataDir: place.DataDir, FunctionsDir: place.FunctionsDir, Log: os.Stderr,
	}
	if opts.Configure != nil {
		opts.Configure(&options)
	}
	options.Settings.Values.Port, options.Settings.Values.Grid.URL, options.Settings.Values.Assistant = place.Port, place.GridURL, place.Assistant
	server, err := emulator.Start(context.Background(), options)
	if err != nil {
		return err
	}
	fmt.Println("ready")
	go func() {
		for range time.Tick(time.Second) {
			_ = server.Trigger("reconcile") // The next may work.
		}
	}()
	_, _ = io.Copy(io.Discard, os.Stdin)
	return server.Close()
}
