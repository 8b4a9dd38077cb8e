package session

import (
	"context"
	"errors"
	"time"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/wait/parallel"
)

// orphaned reports whether the session is that of a key which has been revoked or has
// expired. It asks the table: a process that still trusts an old key must not take its
// successor for the dead one.
func (d *Directory) orphaned(ctx context.Context, record store.Session) (bool, error) {
	holder := record.State.Holder
	if holder == nil || holder.Kind != caller.KindKey || holder.Chat {
		return false, nil
	}
	k, err := d.store.Key(ctx, holder.Name())
	return err == nil && (k.ID == "" || k.Expired(time.Now()) || !record.HeldBy(k.Principal())), err
}

// find reads a session for a caller. An orphan is deleted first, so that its name is
// free and nothing of it passes on.
func (d *Directory) find(ctx context.Context, call registry.Call, key store.SessionKey) (store.Session, error) {
	// It goes round again only after a change to the record, which a dead key soon stops making.
	for {
		record, err := d.store.Session(ctx, key)
		if err != nil || !foreign(call, record) {
			return record, err
		}
		if orphan, err := d.orphaned(ctx, record); !orphan {
			return record, err
		}
		if record.State.Browser != nil {
			_, _, err = d.end(ctx, call, key, record)
		} else {
			err = d.deleteOrphan(ctx, key, record)
		}
		if err != nil {
			return store.Session{}, err
		}
	}
}

func (d *Directory) deleteOrphan(ctx context.Context, key store.SessionKey, record store.Session) error {
	if deleted, err := d.store.DeleteSession(ctx, key, record); !deleted {
		return err
	}
	if record.SiteData != nil {
		fault.Note(ctx, "could not delete a dead key's site data", d.signIns.drop(ctx, key, *record.SiteData))
	}
	if record.Capture != nil {
		discard(ctx, d.objects, record.Capture.Object)
	}
	return d.store.DeleteHistory(ctx, key)
}

// unlessOrphaned turns the refusal of an orphan into that of a session which was never opened.
func (d *Directory) unlessOrphaned(ctx context.Context, call registry.Call, key store.SessionKey, refusal error) error {
	if !errors.Is(refusal, errForeign) {
		return refusal
	}
	record, err := d.find(ctx, call, key)
	if err == nil {
		err = mayUse(call, record)
	}
	if err == nil {
		err = errNoBrowser(key)
	}
	return err
}

// EndOrphans ends the browsers of a key that has just been revoked. One that is in use is
// left to KeepAlive, and a run's own to its run, so that a run fails with the true reason.
func (s *Service) EndOrphans(ctx context.Context, call registry.Call, browsers []store.KeyBrowser) error {
	ctx, cancel := inTime(ctx, call, 3*time.Second)
	defer cancel()
	return parallel.Each(checkAtOnce, browsers, func(b store.KeyBrowser) error {
		record, err := s.store.Session(ctx, b.SessionKey)
		if err == nil && s.queue.Len(record) == 0 && !hidden(b.SessionKey) {
			_, err = s.directory.endIfOrphaned(ctx, call, b.SessionKey, record)
		}
		return err
	})
}

func (d *Directory) endIfOrphaned(ctx context.Context, call registry.Call, key store.SessionKey, record store.Session) (bool, error) {
	orphan, err := d.orphaned(ctx, record)
	if orphan {
		_, _, err = d.end(ctx, call, key, record)
	}
	return orphan, err
}
