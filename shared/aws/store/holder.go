package store

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"selenium-flow/shared/access/caller"
)

// HeldBy reports whether the principal opened the session.
func (r Session) HeldBy(p *caller.Principal) bool {
	holder := r.State.Holder
	if p == nil || holder == nil || holder.Kind != caller.KindKey || holder.ID != "" {
		return p.Owns(holder)
	}
	// 0.1.0 stored only a key's name, so the session is that of the key which had the name then.
	return p.Kind == caller.KindKey && p.Name() == holder.Name() && p.Created <= r.holderLastSeen()
}

// holderLastSeen goes by what only the holder can do. An operator moves LastUsed too.
func (r Session) holderLastSeen() (at int64) {
	if b := r.State.Browser; b != nil {
		at = b.Started
	} else if ended := r.State.Ended; ended != nil {
		at = ended.Browser.Started
	}
	if r.SiteData != nil {
		at = max(at, r.SiteData.Saved)
	}
	return at
}

// DeleteSession reports false, and does nothing, if the session has changed since it was read.
func (s *Store) DeleteSession(ctx context.Context, k SessionKey, read Session) (bool, error) {
	return s.remove(ctx, k.item(), is("generation", read.Generation).And(is("state.last_used", read.State.LastUsed)))
}

// DeleteHistory succeeds when there is none.
func (s *Store) DeleteHistory(ctx context.Context, k SessionKey) error {
	_, err := s.remove(ctx, k.historyItem(), always)
	return err
}

// UnmarshalDynamoDBAttributeValue gives a plan's owner its grant, which is stored only once.
func (p *Plan) UnmarshalDynamoDBAttributeValue(stored types.AttributeValue) error {
	type fields Plan
	members, isMap := stored.(*types.AttributeValueMemberM)
	if !isMap {
		return nil
	}
	err := decode(members.Value, (*fields)(p))
	p.Owner.Restore(p.Grant)
	return err
}
