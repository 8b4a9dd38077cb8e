package browser

import (
	"context"
	"slices"
	"strings"
	"time"

	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/browsing/tabs"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/wait"
)

// OpenedTab is a tab that appeared.
type OpenedTab struct {
	Tab string `json:"tab" scrub:"-"`
	URL string `json:"url"`
}

// ListedTab is a tab that is open.
type ListedTab struct {
	Tab     string `json:"tab" scrub:"-"`
	URL     string `json:"url"`
	Title   string `json:"title"`
	Current bool   `json:"current"`
}

// tabPatience is how long a tab gets to appear or go once that is expected.
const tabPatience = time.Second

// Begin catches up with the tabs that came and went since the last call. It is a
// call's first command, so a browser that has vanished shows here.
func (b *Browser) Begin(ctx context.Context) error {
	b.standBy()
	if err := b.checkTabs(ctx); err != nil || len(b.Tabs.Open) == 1 {
		return err
	}
	// A call that was killed may have moved the driver and recorded nothing.
	if !b.strayed(ctx) {
		return nil
	}
	return b.switchTo(ctx, b.Tabs.Current)
}

// strayed reports whether the driver is somewhere else than in the current tab.
func (b *Browser) strayed(ctx context.Context) bool {
	handle, err := b.driver.Handle(ctx)
	return err != nil || handle != b.currentHandle()
}

// checkTabs follows a popup, and returns from a tab that closed. An open dialog comes first.
func (b *Browser) checkTabs(ctx context.Context) error {
	if b.dialogStillOpen(ctx) {
		return nil
	}
	first := b.Tabs.Seen == 0
	var handles []string
	_, err := wait.Until(ctx, tabPatience, func() (done bool, err error) {
		handles, err = b.handles(ctx)
		return len(handles) > 0 && (!b.expectTab || len(handles) > len(b.Tabs.Open)), err
	})
	b.expectTab = false
	if err != nil {
		return err
	}
	if len(handles) == 0 {
		return grid.ErrGone
	}

	was := b.Tabs.Current
	opened, closed := b.Tabs.Reconcile(handles)
	if first && len(opened) == 1 || len(opened)+len(closed) == 0 {
		return nil
	}
	b.result.Closed = append(b.result.Closed, closed...)
	b.reportTab()
	for _, id := range opened {
		// The last of these is the one that stays current.
		if err := b.switchTo(ctx, id); err != nil {
			return err
		}
		s, err := b.readUntil(ctx, false, b.arriving())
		if err != nil {
			return err
		}
		b.result.Opened, b.arrived = append(b.result.Opened, OpenedTab{Tab: id, URL: s.address()}), true
	}
	// A call that was cut off may have left the driver in a tab that has closed since.
	if len(opened) == 0 && (b.Tabs.Current != was || b.strayed(ctx)) {
		return b.switchTo(ctx, b.Tabs.Current)
	}
	return nil
}

// awaitClose waits for the driver to stop listing a tab that no longer answers.
func (b *Browser) awaitClose(ctx context.Context) error {
	_, err := wait.Until(ctx, tabPatience, func() (bool, error) {
		handles, err := b.handles(ctx)
		return !slices.Contains(handles, b.currentHandle()), err
	})
	if err != nil {
		return err
	}
	return b.checkTabs(ctx)
}

func (s *state) address() string {
	if s.URL == nil {
		return ""
	}
	return *s.URL
}

func (b *Browser) switchTo(ctx context.Context, id string) error {
	b.slow()
	b.read, b.arrived = nil, false
	b.Tabs.MoveTo(id)
	b.reportTab()
	return b.driver.SwitchTab(ctx, b.currentHandle())
}

func (b *Browser) reportTab() { b.result.Tab, b.result.InFrame = b.Tabs.Current, &b.Tabs.InFrame }

// ListTabs reads every tab. The driver has to visit the others to do so, which
// would cost the caller its frame; so inside one, they are given as last seen.
func (b *Browser) ListTabs(ctx context.Context) ([]ListedTab, error) {
	b.result.Tab = b.Tabs.Current
	listed := KnownTabs(*b.Tabs)
	s, err := b.here(ctx)
	if err != nil || s.dialog != nil {
		return listed, err
	}
	visits := len(listed) > 1 && !s.Framed
	for i, tab := range b.Tabs.Open {
		seen := s
		if tab.ID != b.Tabs.Current {
			if seen = new(state); !visits || b.driver.SwitchTab(ctx, tab.Handle) != nil || b.readTop(ctx, seen) != nil {
				continue
			}
		}
		listed[i].URL, listed[i].Title = seen.address(), seen.Title
	}
	if visits {
		err = b.driver.SwitchTab(ctx, b.currentHandle())
	}
	return listed, err
}

