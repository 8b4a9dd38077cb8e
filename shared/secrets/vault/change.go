package vault

import (
	"context"

	"selenium-flow/shared/fault"
	"selenium-flow/shared/secrets/secret"
	"selenium-flow/shared/text/names"
)

// maxStored bounds what every function holds in memory.
const maxStored = 500

// Precondition is what a change expects to find. The zero value takes whatever is there.
type Precondition struct {
	// Revision is that of the secret as its editor read it.
	Revision string `json:"revision,omitempty"`
	// Create expects no secret of that name.
	Create bool `json:"create,omitempty"`
}

func (p Precondition) check(name string, exists bool, revision string) error {
	switch {
	case p.Create && exists:
		return fault.New(fault.Conflict, "Nothing was changed: a secret named %s exists already. Change that one, or choose another name.", name)
	case p.Revision != "" && !exists:
		return fault.New(fault.Conflict, "Nothing was changed: secret %s has been deleted since it was read. Create it anew if it is still wanted.", name)
	case p.Revision != "" && p.Revision != revision:
		return fault.New(fault.Conflict, "Nothing was changed: secret %s has changed since it was read. Look at it as it is now, and try again.", name)
	}
	return nil
}

// Listed is a secret's entry and, for a stored one, its revision: the random id of
// its version in Secrets Manager, which a change in the console replaces too.
type Listed struct {
	secret.Entry
	Revision string `json:"revision,omitempty"`
}

// Put creates or changes a stored secret, and reports whether it is new.
func (s *Service) Put(ctx context.Context, name string, change secret.Change, expected Precondition) (_ Listed, created bool, err error) {
	if expected.Create && expected.Revision != "" {
		return Listed{}, false, fault.New(fault.Invalid, "Nothing was changed: create is for a new secret, and revision for one that exists. Give only one.")
	}
	if name, err = names.Secret(name); err != nil {
		return Listed{}, false, err
	}
	if err := s.readOnly(name); err != nil {
		return Listed{}, false, err
	}
	var changed secret.Secret
	var revision string
	err = s.manager.edit(ctx, name, func(was edit) (_ string, err error) {
		if err := expected.check(name, was.exists, was.id); err != nil {
			return "", err
		}
		if created = !was.exists; created {
			was.Secret, err = parseDocument(name, s.manager.prefix, "{}"), s.checkRoom(ctx)
		}
		if err == nil {
			changed, err = change.Apply(was.Secret, s.AnySite())
		}
		if err != nil {
			return "", err
		}
		document := formatDocument(changed)
		if len(document) > maxDocument {
			return "", fault.New(fault.TooLarge, "Nothing was changed: a secret holds at most 64 KiB in all. Split it in two.")
		}
		// Its values and its leash go in one write, so nothing can pair them otherwise.
		revision = was.token
		return revision, s.manager.write(ctx, name, document, was, expected)
	})
	if err != nil {
		return Listed{}, false, err
	}
	return Listed{changed.Entry(s.AnySite()), revision}, created, nil
}

func (s *Service) checkRoom(ctx context.Context) error {
	index, err := s.manager.records.SecretIndex(ctx)
	if err == nil && len(index.Names) >= maxStored {
		err = fault.New(fault.Invalid, "Nothing was changed: the server stores at most %d secrets. Delete one first.", maxStored)
	}
	return err
}

// Delete removes a stored secret for good, and reports whether there was one. Unless
// revision is empty, a secret that has another stays.
func (s *Service) Delete(ctx context.Context, name, revision string) (deleted bool, err error) {
	if name, err = names.Secret(name); err != nil {
		return false, err
	}
	err = s.manager.edit(ctx, name, func(was edit) (string, error) {
		var refusal error
		if deleted = was.exists; deleted {
			refusal = Precondition{Revision: revision}.check(name, true, was.id)
		} else {
			refusal = s.readOnly(name)
		}
		if refusal != nil {
			return "", refusal
		}
		// Even with none there: an earlier try may have stopped halfway.
		return "", s.manager.remove(ctx, name)
	})
	return deleted, err
}

func (s *Service) readOnly(name string) error {
	if _, found := readLocal(s.settings)[name]; found {
		return fault.New(fault.Conflict, "Secret %s is defined in secrets.dirs or secrets.entries, which the server only reads. Change it there.", name)
	}
	return nil
}
