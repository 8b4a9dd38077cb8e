package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/browser"
	"selenium-flow/shared/browsing/turn"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/secrets/secret"
	"selenium-flow/shared/secrets/vault"
	"selenium-flow/shared/wait"
)

const (
	// A session's item keeps the latest values that fit these.
	maxTyped      = 128
	maxTypedBytes = 96 << 10
	// A one-time code needs leastCodeLife to be sent, and is no secret after codeKept.
	leastCodeLife = 3 * time.Second
	codeKept      = 10 * time.Minute
)

// secrets keeps the values that were typed in a session, sealed on its item, for every call's scrub.
type secrets struct {
	store secretsStore
	vault *vault.Service
}

type secretsStore interface {
	DropTyped(ctx context.Context, k store.SessionKey, sealed store.TypedSecrets) error
	NoteEntered(ctx context.Context, k store.SessionKey, sealed string) error
	NoteTyped(ctx context.Context, t store.Ticket, generation int64, sealed string) (bool, error)
}

// recall makes the call's scrub know every value that was typed in the
// session. Whatever reads a session's record to answer with it calls this first.
func (s *secrets) recall(ctx context.Context, call registry.Call, record store.Session) error {
	var revision int64
	call.Shield.Visit(record.State.Page, false)
	if b := record.State.Browser; b != nil {
		revision = b.SecretsRevision
		for _, tab := range b.Tabs.Open {
			call.Shield.Visit(tab.URL, b.Tabs.InFrame)
		}
	}
	typed, err := s.typedIn(call, record)
	call.Shield.ForgetDrafts()
	hide(call, typed)
	if b := record.State.Browser; b != nil && err == nil {
		err = s.recallEntered(call, b.Entered)
	}
	if err != nil {
		return err
	}
	return s.vault.LoadStored(ctx, call.Shield, revision)
}

func hide(call registry.Call, typed []sealed) {
	for _, t := range typed {
		switch {
		case !t.live():
		case t.Person:
			call.Shield.Enter(t.Entered())
		default:
			call.Shield.Typed(t.Ref, t.Text)
		}
	}
}

// RecallSecrets reads the caller's session for the sake of the call's scrub alone.
// A call that has not the turn needs it after reading what a page wrote, since a
// secret may have been typed meanwhile.
func (s *Service) RecallSecrets(ctx context.Context, call registry.Call) error {
	_, _, err := s.directory.read(ctx, call)
	return err
}

// revision lets every function that serves a new browser tell, from the
// session's item alone, whether it has the secrets that were stored before it.
func (s *secrets) revision(ctx context.Context, call registry.Call) (int64, error) {
	call.Shield.Visit("", false)
	revision, err := s.vault.Revision(ctx)
	if err != nil {
		return 0, err
	}
	return revision, s.vault.LoadStored(ctx, call.Shield, revision)
}

// sealed is a typed value, and how the session's item holds it.
type sealed struct {
	vault.Typed
	as string
}

func (t sealed) live() bool {
	return t.Text != "" && (t.Until == 0 || t.Until > time.Now().UnixMilli())
}

func (s *secrets) typedIn(call registry.Call, record store.Session) ([]sealed, error) {
	return s.unseal(store.KeyOf(call.Caller), record.Secrets)
}

// unseal opens typed values, newest first. One from before a change of
// the link key has no Text: refusing it would shut the session until it expired.
func (s *secrets) unseal(key store.SessionKey, values store.TypedSecrets) (all []sealed, err error) {
	for _, as := range values {
		typed, err := s.vault.Open(key, as)
		if err != nil && !errors.Is(err, vault.ErrOtherKey) {
			return nil, fault.New(fault.Internal, "The server could not scrub secrets from its answer, so it gives none. Its log has the cause.").Because(err)
		}
		all = append(all, sealed{typed, as})
	}
	slices.SortFunc(all, func(a, b sealed) int { return cmp.Compare(b.At, a.At) })
	return all, nil
}

// withoutSecrets leaves out the pages whose address holds a secret.
func (r *Running) withoutSecrets(pages []string) []string {
	return slices.DeleteFunc(slices.Clone(pages), func(page string) bool { return r.call.Scrub(page) != page })
}

