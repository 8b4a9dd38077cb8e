package vault

import (
	"context"
	"crypto/rand"
	"time"

	"selenium-flow/shared/fault"
	"selenium-flow/shared/wait"
)

const (
	// changeWithin is longer than a call of the admin API.
	changeWithin = 30 * time.Second
	// catchUpWithin is how long a read gets to show the last write. After that, the
	// secret is taken to have been changed in the console.
	catchUpWithin = 3 * time.Second
)

// edit is the right to change one secret, with the secret as the last change left it.
type edit struct {
	version
	exists bool
	// token names the edit, and the version that it writes.
	token string
}

// edit runs change for one caller at a time. change returns the id of the version
// that the secret is left at, if any.
func (m *Manager) edit(ctx context.Context, name string, change func(edit) (written string, err error)) error {
	e := edit{token: rand.Text() + rand.Text()}
	var written string
	locked, err := wait.Until(ctx, changeWithin/3, func() (locked bool, err error) {
		written, locked, err = m.records.LockSecret(ctx, name, e.token, time.Now().Add(changeWithin))
		return locked, err
	})
	if err != nil {
		return err
	}
	if !locked {
		return fault.New(fault.Conflict, "Nothing was changed: another change to that secret is under way. Try again shortly.")
	}
	defer func() {
		fault.Note(ctx, "a secret stays locked for a moment", m.records.UnlockSecret(context.WithoutCancel(ctx), name, e.token, written))
	}()
	_, err = wait.Until(ctx, catchUpWithin, func() (_ bool, err error) {
		e.version, e.exists, err = m.read(ctx, name)
		return written == "" || e.id == written, err
	})
	if err != nil {
		return err
	}
	left, err := change(e)
	if err == nil {
		written = left
	}
	return err
}
