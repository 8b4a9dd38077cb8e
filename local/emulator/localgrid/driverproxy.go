package localgrid

import (
	"bufio"
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"selenium-flow/local/setup"
)

//go:embed standin.sh
var standInScript []byte

// driverProxy runs one browser's drivers for the Grid, which runs only a stand-in for each.
// The Grid would leave a browser running, and its slot taken, when its driver dies. Nor
// can it call chromedriver under a secret path, without which that obeys any page that
// is served from localhost.
type driverProxy struct {
	browser setup.Browser
	// gridURL is where a session is ended.
	gridURL, scratch, dir, secret string
	env                           []string
	// requests is a named pipe on which each new stand-in names its folder.
	requests *os.File

	stop context.CancelFunc
	// serving is read-locked for each driver, so that close can wait for them all.
	serving sync.RWMutex
}

func startDriverProxy(browser setup.Browser, gridURL, scratch string, env []string) (*driverProxy, error) {
	f := &driverProxy{browser: browser, gridURL: gridURL, scratch: scratch, dir: filepath.Join(scratch, "proxy-"+browser.Name), secret: rand.Text(), env: env}
	requests := filepath.Join(f.dir, "requests")
	err := errors.Join(
		os.Mkdir(f.dir, 0o700), os.WriteFile(f.standIn(), standInScript, 0o700),
		os.WriteFile(filepath.Join(f.dir, "program"), []byte(browser.Driver), 0o600), syscall.Mkfifo(requests, 0o600),
	)
	if err != nil {
		return nil, err
	}
	// Holding the writing end too keeps the pipe open between drivers.
	if f.requests, err = os.OpenFile(requests, os.O_RDWR, 0); err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	f.stop = stop
	go func() {
		defer func() { _ = f.requests.Close() }()
		for lines := bufio.NewScanner(f.requests); lines.Scan() && lines.Text() != ""; {
			go f.answer(ctx, lines.Text())
		}
	}()
	return f, nil
}

// standIn is what the Grid runs in the driver's place.
func (f *driverProxy) standIn() string { return filepath.Join(f.dir, "stand-in") }

// answer runs a driver for as long as its stand-in lives. If it cannot, the stand-in
// ends, and the Grid reports that the driver died.
func (f *driverProxy) answer(ctx context.Context, request string) {
	defer func() { _ = os.RemoveAll(request) }()
	in, err := os.OpenFile(filepath.Join(request, "in"), os.O_WRONLY, 0)
	if err != nil {
		return
	}
	defer func() { _ = in.Close() }()
	out, err := os.Open(filepath.Join(request, "out"))
	if err != nil {
		return
	}
	ctx, dismissed := context.WithCancel(ctx)
	go func() {
		defer dismissed()
		_, _ = io.Copy(io.Discard, out)
		_ = out.Close()
	}()

	f.serving.RLock()
	defer f.serving.RUnlock()
	if args, err := os.ReadFile(filepath.Join(request, "args")); err == nil && ctx.Err() == nil {
		f.serve(ctx, strings.Split(strings.TrimSuffix(string(args), "\n"), "\n"))
	}
}

// close kills the drivers and their browsers.
func (f *driverProxy) close() {
	f.stop()
	// On macOS, closing a named pipe wakes no reader.
	_, _ = f.requests.WriteString("\n")
	f.serving.Lock()
	defer f.serving.Unlock()
}
