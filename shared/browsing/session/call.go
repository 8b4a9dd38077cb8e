package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"time"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/browser"
	"selenium-flow/shared/browsing/turn"
	"selenium-flow/shared/fault"
)

// Driver runs a step in a turn that is already held. A flow run puts one in its calls.
type Driver func(context.Context, registry.Call, Step) (Outcome, error)

// Do is a turn of one step: it goes to url if that is another page, and acts. The
// arguments have been checked.
func (s *Service) Do(ctx context.Context, call registry.Call, url string, act Action) (Outcome, error) {
	if err := s.checkHost(ctx, call, url); err != nil {
		return Outcome{}, err
	}
	step := Step{URL: url, Act: act}
	if drive, inRun := call.Driver.(Driver); inRun {
		return drive(ctx, call, step)
	}
	ctx, cancel := inTime(ctx, call, time.Second)
	defer cancel()
	t, err := s.takeTurn(ctx, call)
	if err != nil {
		return Outcome{}, err
	}
	defer t.Drop() // in case of a panic
	result, err := t.Do(t.hold(ctx), call, step)

	ctx, cancel = afterwards(ctx, call)
	defer cancel()
	if ended := t.Settle(ctx); ended {
		return Outcome{}, turn.ErrEnded
	}
	return result.Outcome, err
}

// checkHost also brings the settings up to date for the rest of the call.
func (s *Service) checkHost(ctx context.Context, call registry.Call, url string) error {
	ctx, cancel := inTime(ctx, call, time.Second)
	defer cancel()
	if err := s.overrides.Check(ctx); err != nil {
		return err
	}
	return browser.CheckHost(s.settings().Navigation, url)
}

// takeTurn returns when the call is first in the queue. Uncontended, that is one request.
func (s *Service) takeTurn(ctx context.Context, call registry.Call) (*Turn, error) {
	key, err := keyOf(call)
	if err != nil {
		return nil, err
	}
	lease := &turn.Lease{Queue: s.queue, Ticket: store.Ticket{SessionKey: key, Call: rand.Text()}}
	record, err := lease.Join(ctx)
	lease.Generation = record.Generation
	t := &Turn{service: s, lease: lease, record: record, controlErr: mayAct(call, record)}
	if err = cmp.Or(err, mayUse(call, record)); err == nil && !call.Looks {
		err = t.controlErr
	}
	switch {
	case err != nil:
	case record.Queued(lease.Ticket.Call):
		if err = t.await(ctx, time.Time{}, call.Progress); err == nil {
			return t, nil
		}
	case record.State.Browser == nil:
		return nil, errNoBrowser(key)
	default:
		return nil, errFull(s.queue)
	}

	// Even a join that failed may have been applied.
	cleanup, cancel := afterwards(ctx, call)
	defer cancel()
	lease.Leave(cleanup)
	if state := t.record.State; state.Sub && len(t.record.Queue) == 1 {
		// Joining gave it the time of a main session, and a refusal is no use.
		expires := time.Until(s.directory.expiryOf(state)) - time.Since(time.UnixMilli(state.LastUsed))
		fault.Note(ctx, "could not restore an expiry", s.store.SetSub(cleanup, key, true, time.Now().Add(max(expires, turn.LeaseFor))))
	}
	if errors.Is(err, turn.ErrLost) {
		err = fault.Append(err, "Nothing was done; call again.")
	}
	return nil, s.directory.unlessOrphaned(ctx, call, key, err)
}

func errNoBrowser(key store.SessionKey) error {
	return fault.New(fault.Invalid, "Workspace %s has no browser open in the session %s. Call open_session (POST /browser) first.", fault.Own(key.Workspace), fault.Own(key.Session))
}

func busy(text string, args ...any) error {
	refusal := fault.New(fault.Busy, text, args...)
	refusal.RetryAfter = 2 * time.Second
	return refusal
}

func errFull(q turn.Queue) error {
	return busy("This session already has %d calls waiting, so nothing was done. Call again once they have finished.", q.Room-1)
}
