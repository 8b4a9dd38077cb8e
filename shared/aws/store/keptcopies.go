package store

import (
	"context"
	"time"
)

// KeptCopy says which kept file has the bytes of a download or a screenshot. That file
// may have been renamed or deleted since.
type KeptCopy struct {
	Header
	// Source is the id of what was kept, and Name what it was called.
	Source string `json:"source"`
	Name   string `json:"name"`
	// File is the kept file's id.
	File string `json:"file"`
}

func copiesOf(group string) string { return "copy#" + group + "#" }

// AddKeptCopy records a copy in a group, such as one browser's downloads.
func (s *Store) AddKeptCopy(ctx context.Context, workspace, group string, c KeptCopy, expires time.Time) error {
	return s.write(ctx, inWorkspace(workspace, copiesOf(group)+c.Source), change{
		set: attrs{"v": format, "expires": expiry(expires), "source": c.Source, "name": c.Name, "file": c.File},
	})
}

// KeptCopies lists a group.
func (s *Store) KeptCopies(ctx context.Context, workspace, group string) ([]KeptCopy, error) {
	return query[KeptCopy](ctx, s, startingWith(workspace, copiesOf(group)))
}
