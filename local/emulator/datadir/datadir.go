// Package datadir owns the folder that a local server keeps between runs.
package datadir

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/gofrs/flock"

	"selenium-flow/local/emulator/disk"
)

// format is raised whenever an older program could misread the folder.
const format = 1

const (
	formatFile = "format.json"
	lockFile   = "lock"
	tokensFile = "tokens.json"
	serverFile = "server.json"
)

type formatRecord struct {
	Format int `json:"format"`
}

// Dir is a data folder that this process alone may use until Close.
type Dir struct {
	// Path is absolute.
	Path string
	lock *flock.Flock
}

// Open locks the folder, and creates it if need be.
func Open(path string) (*Dir, error) {
	if path == "" {
		return nil, errors.New("no data folder is named: pass --data-dir")
	}
	path, err := filepath.Abs(path)
	if err == nil {
		err = os.MkdirAll(path, 0o700)
	}
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		return nil, disk.Explain(path, err)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot make the data folder: %w; pass another --data-dir", err)
	}
	d := &Dir{Path: path, lock: flock.New(filepath.Join(path, lockFile))}
	if locked, err := d.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("cannot lock the data folder: %w, or pass another --data-dir", disk.Explain(path, err))
	} else if !locked {
		return nil, fmt.Errorf("another server is using the data folder %s: stop it, or pass another --data-dir", path)
	}
	if err := d.checkFormat(); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

func (d *Dir) checkFormat() error {
	var found formatRecord
	switch err := read(d.Path, formatFile, &found); {
	case errors.Is(err, fs.ErrNotExist):
		return d.write(formatFile, formatRecord{format})
	case err != nil:
		return err
	case found.Format != format:
		return fmt.Errorf("the data folder %s has format %d, and this version reads format %d: use the version that wrote it, or pass another --data-dir", d.Path, found.Format, format)
	}
	return nil
}

// Close lets another server use the folder.
func (d *Dir) Close() error { return d.lock.Unlock() }

func read(dir, name string, into any) error {
	file := filepath.Join(dir, name)
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	// The decoder's own message could quote a token.
	if json.Unmarshal(text, into) != nil {
		return fmt.Errorf("%s is not the JSON that the server wrote: restore it, or delete it to have a new one made", file)
	}
	return nil
}

// write replaces a file all at once, readable by its owner alone.
func (d *Dir) write(name string, value any) (err error) {
	defer func() { err = disk.Explain(d.Path, err) }()
	text, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	draft, err := os.CreateTemp(d.Path, name+".*")
	if err != nil {
		return err
	}
	_, err = draft.Write(append(text, '\n'))
	if err = errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return os.Rename(draft.Name(), filepath.Join(d.Path, name))
}