// WriteSecret types a secret's value into a field, if its leash allows.
func (r *Running) WriteSecret(ctx context.Context, ref secret.Ref, t browser.Target, replace, submit bool) error {
	use := store.AuditEntry{Action: "secret.use", Target: ref.Name + "/" + ref.Key}
	if err := cmp.Or(r.call.Caller.Grant.AdmitSecret(ref.Name), r.admitSecret(ref.Name)); err != nil {
		return r.auditRefusal(ctx, use, err)
	}
	found, err := r.service.secrets.vault.Secret(ctx, r.call.Shield, ref.Name)
	if err != nil {
		return err
	}
	key, err := found.Usable(ref.Key, r.service.secrets.vault.AnySite())
	if err != nil {
		return err
	}
	return r.browser.WriteSecret(ctx, t, browser.Secret{
		Unmasked: key.Unmasked,
		Admit: func(top, document string) error {
			use.Origin = r.call.Scrub(document)
			return r.auditRefusal(ctx, use, found.Admit(top, document))
		},
		Text: func() (string, error) {
			var logging errgroup.Group
			logging.Go(func() error { return r.service.audit.Add(ctx, r.call.Caller, use) })
			typed, err := toType(ctx, ref, key.Value)
			if typed.Framed = r.state.Browser.Tabs.InFrame; err == nil && !key.Unmasked {
				err = r.noteTyped(ctx, typed)
			}
			// Nothing is typed that the log does not have.
			if err := logging.Wait(); err != nil {
				return "", err
			}
			r.state.Browser.SecretTyped = true
			return typed.Text, err
		},
	}, replace, submit)
}

// auditRefusal records a use of a secret that was refused, unless why is nil. It returns why.
func (r *Running) auditRefusal(ctx context.Context, use store.AuditEntry, why error) error {
	if why != nil {
		use.Action, use.Target = "secret.refuse", r.call.Scrub(use.Target)
		fault.Note(ctx, "could not write an audit row", r.service.audit.Add(ctx, r.call.Caller, use))
	}
	return why
}

// toType gives a key's value, or for a seed, a code that has time left.
func toType(ctx context.Context, ref secret.Ref, value string) (vault.Typed, error) {
	typed := vault.Typed{Ref: ref, Text: value, At: time.Now().UnixMilli()}
	if !secret.IsTOTP(ref.Key) {
		return typed, nil
	}
	seed, err := secret.ParseTOTP(value)
	if err != nil {
		return vault.Typed{}, err
	}
	code, until := seed.Code(time.Now())
	if left := time.Until(until); left < leastCodeLife {
		if err := wait.Sleep(ctx, left); err != nil {
			return vault.Typed{}, err
		}
		code, until = seed.Code(until)
	}
	typed.Text, typed.Until = code, until.Add(codeKept).UnixMilli()
	return typed, nil
}

// noteTyped comes before the first keystroke, so that whichever function reads the
// page next can hide the value, even if this one dies.
func (r *Running) noteTyped(ctx context.Context, typed vault.Typed) error {
	r.call.Shield.Typed(typed.Ref, typed.Text)
	earlier, err := r.service.secrets.typedIn(r.call, r.record)
	if err != nil || slices.ContainsFunc(earlier, func(t sealed) bool { return t.Ref == typed.Ref && t.Text == typed.Text && t.Framed == typed.Framed }) {
		return err
	}
	as, err := r.service.secrets.vault.Seal(r.key, typed)
	if err != nil {
		return err
	}
	if noted, err := r.service.secrets.store.NoteTyped(ctx, r.lease.Ticket, r.lease.Generation, as); !noted {
		return cmp.Or(err, turn.ErrEnded)
	}
	kept, dropped := splitByLimit(slices.Insert(earlier, 0, sealed{typed, as}))
	if r.record.Secrets = kept; dropped != nil {
		fault.Note(ctx, "could not drop old typed secrets", r.service.secrets.store.DropTyped(ctx, r.key, dropped))
	}
	return nil
}

// splitByLimit parts values, of which the newest is first, into those that an item keeps and the rest.
func splitByLimit(values []sealed) (kept, dropped store.TypedSecrets) {
	size := 0
	for i, t := range values {
		if t.live() && len(kept) < maxTyped && (i == 0 || size+len(t.as) <= maxTypedBytes) {
			kept, size = append(kept, t.as), size+len(t.as)
		} else {
			dropped = append(dropped, t.as)
		}
	}
	return kept, dropped
}

// ShowsSecret reports whether a picture of the page may show a secret: its text or a
// field other than a password's holds one, or one was typed in a frame and some frame
// cannot be read.
func (r *Running) ShowsSecret(ctx context.Context) (bool, error) {
	typed, err := r.service.secrets.typedIn(r.call, r.record)
	if err != nil || len(r.call.Shield.Scrubber()) == 0 {
		return false, err
	}
	shown, err := r.browser.Shown(ctx)
	if err != nil {
		return false, err
	}
	framed := slices.ContainsFunc(typed, func(t sealed) bool { return t.Framed })
	return shown.Partial || shown.Filled || shown.OtherFrames && framed || r.call.Scrub(shown.Text) != shown.Text, nil
}

// HadPerson reports whether one has ever taken control of the session.
func (r *Running) HadPerson() bool { return r.record.HadPerson }
