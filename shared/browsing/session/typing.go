package session

import (
	"context"
	"slices"
	"time"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/secrets/secret"
	"selenium-flow/shared/secrets/vault"
)

// Typing keeps, for one request of a person in control, what they enter into fields for secrets.
type Typing struct {
	secrets *secrets
	call    registry.Call
	key     store.SessionKey
	// kept is the session's typed values, newest first, and dropped those that it no longer needs.
	kept    []sealed
	dropped store.TypedSecrets
}

// Typing starts from a record that Watched gave. The caller must Close it.
func (s *Service) Typing(call registry.Call, key store.SessionKey, record store.Session) (*Typing, error) {
	kept, err := s.secrets.unseal(key, record.Secrets)
	return &Typing{secrets: s.secrets, call: call, key: key, kept: kept}, err
}

// Note stores what an edit leaves to hide. The edit must not be made if that fails.
func (t *Typing) Note(ctx context.Context, edit secret.Edit, framed bool) error {
	var hidden []secret.Entered
	for _, value := range t.kept {
		if value.Person {
			hidden = append(hidden, value.Entered())
		}
	}
	next := edit.Apply(hidden)
	for _, value := range next {
		if slices.Contains(hidden, value) {
			continue
		}
		typed := vault.TypedByPerson(value)
		typed.At, typed.Framed = time.Now().UnixMilli(), framed
		as, err := t.secrets.vault.Seal(t.key, typed)
		if err == nil {
			err = t.secrets.store.NoteEntered(ctx, t.key, as)
		}
		if err != nil {
			return err
		}
		t.kept = slices.Insert(t.kept, 0, sealed{typed, as})
	}
	t.kept = slices.DeleteFunc(t.kept, func(value sealed) bool {
		needless := value.Person && !slices.Contains(next, value.Entered())
		if needless {
			t.dropped = append(t.dropped, value.as)
		}
		return needless
	})
	return nil
}

// Close takes off the session the values that later ones have replaced.
func (t *Typing) Close(ctx context.Context) {
	_, over := splitByLimit(t.kept)
	if dropped := slices.Concat(t.dropped, over); len(dropped) > 0 {
		ctx, cancel := afterwards(ctx, t.call)
		defer cancel()
		fault.Note(ctx, "could not drop old typed secrets", t.secrets.store.DropTyped(ctx, t.key, dropped))
	}
}

// recallTyping comes between reading a page and using what was read. A person who has
// control may have entered a secret since the call read its record.
func (r *Running) recallTyping(ctx context.Context) error {
	if r.controlErr == nil {
		return nil
	}
	if err := r.service.RecallSecrets(ctx, r.call); err != nil {
		return err
	}
	for i := range r.state.Browser.Tabs.Open {
		tab := &r.state.Browser.Tabs.Open[i]
		tab.URL, tab.Title = r.call.Scrub(tab.URL), r.call.Scrub(tab.Title)
	}
	return nil
}

// HTML is the browser's, fit to be stored before the call ends.
func (r *Running) HTML(ctx context.Context) ([]byte, error) {
	markup, err := r.browser.HTML(ctx)
	if err != nil || r.controlErr == nil {
		return markup, err
	}
	err = r.recallTyping(ctx)
	return []byte(r.call.Scrub(string(markup))), err
}

// sealEntered gives the values that a person entered and a snapshot holds, for whichever
// session gets the snapshot: it may outlive the one in which they were typed.
func (s *secrets) sealEntered(call registry.Call, snapshot string) (all store.TypedSecrets, err error) {
	var values []sealed
	for _, value := range call.Shield.EnteredIn(snapshot) {
		value.Draft = false
		typed := vault.TypedByPerson(value)
		as, err := s.vault.Seal(sealedFor(call.Caller.Workspace), typed)
		if err != nil {
			return nil, err
		}
		values = append(values, sealed{typed, as})
	}
	all, _ = splitByLimit(values)
	return all, nil
}

// recallEntered tells the call's scrub what sealEntered gave.
func (s *secrets) recallEntered(call registry.Call, entered store.TypedSecrets) error {
	values, err := s.unseal(sealedFor(call.Caller.Workspace), entered)
	hide(call, values)
	return err
}
