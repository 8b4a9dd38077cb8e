package session

import (
	"cmp"
	"context"
	"encoding/base64"
	"slices"
	"sync"
	"time"

	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/secrets/secret"
	"selenium-flow/shared/secrets/vault"
)

// These keep the session's item small.
const (
	maxLogins     = 20
	maxRealms     = 5
	maxRealmBytes = 100
)

var loginKeys = []string{"user", "password"}

// httpAuth answers HTTP challenges during one step. The browser's events call it from
// another goroutine, so it works on a copy of the logins, and the step's end stores that.
type httpAuth struct {
	mu     sync.Mutex
	logins []store.Login
	// given has the values that have been sent, and audited the origins.
	given   []vault.Typed
	audited []string
	// problem is why a challenge went unanswered or was answered in vain.
	problem error
}

// NavigateWithAuth loads a page, and from now on answers its origin's HTTP challenges with a secret.
func (r *Running) NavigateWithAuth(ctx context.Context, address, name string) error {
	origin, err := secret.ParseOrigin(address)
	if err != nil {
		return fault.New(fault.Invalid, "auth cannot go with that url: %v.", err)
	}
	login := store.Login{Origin: origin, Secret: name}
	if _, err := r.credentials(ctx, login); err != nil {
		return err
	}
	r.driver.StopAnswering()
	a := &r.auth
	switch i := slices.IndexFunc(a.logins, func(l store.Login) bool { return l.Origin == origin }); {
	case i < 0 && len(a.logins) == maxLogins:
		return fault.New(fault.Invalid, "A browser answers the challenges of at most %d origins. Call open_session(fresh=true) for more.", maxLogins)
	case i < 0:
		a.logins = append(a.logins, login)
	case a.logins[i].Secret == name:
		a.logins[i].Refused = nil
	case len(a.logins[i].Accepted) > 0:
		// The browser would go on sending the first, unasked.
		return fault.New(fault.Invalid, "The browser is signed in to %s with the secret %s, and cannot forget it. Call open_session(fresh=true) first.", origin, fault.Own(a.logins[i].Secret))
	default:
		a.logins[i] = login
	}
	if err := r.answerChallenges(ctx); err != nil {
		return err
	}
	err = r.browser.Navigate(ctx, address)
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.problem != nil && r.browser.Challenged() {
		err, a.problem = a.problem, nil
	}
	return err
}

// credentials are a login's user and password, if the caller may use them at its origin.
func (r *Running) credentials(ctx context.Context, login store.Login) (values []secret.Key, err error) {
	if err := cmp.Or(r.call.Caller.Grant.AdmitSecret(login.Secret), r.admitSecret(login.Secret)); err != nil {
		return nil, r.auditRefusal(ctx, r.useOf(login), err)
	}
	found, err := r.service.secrets.vault.Secret(ctx, r.call.Shield, login.Secret)
	if err != nil {
		return nil, err
	}
	for _, name := range loginKeys {
		key, err := found.Usable(name, r.service.secrets.vault.AnySite())
		if err != nil {
			return nil, err
		}
		values = append(values, key)
	}
	return values, r.auditRefusal(ctx, r.useOf(login), found.Admit(login.Origin, login.Origin))
}

func (r *Running) useOf(login store.Login) store.AuditEntry {
	return store.AuditEntry{Action: "secret.use", Target: login.Secret + "/password", Origin: r.call.Scrub(login.Origin)}
}

func startAuth(ctx context.Context, r *Running) error {
	r.auth.logins = slices.Clone(r.state.Browser.Logins)
	for _, login := range r.auth.logins {
		if len(login.Accepted) == 0 {
			continue
		}
		// The browser sends a password that has worked without being challenged, and cannot forget it.
		if _, err := r.credentials(ctx, login); fault.Is(err, fault.Invalid) || fault.Is(err, fault.Forbidden) {
			return fault.New(fault.Forbidden, "The browser is signed in to %s with the secret %s, which you may no longer use there. Call open_session(fresh=true).", login.Origin, fault.Own(login.Secret)).Because(err)
		} else if err != nil {
			return err
		}
	}
	return r.answerChallenges(ctx)
}

func (r *Running) answerChallenges(ctx context.Context) error {
	var origins []string
	for _, login := range r.auth.logins {
		origins = append(origins, login.Origin)
	}
	if origins == nil || r.controlErr != nil {
		return nil
	}
	return r.driver.AnswerChallenges(ctx, origins, r.answer)
}

// answer is nil for a challenge that is to be turned down.
func (r *Running) answer(ctx context.Context, c grid.Challenge) *grid.Credentials {
	a := &r.auth
	a.mu.Lock()
	defer a.mu.Unlock()
	origin, _ := secret.ParseOrigin(c.Origin)
	realm := fault.Clip(r.call.Scrub(c.Realm), maxRealmBytes)
	i := slices.IndexFunc(a.logins, func(l store.Login) bool { return l.Origin == origin })
	// A password that is tried again and again locks its account.
	if i < 0 || slices.Contains(a.logins[i].Refused, realm) || len(a.logins[i].Refused) == maxRealms {
		return nil
	}
	login := &a.logins[i]
	if c.Again {
		login.Refused = append(slices.Clip(login.Refused), realm)
		login.Accepted = slices.DeleteFunc(slices.Clone(login.Accepted), func(accepted string) bool { return accepted == realm })
		a.problem = fault.New(fault.Invalid, "%s refused the user and password of the secret %s, with HTTP 401. Have the operator check them, then pass auth again.", origin, fault.Own(login.Secret))
		return nil
	}
	values, err := r.credentials(ctx, *login)
	if err == nil && !slices.Contains(a.audited, origin) {
		// Nothing is sent that the log does not have.
		err = r.service.audit.Add(ctx, r.call.Caller, r.useOf(*login))
	}
	if err != nil {
		a.problem = err
		return nil
	}
	given := &grid.Credentials{User: values[0].Value, Password: values[1].Value}
	// A page can echo its Authorization header.
	header := values[1]
	header.Value = base64.StdEncoding.EncodeToString([]byte(given.User + ":" + given.Password))
	for i, key := range append(values, header) {
		if !key.Unmasked {
			typed := vault.Typed{Ref: secret.Ref{Name: login.Secret, Key: loginKeys[min(i, 1)]}, Text: key.Value, At: time.Now().UnixMilli()}
			r.call.Shield.Typed(typed.Ref, typed.Text)
			a.given = append(a.given, typed)
		}
	}
	if a.audited = append(a.audited, origin); !slices.Contains(login.Accepted, realm) && len(login.Accepted) < maxRealms {
		login.Accepted = append(slices.Clip(login.Accepted), realm)
	}
	return given
}

func finishAuth(ctx context.Context, r *Running, _ ending) (err error) {
	a := &r.auth
	if a.logins == nil {
		return nil
	}
	r.driver.StopAnswering()
	r.state.Browser.Logins = a.logins
	r.state.Browser.SecretTyped = true
	if a.problem != nil {
		r.outcome.Hint = fault.Own(fault.From(r.call.Shield.Scrubber().Error(a.problem)).Text)
	}
	for _, typed := range a.given {
		err = cmp.Or(err, r.noteTyped(ctx, typed))
	}
	return err
}
