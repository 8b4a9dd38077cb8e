package chat

import (
	"context"
	"slices"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/config/settings"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/flows/flow"
	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/secrets/secret"
)

// Rights are the secrets and the profiles that an operator has ticked.
type Rights struct {
	Secrets  []string `json:"secrets"`
	Profiles []string `json:"profiles"`
}

// Any reports whether there is one.
func (r Rights) Any() bool { return len(r.Secrets)+len(r.Profiles) > 0 }

// Without leaves those that the other lacks.
func (r Rights) Without(other Rights) Rights {
	lacking := func(names, in []string) []string {
		return slices.DeleteFunc(with(names), func(name string) bool { return slices.Contains(in, name) })
	}
	return Rights{lacking(r.Secrets, other.Secrets), lacking(r.Profiles, other.Profiles)}.listed()
}

// listed has no nil list, which a grant would take for any secret.
func (r Rights) listed() Rights {
	return Rights{append([]string{}, with(r.Secrets)...), append([]string{}, with(r.Profiles)...)}
}

// Admit refuses what is wanted beyond these.
func (r Rights) Admit(wanted Rights) error {
	switch missing := wanted.Without(r); {
	case len(missing.Secrets) > 0:
		return fault.New(fault.Forbidden, "The secret %s is not among those that the operator ticked, so nothing was done.", fault.Clip(missing.Secrets[0], 64))
	case len(missing.Profiles) > 0:
		return fault.New(fault.Forbidden, "The profile %s is not among those that the operator ticked, so nothing was done.", fault.Clip(missing.Profiles[0], 64))
	}
	return nil
}

// maxBrowsers allows for a chat's own, and those of the runs that it starts.
const maxBrowsers = 3

// Caller is the chat as the tools see it, with those rights.
func (c Chat) Caller(rights Rights) caller.Caller {
	rights = rights.listed()
	grant := &caller.Grant{Key: c.Session, ID: c.Identity, Workspaces: c.Workspace, Secrets: &rights.Secrets, Profiles: rights.Profiles, MaxBrowsers: maxBrowsers, Chat: true}
	return caller.Caller{
		Workspace: c.Workspace, NamedBy: "key", Pin: c.Session, Grant: grant,
		Principal: &caller.Principal{Kind: caller.KindKey, Subject: &c.Session, Username: &c.Session, ID: c.Identity, Chat: true, Grant: grant},
	}
}

func (s *Service) tick(ctx context.Context, c *Chat, change Change) error {
	next := c.Rights
	if change.Secrets != nil {
		next.Secrets = change.Secrets
	}
	if change.Profiles != nil {
		next.Profiles = change.Profiles
	}
	added, removed := next.Without(c.Rights), c.Without(next)
	switch {
	case !added.Any() && !removed.Any():
		return nil
	case c.Status == Working || c.Kind != run.ByChat:
		return fault.New(fault.Conflict, "Secrets and profiles can be changed only between a chat's turns. Stop it, or wait for its answer.")
	case c.RanScript && added.Any():
		return fault.New(fault.Conflict, "This chat has run a script that the model wrote, which could still be in its browser. Start a new chat for work that signs in.")
	}
	c.Rights, c.Allowed, c.SignsIn = next.listed(), c.Allowed.Without(removed), c.SignsIn || next.Any()
	return s.checkRights(ctx, added)
}

func (s *Service) checkRights(ctx context.Context, r Rights) error {
	for _, name := range r.Secrets {
		if s.Settings.Assistant.HoldsKey(name) {
			return fault.New(fault.Invalid, "The secret %s is a model's key, which is never typed into a page. Untick it.", name)
		}
		if _, err := s.Vault.Secret(ctx, nil, name); err != nil {
			return err
		}
	}
	for _, name := range r.Profiles {
		if _, err := s.Profiles.Find(ctx, nil, name); err != nil {
			return err
		}
	}
	return nil
}

// Secrets describes those of the rights that still exist, and gives a shield for the chat's texts.
// A short value is an ordinary word elsewhere, so it is hidden only if its secret is ticked.
func (s *Service) Secrets(ctx context.Context, r Rights) ([]secret.Entry, *secret.Shield, error) {
	shield := &secret.Shield{}
	all, err := s.Vault.Catalogue(ctx, shield)
	var ticked []secret.Entry
	for _, one := range all {
		if slices.Contains(r.Secrets, one.Name) || s.Settings.Assistant.HoldsKey(one.Name) {
			for _, origin := range one.AllowedURLs {
				shield.Visit(origin, false)
			}
		}
		if slices.Contains(r.Secrets, one.Name) {
			ticked = append(ticked, one.Entry)
		}
	}
	return ticked, shield, err
}

// Shield is Secrets for its shield alone.
func (s *Service) Shield(ctx context.Context, r Rights) (*secret.Shield, error) {
	_, shield, err := s.Secrets(ctx, r)
	return shield, err
}

// Model finds one by its name. The empty name is the default's.
func (s *Service) Model(name string) (settings.Model, error) {
	switch model, found := s.Settings.Assistant.Model(name); {
	case found:
		return model, nil
	case len(s.Settings.Assistant.Models) == 0:
		return model, fault.New(fault.Invalid, "The assistant has no model. Add one to the setting assistant.models, and start or deploy the server again.")
	}
	return settings.Model{}, fault.New(fault.Invalid, "There is no model named %s. Choose another, or add it to the setting assistant.models.", fault.Clip(name, 80))
}

// needs is what a run of the flows would use.
func needs(p flow.Program, profile string) Rights {
	r := Rights{Secrets: p.Secrets()}
	if profile != "" {
		r.Profiles = []string{profile}
	}
	return r
}
