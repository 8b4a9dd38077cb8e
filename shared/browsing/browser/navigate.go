package browser

import (
	"cmp"
	"context"
	"regexp"
	"strings"
	"time"

	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/web/pageurl"
)

// GoTo loads a page unless the browser is on it already.
func (b *Browser) GoTo(ctx context.Context, address string) error {
	s, err := b.unblocked(ctx)
	if err != nil || s.Failure == nil && pageurl.Same(*s.URL, address) {
		return err
	}
	_, err = b.load(ctx, address)
	return err
}

// Navigate always loads the page.
func (b *Browser) Navigate(ctx context.Context, address string) error {
	b.onTop = true
	before, err := b.unblocked(ctx)
	if err != nil {
		return err
	}
	after, err := b.load(ctx, address)
	// A browser only scrolls for an address that differs in no more than its fragment.
	base, _, hasFragment := strings.Cut(address, "#")
	if err != nil || !hasFragment || after.dialog != nil || after.TimeOrigin != before.TimeOrigin && !before.Framed {
		return err
	}
	if was, _, _ := strings.Cut(*before.URL, "#"); !pageurl.Same(was, base) {
		return nil
	}
	_, err = b.loading(ctx, func() error { return b.driver.Reload(ctx) })
	return err
}

// unblocked reads the page, and refuses to go on past an open dialog, which
// Firefox would otherwise dismiss.
func (b *Browser) unblocked(ctx context.Context) (*state, error) {
	s, err := b.here(ctx)
	if err == nil && s.dialog != nil {
		return nil, grid.ErrDialogOpen
	}
	return s, err
}

func (b *Browser) load(ctx context.Context, address string) (*state, error) {
	if err := cmp.Or(b.ReadOnlyErr, CheckHost(b.Hosts, address)); err != nil {
		return nil, err
	}
	if b.read != nil && !strings.Contains(address, "#") {
		b.navigatedFrom = b.read.TimeOrigin
	}
	if b.Tabs.InFrame {
		if err := b.driver.LeaveFrames(ctx); err != nil {
			return nil, err
		}
	}
	b.result.Hint = ""
	return b.loading(ctx, func() error {
		return b.driver.Load(ctx, b.currentHandle(), strings.TrimSpace(address), b.PageLoad)
	})
}

func (b *Browser) loading(ctx context.Context, start func() error) (*state, error) {
	defer b.waitingFor(ctx, forLoad)()
	b.slow()
	b.read, b.arrived, b.onTop = nil, true, true
	slow := fault.New(fault.Invalid,
		"The page did not finish loading within %.0f s. Read what has arrived, or open the session with a longer page_load_timeout.", b.PageLoad.Seconds())

	switch err := start(); grid.CodeOf(err) {
	case grid.Timeout:
		return nil, slow
	case grid.BadCertificate:
		return nil, errCertificate
	case grid.BadArgument:
		return nil, fault.New(fault.Invalid, "The browser does not take the url for an address. Check its host and port.")
	case grid.Unknown:
		// Only the browser's error page tells a page's failure from the driver's.
		since := time.Now()
		s, readErr := b.readUntil(ctx, false, func(s *state) bool { return s.Failure != nil || time.Since(since) > time.Second })
		if readErr != nil || s.Failure == nil {
			return nil, err
		}
		return s, failure(s)
	case grid.DialogOpen:
		// The new page opened it as it loaded.
	default:
		if err != nil {
			return nil, err
		}
	}

	s, err := b.readUntil(ctx, false, b.loaded)
	switch {
	case err != nil:
		return nil, err
	case s.dialog == nil && !b.loaded(s):
		return nil, slow
	}
	return s, failure(s)
}

var errCertificate = fault.New(fault.Invalid,
	"The site's certificate is not trusted, so the page was not loaded. If you trust the site, call open_session(insecure=true); such a browser gets no site data.")

var (
	badCertificate = regexp.MustCompile(`ERR_CERT|nssBadCert`)
	unknownHost    = regexp.MustCompile(`ERR_NAME_NOT_RESOLVED|DNS_PROBE|dnsNotFound|ERR_UNRESOLVED|ERR_DNS_FAIL`)
	// The egress proxy refuses with a page over HTTP, and with a 407 over HTTPS.
	refusedByProxy = regexp.MustCompile(`^(ERR_REFUSED|ERR_PROXY_AUTH_UNSUPPORTED|proxyConnectFailure 407)$`)
	proxyDown      = regexp.MustCompile(`^(ERR_PROXY_CONNECTION_FAILED|proxyConnectFailure|proxyResolveFailure)$`)
	// Both browsers put a page of their own in place of an empty 404 or 500.
	emptyAnswer = regexp.MustCompile(`^HTTP ERROR|ERR_HTTP_RESPONSE_CODE_FAILURE|^(serverError|httpErrorPage)$`)
)

// failure is why the browser shows its error page, or nil if the site answered.
func failure(s *state) error {
	switch {
	case s.Failure == nil || emptyAnswer.MatchString(*s.Failure):
		return nil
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
