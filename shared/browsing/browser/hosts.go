package browser

import (
	"context"
	"strings"

	"selenium-flow/shared/config/settings"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/web/hosts"
	"selenium-flow/shared/web/pageurl"
)

// CheckHost refuses an address that the operator has barred.
func CheckHost(allowed settings.Navigation, address string) error {
	address = strings.TrimSpace(address)
	if setting := allowed.Refuses(address); setting != "" {
		return fault.New(fault.Invalid, "This server's %s keeps browsers off %s. Use another site, or ask the operator.", fault.Own(setting), fault.Clip(hosts.Of(address), 300))
	}
	return nil
}

// leaveIfBarred takes the browser off a barred page that a link, a redirect or a
// script led to, before anything of it is reported.
func (b *Browser) leaveIfBarred(ctx context.Context, s *state) error {
	if b.Tabs == nil || b.Tabs.Find(b.Tabs.Current) == nil {
		return nil
	}
	top, frame := CheckHost(b.Hosts, *s.URL), CheckHost(b.Hosts, s.Origin)
	if top == nil && (frame == nil || !s.Framed) {
		return nil
	}
	b.slow()
	b.read = nil
	if err := b.driver.LeaveFrames(ctx); err != nil {
		return err
	}
	b.noteFrame(false)
	if top == nil {
		return fault.Append(frame, "The frame is on that host, so calls act on the top page again.")
	}
	if err := b.driver.Load(ctx, b.currentHandle(), pageurl.Blank, b.PageLoad); err != nil {
		return err
	}
	return fault.Append(top, "The page led there, so the tab is now blank.")
}

// GuardHosts comes before an action, since the page may have moved on by itself. With
// no host barred, it sends no command.
func (b *Browser) GuardHosts(ctx context.Context) error {
	if len(b.Hosts.AllowHosts)+len(b.Hosts.DenyHosts) == 0 {
		return nil
	}
	_, err := b.here(ctx)
	return err
}
