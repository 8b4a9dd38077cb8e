package session

import (
	"context"

	"selenium-flow/shared/capability"
	"selenium-flow/shared/sitedata"
)

// SignedIn reports whether the browser may hold a sign-in: saved site data, a secret
// that was typed into it, any cookie, or anything in the storage of the sites in its history.
func (s *Service) SignedIn(ctx context.Context, call capability.Call) (signedIn bool, err error) {
	_, err = s.Do(ctx, call, "", func(ctx context.Context, r *Running) error {
		if signedIn = r.restorable() != nil || r.state.Browser.SecretTyped; signedIn || hidden(r.ticket.SessionKey) {
			return nil
		}
		origins, err := r.origins(ctx, r.ticket.SessionKey)
		if err != nil {
			return err
		}
		held, unread, err := r.browser.ReadSiteData(ctx, origins, func(string) sitedata.Storage { return sitedata.Storage{} })
		signedIn = len(held.Cookies)+len(held.Origins)+len(unread) > 0
		return err
	})
	return signedIn, err
}
