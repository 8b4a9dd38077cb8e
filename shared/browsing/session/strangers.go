package session

import (
	"context"
	"slices"

	"selenium-flow/shared/access/caller"
	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/browsing/sitedata"
	"selenium-flow/shared/fault"
)

// maxStrangers keeps the session's item small.
const maxStrangers = 10

// AdmitStranger lets another credential's steps into the browser, unless that may hold a
// sign-in. They can leave a script behind, so it then takes only secrets that they may type.
// again is for a browser that holds only what one which admitted them held.
func (t *Turn) AdmitStranger(ctx context.Context, call registry.Call, stranger caller.Rights, again bool) (admitted bool, result StepResult, err error) {
	result, err = t.inspect(ctx, call, func(ctx context.Context, r *Running) error {
		b := r.state.Browser
		if signedIn, err := r.signedIn(ctx); signedIn && !again || err != nil {
			return err
		}
		if admitted = slices.ContainsFunc(b.Strangers, stranger.Is); !admitted && len(b.Strangers) < maxStrangers {
			admitted, b.Strangers = true, append(b.Strangers, stranger)
		}
		return nil
	})
	return admitted, result, err
}

// signedIn is true for a profile, saved site data, a secret that was typed, any cookie, and
// anything that the sites in the history have stored.
func (r *Running) signedIn(ctx context.Context) (bool, error) {
	b := r.state.Browser
	if has := b.Profile != "" || len(b.Profiles) > 0 || r.restorable() != nil || b.SecretTyped; has || hidden(r.key) {
		return has, nil
	}
	origins, err := r.service.directory.origins(ctx, r.key)
	if err != nil {
		return false, err
	}
	held, unread, err := r.browser.ReadSiteData(ctx, origins, sitedata.Snapshot{})
	return err != nil || !held.Empty() || len(unread) > 0, err
}

func (r *Running) admitSecret(name string) error {
	if r.service.overrides.Known().Assistant.HoldsKey(name) {
		return fault.New(fault.Forbidden, "The secret %s is a model's key, which is never given to a page. Use another.", fault.Own(name))
	}
	for _, stranger := range r.state.Browser.Strangers {
		if !stranger.MayType(name) {
			return fault.New(fault.Forbidden,
				"A flow that %s wrote has run in this browser, and that key may not use the secret %s. Call open_session(fresh=true) first.", stranger, fault.Own(fault.Clip(name, 80)))
		}
	}
	return nil
}
