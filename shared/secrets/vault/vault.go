// Package vault reads secrets from Secrets Manager, directories and the settings,
// and keeps each call's shield supplied with their values.
package vault

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/config/settings"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/secrets/secret"
)

// Service is safe for concurrent use.
type Service struct {
	*Sealer
	settings settings.Secrets
	manager  *Manager

	mu sync.Mutex
	// local holds the secrets of the directories and the settings, until localUntil.
	local      map[string]secret.Secret
	localUntil time.Time
	// stored is nil until Secrets Manager has been read.
	stored   map[string]version
	revision int64
	// askAfter is when the table is next asked whether they have changed.
	askAfter time.Time
	// listAfter is when Secrets Manager is next asked, since the table hears of no change in the console.
	listAfter time.Time
	// retired are earlier versions of secrets, which a page may still show.
	retired []secret.Secret
	// known is nil when any of those has changed.
	known *secret.Known
}

const (
	maxRetired = 200
	// trustFor is how late a function may hear of a secret that nobody has typed.
	trustFor = 5 * time.Second
	// listEvery is the same for one that was changed in the console.
	listEvery = 5 * time.Minute
)

// New sends no request and reads no file.
func New(cfg settings.Secrets, manager *Manager, linkKey string) *Service {
	return &Service{Sealer: NewSealer(linkKey), settings: cfg, manager: manager}
}

// AnySite is whether a secret with no leash may be typed.
func (s *Service) AnySite() bool { return s.settings.AllowAnySite }

// Shield gives a call a shield and the Scrub that goes with it, unless it has one.
// Calls that are copied from the result share it, as the steps of a run must. It
// sends no request: LoadStored does that.
func (s *Service) Shield(call registry.Call) registry.Call {
	if call.Shield == nil {
		call.Shield = &secret.Shield{}
	}
	call.Scrub = call.Shield.Text
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Now().After(s.localUntil) {
		s.readLocal()
	}
	s.loadShield(call.Shield)
	return call
}

// LoadStored makes sure that a shield knows the stored secrets too, as they were at the
// given revision or later. A function that has them only asks the table, now and
// then, whether they have changed.
func (s *Service) LoadStored(ctx context.Context, shield *secret.Shield, revision int64) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stored != nil && time.Now().After(s.askAfter) {
		latest, err := s.Revision(ctx)
		if err != nil {
			return err
		}
		if revision = max(revision, latest); s.revision >= revision {
			s.markFresh()
		}
	}
	if s.stored == nil || s.revision < revision {
		if err := s.readStored(ctx); err != nil {
			return err
		}
	} else if time.Now().After(s.listAfter) {
		// The function knows all that the table does, so the call need not fail with this.
		soon, cancel := context.WithTimeout(ctx, 2*time.Second)
		defer cancel()
		fault.Note(ctx, "could not look for changed secrets", s.readStored(soon))
	}
	s.loadShield(shield)
	return nil
}

// Revision tells how far the stored secrets have changed, for LoadStored.
func (s *Service) Revision(ctx context.Context) (int64, error) {
	index, err := s.manager.records.SecretIndex(ctx)
	return index.Revision, err
}

func (s *Service) loadShield(shield *secret.Shield) {
	if s.known == nil {
		all := slices.Collect(maps.Values(s.local))
		for _, v := range s.stored {
			all = append(all, v.Secret)
		}
		slices.SortStableFunc(all, func(a, b secret.Secret) int { return cmp.Compare(a.Name, b.Name) })
		s.known = secret.NewKnown(append(all, s.retired...))
	}
	shield.Know(s.known)
}

// readLocal is due again after fifty times as long as it took, so that a few files
// are read for nearly every call, and many never cost a call more than its share.
func (s *Service) readLocal() {
	began := time.Now()
	fresh := readLocal(s.settings)
	s.localUntil = began.Add(min(50*time.Since(began), 2*time.Second))
	for name, was := range s.local {
		s.replaced(was, fresh[name])
	}
	if len(fresh) != len(s.local) {
		s.known = nil
	}
	s.local = fresh
}

// replaced notes that a secret is now another, or with the zero Secret, gone.
func (s *Service) replaced(was, is secret.Secret) {
	if reflect.DeepEqual(was, is) {
		return
	}
	s.known = nil
	// A value that stays is hidden, or unmasked, as the secret now says.
	was.Keys = maps.Clone(was.Keys)
	maps.DeleteFunc(was.Keys, func(name string, key secret.Key) bool { return key.Value == is.Keys[name].Value })
	if len(was.Keys) > 0 {
		s.retired = append(s.retired[max(0, len(s.retired)+1-maxRetired):], was)
	}
}

func (s *Service) readStored(ctx context.Context) error {
	s.listAfter = time.Now().Add(listEvery).Round(0)
	fresh, revision, err := s.manager.readAll(ctx, s.stored, s.revision)
	if err != nil {
		return err
	}
	for name, was := range s.stored {
		s.replaced(was.Secret, fresh[name].Secret)
	}
	if len(fresh) != len(s.stored) {
		s.known = nil
	}
	s.stored, s.revision = fresh, revision
	s.markFresh()
	return nil
}

// markFresh goes by the wall clock, since the monotonic one may stand still in a frozen Lambda.
func (s *Service) markFresh() { s.askAfter = time.Now().Add(trustFor).Round(0) }

// Secret reads one secret afresh, and tells the shield of it. One in a directory or
// the settings wins over a stored one.
func (s *Service) Secret(ctx context.Context, shield *secret.Shield, name string) (secret.Secret, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.loadShield(shield)
	s.readLocal()
	if found, ok := s.local[name]; ok {
		return found, nil
	}
	v, found, err := s.manager.read(ctx, name)
	if err != nil {
		return secret.Secret{}, err
	}
	if !found {
		return secret.Secret{}, fault.New(fault.Invalid,
			"There is no secret named %s. secret://secrets (GET /secrets) lists them; the operator adds one with: selenium-flow secret set.", fault.Own(name))
	}
	if s.stored != nil {
		s.replaced(s.stored[name].Secret, v.Secret)
		s.stored[name] = v
	}
	return v.Secret, nil
}

// Catalogue describes every secret as it is now, in the order of their names, and
// tells the shield of them.
func (s *Service) Catalogue(ctx context.Context, shield *secret.Shield) ([]Listed, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.readLocal()
	if err := s.readStored(ctx); err != nil {
		return nil, err
	}
	s.loadShield(shield)
	entries := []Listed{}
	for _, found := range s.local {
		entries = append(entries, Listed{Entry: found.Entry(s.AnySite())})
	}
	for name, v := range s.stored {
		if _, hidden := s.local[name]; !hidden {
			entries = append(entries, Listed{v.Entry(s.AnySite()), v.id})
		}
	}
	slices.SortFunc(entries, func(a, b Listed) int { return cmp.Compare(a.Name, b.Name) })
	return entries, nil
}