// KnownTabs lists tabs as they were last seen, without asking the browser.
func KnownTabs(known tabs.State) []ListedTab {
	listed := make([]ListedTab, len(known.Open))
	for i, tab := range known.Open {
		listed[i] = ListedTab{Tab: tab.ID, URL: tab.URL, Title: tab.Title, Current: tab.ID == known.Current}
	}
	return listed
}

// OpenTab opens a tab, makes it current and, unless address is empty, loads a page.
func (b *Browser) OpenTab(ctx context.Context, address string) error {
	if len(b.Tabs.Open) >= tabs.Max {
		return fault.New(fault.Invalid, `A browser may have %d tabs. Close one with tab(action="close") first.`, tabs.Max)
	}
	if err := CheckHost(b.Hosts, address); err != nil {
		return err
	}
	b.trail.Acted = true
	if err := b.driver.NewTab(ctx); err != nil {
		return err
	}
	handles, err := b.handles(ctx)
	if err != nil {
		return err
	}
	_, closed := b.Tabs.Reconcile(handles)
	b.result.Closed = append(b.result.Closed, closed...)
	if err := b.switchTo(ctx, b.Tabs.Current); err != nil {
		return err
	}
	if address != "" {
		if _, err := b.load(ctx, address); err != nil {
			return b.inNewTab(err)
		}
	}
	s, err := b.here(ctx)
	if err == nil {
		b.result.Opened = append(b.result.Opened, OpenedTab{Tab: b.Tabs.Current, URL: s.address()})
	}
	return err
}

// inNewTab adds to a page's failure that it has left the caller in another tab.
func (b *Browser) inNewTab(err error) error {
	if !fault.Is(err, fault.Invalid) {
		return err
	}
	return fault.Append(err, `That was in the new tab %s, which is now current; tab(action="close") goes back.`, fault.Own(b.Tabs.Current))
}

// SwitchTab makes a tab current: the one with the id, else the newest whose
// address holds urlPart, else the newest.
func (b *Browser) SwitchTab(ctx context.Context, id, urlPart string) error {
	if id == "" && urlPart != "" {
		// The move leaves the frame anyway, and outside it every tab can be read.
		refusal := "No tab's address holds that url."
		if b.Tabs.InFrame {
			refusal += " Looking left the frame, so calls now act on the top page."
		}
		if err := b.LeaveFrame(ctx, true); err != nil {
			return err
		}
		listed, err := b.ListTabs(ctx)
		if err != nil {
			return err
		}
		for _, tab := range listed {
			if strings.Contains(tab.URL, urlPart) {
				id = tab.Tab
			}
		}
		if id == "" {
			return b.noSuchTab(fault.Own(refusal))
		}
	}
	if id == "" {
		id = b.Tabs.Open[len(b.Tabs.Open)-1].ID
	}
	if b.Tabs.Find(id) == nil {
		return b.noSuchTab("No open tab has that id.")
	}
	return b.switchTo(ctx, id)
}

// CloseTab closes the tab with the id, or else the current one.
func (b *Browser) CloseTab(ctx context.Context, id string) error {
	was := b.Tabs.Current
	if id == "" {
		id = was
	}
	switch {
	case b.Tabs.Find(id) == nil:
		return b.noSuchTab("No open tab has that id.")
	case len(b.Tabs.Open) == 1:
		return fault.New(fault.Invalid, "The last tab cannot be closed. Use end_browser to end the browser, or navigate to about:blank.")
	}
	b.trail.Acted = true
	if err := b.switchTo(ctx, id); err != nil {
		return err
	}
	if err := b.driver.CloseTab(ctx); err != nil {
		return err
	}
	if id == was {
		return b.awaitClose(ctx)
	}
	return b.switchTo(ctx, was)
}

func (b *Browser) noSuchTab(what fault.Own) error {
	return fault.New(fault.Invalid, `%s The open tabs are %s; tab(action="list") shows their pages.`, what, fault.Own(strings.Join(b.Tabs.IDs(), ", ")))
}
