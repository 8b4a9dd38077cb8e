// Package recorder films the browsers that carry an upload token, and uploads each video as the
// stack's recorder does. Local browsers have no display, so it films what a viewer sees.
package recorder

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"selenium-flow/local/emulator/process"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/fault"
)

// Config says what to watch, and where the videos go.
type Config struct {
	GridURL, APIURL, FFmpeg string
	// Wait is how long an upload is tried.
	Wait time.Duration
	Log  *slog.Logger
}

const (
	lookEvery = 150 * time.Millisecond
	// lastChance is how long a server that is stopping waits for its videos.
	lastChance = 10 * time.Second
)

type recorder struct {
	Config
	grid *grid.Grid
	dir  string
}

// Start watches the Grid until stop, which finishes the videos under way.
func Start(cfg Config) (stop func() error, err error) {
	r := recorder{Config: cfg}
	if r.grid, err = grid.New(cfg.GridURL); err != nil {
		return nil, err
	}
	scratch, err := process.NewScratch()
	if err != nil {
		return nil, err
	}
	r.dir = scratch.Dir
	filming, cut := context.WithCancel(context.Background())
	uploading, abandon := context.WithCancel(context.Background())
	var work sync.WaitGroup
	work.Go(func() { r.watch(filming, uploading, &work) })
	return func() error {
		cut()
		defer time.AfterFunc(lastChance, abandon).Stop()
		work.Wait()
		return scratch.Close()
	}, nil
}

func (r recorder) watch(filming, uploading context.Context, work *sync.WaitGroup) {
	cuts := map[string]context.CancelFunc{}
	for count := 0; filming.Err() == nil; time.Sleep(lookEvery) {
		status, err := r.grid.Status(filming)
		if err != nil {
			continue
		}
		for token, cut := range cuts {
			if _, open := status.Filmed[token]; !open {
				cut()
				delete(cuts, token)
			}
		}
		for token, browser := range status.Filmed {
			if cuts[token] != nil {
				continue
			}
			life, cut := context.WithCancel(filming)
			cuts[token], count = cut, count+1
			file := filepath.Join(r.dir, strconv.Itoa(count)+".mp4")
			work.Go(func() {
				defer func() { _ = os.Remove(file) }()
				err := r.film(life, browser, file)
				if err == nil {
					err = r.upload(uploading, token, file)
				}
				if err != nil {
					r.Log.Error("a recording was lost", "trace", fault.Trace(err))
				}
			})
		}
	}
}
