package chat

import (
	"context"

	"selenium-flow/shared/assistant/team"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/fault"
)

type teamChanges struct {
	stored
	team.Team
}

// Team gives the agents and the budgets, and the revision that SaveTeam takes.
func (s *Service) Team(ctx context.Context) (_ team.Team, revision string, _ error) {
	changes, err := read[teamChanges](ctx, s, store.TeamKey())
	return team.With(changes.Team), changes.document.Revision, err
}

// SaveTeam replaces them, for every workspace.
func (s *Service) SaveTeam(ctx context.Context, t team.Team, revision string) (err error) {
	var changes teamChanges
	if changes.Team, err = t.Changes(); err != nil {
		return err
	}
	shield, err := s.Shield(ctx, Rights{})
	if err != nil {
		return err
	}
	for _, a := range changes.Agents {
		if _, err := s.Model(a.Model); a.Model != "" && err != nil {
			return err
		}
		if text := a.Name + "\n" + a.Instructions; shield.Text(text) != text {
			return fault.New(fault.Invalid, "The %s's instructions hold a secret's value, which must not reach a model. Name the secret instead.", a.Role)
		}
	}
	changes.document = store.Document{DocumentKey: store.TeamKey(), Revision: revision, Header: store.Header{Expires: store.Forever.Unix()}}
	return s.write(ctx, &changes)
}
