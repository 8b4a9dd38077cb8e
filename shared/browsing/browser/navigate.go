package browser

import (
	"cmp"
	"context"
	"net/http"
	"regexp"
	"strings"

	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/web/pageurl"
)

// GoTo loads a page unless the browser is on it already.
func (b *Browser) GoTo(ctx context.Context, address string) error {
	if !b.link.Hung {
		// Only the page that is wanted is worth waiting for.
		b.loading = false
		s, err := b.unblocked(ctx)
		if err != nil {
			return err
		}
		if samePage(s, address) {
			b.asked, b.loading = s, !b.loaded(s)
			return nil
		}
	} else if pageurl.Same(b.Tabs.Find(b.Tabs.Current).URL, pageurl.Bare(address)) {
		// It may only be busy, and loading it anew would lose what it holds.
		return grid.ErrHung
	}
	_, err := b.load(ctx, address)
	return err
}

func samePage(s *state, address string) bool {
	return s.Failure == nil && pageurl.Same(*s.URL, address)
}

// Navigate always loads the page.
func (b *Browser) Navigate(ctx context.Context, address string) error {
	before := b.read
	after, err := b.load(ctx, address)
	// A browser only scrolls for an address that differs in no more than its fragment.
	if err != nil || !strings.Contains(address, "#") || after.dialog != nil || before == nil || after.arrivals != before.arrivals || b.link.Download {
		return err
	}
	base, _, _ := strings.Cut(address, "#")
	if was, _, _ := strings.Cut(before.address(), "#"); !pageurl.Same(was, base) {
		return nil
	}
	_, err = b.arrive(ctx, b.link.Reload(ctx, b.currentHandle()))
	return err
}

// unblocked reads the page, and refuses to go on past an open dialog.
func (b *Browser) unblocked(ctx context.Context) (*state, error) {
	s, err := b.here(ctx)
	if err == nil && s.dialog != nil {
		return nil, grid.ErrDialogOpen
	}
	return s, err
}

func (b *Browser) load(ctx context.Context, address string) (*state, error) {
	if err := cmp.Or(b.ReadOnlyErr, CheckHost(b.Hosts, address)); err != nil || b.link.Dialog != nil {
		return nil, cmp.Or(err, grid.ErrDialogOpen)
	}
	if b.read != nil && !strings.Contains(address, "#") {
		b.navigatedFrom = b.read.TimeOrigin
	}
	b.setFrames(nil)
	if b.result.Hint, b.asked = "", nil; b.link.Hung {
		if err := b.replaceHung(ctx); err != nil {
			return nil, err
		}
	}
	// The page that is being left may set out for another at the same moment, and win.
	for range 2 {
		arrivals := b.link.Arrivals
		b.trail.Loads++
		over := b.waitingFor(ctx, forLoad)
		arrived, err := b.link.Navigate(ctx, b.currentHandle(), strings.TrimSpace(address))
		over()
		if s, err := b.arrive(ctx, err); err != nil || arrived || s.dialog != nil || b.link.Arrivals == arrivals {
			return s, err
		}
	}
	return nil, fault.New(fault.Invalid, "The page was not loaded: twice the browser set out for another first, and is on %s. Call again.", b.whereabouts(ctx))
}

// arrive waits for a page whose loading began with err.
func (b *Browser) arrive(ctx context.Context, err error) (*state, error) {
	b.read, b.arrived = nil, true
	slow := fault.New(fault.Invalid,
		"The page did not finish loading within %.0f s. Read what has arrived, or open the session with a longer page_load_timeout.", b.PageLoad.Seconds())
	switch code := grid.CodeOf(err); {
	case code == grid.Timeout:
		return nil, cmp.Or(b.link.StopLoading(ctx, b.currentHandle()), error(slow))
	case err != nil && code != grid.DialogOpen && code != grid.Unloaded:
		return nil, err
	}
	s, err := b.readUntil(ctx, b.untilLoaded(), b.loaded)
	switch {
	case err != nil:
		return nil, err
	case s.stopped:
		return nil, slow
	}
	return s, failure(s)
}

const signInHint = "The site answered 401. If it wants HTTP authentication, call navigate(url, auth) with the name of a secret that has a user and a password; secret://secrets lists them."

// Challenged reports whether the page that was loaded last came with a 401.
func (b *Browser) Challenged() bool { return b.read != nil && b.read.Status == http.StatusUnauthorized }

var errCertificate = fault.New(fault.Invalid,
	"The site's certificate is not trusted, so the page was not loaded. If you trust the site, call open_session(insecure=true); such a browser gets no site data.")

var (
	badCertificate = regexp.MustCompile(`ERR_CERT|nssBadCert`)
	unknownHost    = regexp.MustCompile(`ERR_NAME_NOT_RESOLVED|DNS_PROBE|dnsNotFound|ERR_UNRESOLVED|ERR_DNS_FAIL`)
	// The egress proxy refuses with a page over HTTP, and with a 407 over HTTPS.
	refusedByProxy = regexp.MustCompile(`^(ERR_REFUSED|ERR_PROXY_AUTH_UNSUPPORTED|proxyConnectFailure 407)$`)
	proxyDown      = regexp.MustCompile(`^(ERR_PROXY_CONNECTION_FAILED|proxyConnectFailure|proxyResolveFailure)$`)
	formAnswer     = regexp.MustCompile(`^(ERR_CACHE_MISS|notCached)$`)
	// Both browsers put a page of their own in place of an empty 404 or 500.
	emptyAnswer = regexp.MustCompile(`^HTTP ERROR|ERR_HTTP_RESPONSE_CODE_FAILURE|^(serverError|httpErrorPage)$`)
)

// failure is why the browser shows its error page, or nil if the site answered.
func failure(s *state) error {
	switch {
	case s.Failure == nil || emptyAnswer.MatchString(*s.Failure) || s.Status == http.StatusUnauthorized:
		return nil
	case formAnswer.MatchString(*s.Failure):
		return grid.ErrRepost
	case badCertificate.MatchString(*s.Failure):
		return errCertificate
	case refusedByProxy.MatchString(*s.Failure):
		return fault.New(fault.Invalid,
			"The page's address is private, so the egress proxy refused it. Use a public address, or have the operator list this one in stack.allow_private.")
	case proxyDown.MatchString(*s.Failure):
		return fault.New(fault.Unavailable, "The browser cannot reach its proxy, so the page was not loaded. Try again in a minute; if it lasts, the operator should check the proxy.")
	case *s.Failure == "ERR_TUNNEL_CONNECTION_FAILED":
		return fault.New(fault.Invalid, "The browser could not load the page: its host name does not resolve, or the site is down. Check its spelling, and that the site is up.")
	case unknownHost.MatchString(*s.Failure):
		return fault.New(fault.Invalid, "The page's host name does not resolve. Check its spelling, and that the browser's network knows it.")
	}
	return fault.New(fault.Invalid,
		"The browser could not load the page (%s). Check that the site is up and that the browser can reach it.", fault.Clip(*s.Failure, 60))
}
