// Package disk says whether the data folder can take a write, and why not. The stores ask
// before they write, so that a full disk refuses a request and damages nothing.
package disk

import (
	"cmp"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"
)

const (
	// Objects leave this much free, so that records can still change and files be deleted.
	// On a small disk it is an eighth of the whole.
	objectReserve = 32 << 20
	// recordReserve is more than any one write of a record needs.
	recordReserve = 512 << 10
	logEvery      = time.Minute
	// mayWrite is W_OK, for access(2).
	mayWrite = 2
)

// Space is a disk's, in bytes. A Total of 0 means that it does not say.
type Space struct{ Free, Total int64 }

// Measure reads the space of the disk that holds a folder.
func Measure(dir string) (Space, error) {
	var stat syscall.Statfs_t
	if err := syscall.Statfs(dir, &stat); err != nil {
		return Space{}, err
	}
	if stat.Files > 0 && stat.Ffree == 0 {
		stat.Bavail = 0 // It can hold no more files.
	}
	return Space{Free: int64(stat.Bavail) * int64(stat.Bsize), Total: int64(stat.Blocks) * int64(stat.Bsize)}, nil
}

// Config says what to guard.
type Config struct {
	Dir string
	// Folders are those inside Dir that the stores write in.
	Folders []string
	// Measure and Log may be nil.
	Measure func(dir string) (Space, error)
	Log     *slog.Logger
}

// Guard is safe for concurrent use. It logs a WriteError at most once a minute.
type Guard struct {
	cfg     Config
	folders map[string]os.FileInfo

	mu     sync.Mutex
	logged map[WriteError]time.Time
}

// Open makes the folders if need be, and fails if they have no room for a record.
func Open(cfg Config) (*Guard, error) {
	if cfg.Measure == nil {
		cfg.Measure = Measure
	}
	g := &Guard{cfg: cfg, folders: map[string]os.FileInfo{}, logged: map[WriteError]time.Time{}}
	for _, name := range append([]string{"."}, cfg.Folders...) {
		path := filepath.Join(cfg.Dir, name)
		err := os.MkdirAll(path, 0o700)
		if err == nil {
			g.folders[path], err = os.Stat(path)
		}
		if err != nil {
			return nil, Explain(cfg.Dir, err)
		}
	}
	return g, g.room(recordNeeds)
}

func recordNeeds(Space) int64 { return recordReserve }

// RoomForRecord gives a WriteError if a small write would fail.
func (g *Guard) RoomForRecord() error { return g.report(g.room(recordNeeds)) }

// RoomForObject gives a WriteError if that many bytes would leave too little for the records.
func (g *Guard) RoomForObject(size int64) error {
	return g.report(g.room(func(s Space) int64 { return size + max(2*recordReserve, min(objectReserve, s.Total/8)) }))
}

// Present gives a WriteError if the folders are not the ones that were opened.
func (g *Guard) Present() error { return g.report(g.present()) }

func (g *Guard) present() error {
	for path, was := range g.folders {
		if now, err := os.Stat(path); isGone(err) || err == nil && !os.SameFile(was, now) {
			return gone.in(g.cfg.Dir)
		}
	}
	return nil
}

// room leaves what it cannot tell to the write itself.
func (g *Guard) room(needs func(Space) int64) error {
	if err := g.present(); err != nil {
		return err
	}
	if refused, ok := errors.AsType[WriteError](Explain(g.cfg.Dir, syscall.Access(g.cfg.Dir, mayWrite))); ok {
		return refused
	}
	space, err := g.cfg.Measure(g.cfg.Dir)
	if refused, ok := errors.AsType[WriteError](Explain(g.cfg.Dir, err)); ok {
		return refused
	}
	if space.Total > 0 && space.Free < needs(space) {
		return full.in(g.cfg.Dir)
	}
	return nil
}

// Explain gives the WriteError that made a write fail, or else its error, which may be nil.
func (g *Guard) Explain(err error) error {
	if isGone(err) {
		return g.report(cmp.Or(g.present(), err))
	}
	return g.report(Explain(g.cfg.Dir, err))
}

// ExplainExit is Explain for the end of a store's program, with its last output.
func (g *Guard) ExplainExit(reason error) error {
	if refused, ok := explainText(g.cfg.Dir, reason.Error()); ok {
		return g.report(refused)
	}
	return cmp.Or(g.RoomForRecord(), reason)
}

func (g *Guard) report(err error) error {
	refused, ok := errors.AsType[WriteError](err)
	if !ok || g.cfg.Log == nil {
		return err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if time.Since(g.logged[refused]) >= logEvery {
		g.logged[refused] = time.Now()
		g.cfg.Log.Error("writes are refused, because " + refused.Error())
	}
	return err
}
