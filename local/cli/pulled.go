package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// pulledFile is in each folder that flow pull has written to.
const pulledFile = ".selenium-flow-pulled.json"

// pulled holds the revisions that a folder's files started from, by server, flow and library.
type pulled map[string]map[string]revisions

// revisions are one flow's, by library. A shared flow's is under global and under the workspace that saw it.
type revisions map[string]string

func readPulled(dir string) (all pulled, err error) {
	path := filepath.Join(dir, pulledFile)
	content, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(content, &all)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read %s (%w): delete it, and pull again", path, err)
	}
	return all, nil
}

// changePulled edits what a folder remembers of one flow on this server.
func (a api) changePulled(dir, name string, change func(revisions)) error {
	all, err := readPulled(dir)
	if err != nil {
		return err
	}
	if all == nil {
		all = pulled{}
	}
	if all[a.URL] == nil {
		all[a.URL] = map[string]revisions{}
	}
	if all[a.URL][name] == nil {
		all[a.URL][name] = revisions{}
	}
	change(all[a.URL][name])
	content, err := json.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = writeWhole(filepath.Join(dir, pulledFile), bytes.NewReader(content), overwrite)
	}
	return err
}
