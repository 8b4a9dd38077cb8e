package browser

import (
	"context"
	"slices"

	"selenium-flow/shared/browsing/browser/page"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/web/pageurl"
)

// Page is where a call left the browser.
type Page struct {
	URL       *string     `json:"url" doc:"The top page's address; null while a dialog is open."`
	Title     *string     `json:"title" doc:"Null while a dialog is open."`
	Navigated bool        `json:"navigated,omitempty" doc:"The action led to another page or address."`
	Status    int         `json:"status,omitempty" doc:"The HTTP status of a page that the call loaded."`
	Used      string      `json:"used,omitempty" doc:"The element that was used, when its name holds more than the selector said."`
	Dialog    *string     `json:"dialog,omitempty" doc:"The text of the dialog that is open."`
	Hint      fault.Own   `json:"hint,omitempty" doc:"What to know about the page, such as an open dialog, an unfinished load or an error page."`
	Matched   int         `json:"matched,omitempty" doc:"How many elements the selector matched, when several."`
	Index     *int        `json:"index,omitempty" doc:"Which of those was used, from 0."`
	Tab       string      `json:"tab,omitempty" scrub:"-" doc:"The current tab, when tabs changed."`
	Opened    []OpenedTab `json:"opened,omitempty" doc:"Tabs that appeared."`
	Closed    []string    `json:"closed,omitempty" scrub:"-" doc:"Tabs that closed."`
	InFrame   *bool       `json:"in_frame,omitempty" doc:"Whether calls now act inside a frame, when that or the tab changed."`
}

// state is the answer of the readState script, or an open dialog.
type state struct {
	URL        *string
	Title      string
	Framed     bool
	TimeOrigin float64
	ReadyState string
	Blank      bool
	Failure    *string
	Watched    bool
	Leaving    bool
	Pressed    string
	Reached    bool
	Asked      bool
	Origin     string
	Status     int
	// Busy is request or timer while something that the action set off has not ended.
	Busy                        string
	Requested, Moved, Submitted bool
	Invalid                     string

	dialog *string
}

// The limits on what is kept and reported of a page.
const (
	maxDialogText = 4000
	maxTabURL     = 256
	maxTabTitle   = 100
)

// readOnce reads the page as it is now.
func (b *Browser) readOnce(ctx context.Context, afterAction bool) (*state, error) {
	var s *state
	err := b.look(ctx, page.ReadState, &s, afterAction)
	if err == nil && s != nil && s.URL == nil {
		err = b.readTop(ctx, s)
	}
	// A script answers null if a dialog opens while it runs.
	if err == nil && s == nil || grid.CodeOf(err) == grid.DialogOpen {
		text, err := b.driver.DialogText(ctx)
		b.Tabs.Dialog = err == nil
		return &state{dialog: new(b.clip(text, maxDialogText))}, err
	}
	if err != nil {
		return nil, err
	}
	if b.Tabs.Dialog = false; s.Leaving {
		b.slow()
	}
	b.noteFrame(s.Framed)
	b.visit(s)
	if s.Asked || s.Watched && s.Leaving && afterAction {
		b.navigatedFrom = s.TimeOrigin
	}
	if err := b.leaveIfBarred(ctx, s); err != nil {
		return nil, err
	}
	b.notePage(s)
	return s, nil
}

// readTop asks the driver for what a script could not see.
func (b *Browser) readTop(ctx context.Context, s *state) error {
	address, err := b.driver.URL(ctx)
	if err != nil {
		return err
	}
	s.URL = &address
	b.visit(s)
	s.Title, err = b.driver.Title(ctx)
	s.Title = b.clip(s.Title, 1000)
	return err
}

func (b *Browser) visit(s *state) {
	if b.Visit != nil {
		b.Visit(*s.URL, s.Framed)
	}
}

func (b *Browser) notePage(s *state) {
	address := *s.URL
	if tab := b.Tabs.Find(b.Tabs.Current); tab != nil {
		tab.URL, tab.Title = b.clip(pageurl.Bare(b.scrub(address)), maxTabURL), b.clip(s.Title, maxTabTitle)
	}
	if len(address) > pageurl.MaxLength {
		address = pageurl.Bare(address)
	}
	if s.Failure == nil && pageurl.Check(address) == nil {
		b.trail.Pages = append(slices.DeleteFunc(b.trail.Pages, func(seen string) bool { return seen == address }), address)
	}
}

// here is the page as it was read last, or is read now.
func (b *Browser) here(ctx context.Context) (*state, error) {
	if b.read != nil {
		return b.read, nil
	}
	return b.readUntil(ctx, false, func(*state) bool { return true })
}

// whereabouts names the current page for an error, as in "on ...".
func (b *Browser) whereabouts(ctx context.Context) fault.Own {
	b.read = nil
	s, err := b.here(ctx)
	if err != nil || s.URL == nil {
		return "the current page"
	}
	if s.Framed {
		return b.say(`%s (inside a frame; frame(action="default") leaves it)`, fault.Quote(b.scrub(*s.URL)))
	}
	return b.say("%s", fault.Quote(b.scrub(*s.URL)))
}

// Finish checks the tabs once more and reads where the call left the browser.
func (b *Browser) Finish(ctx context.Context) (Page, error) {
	defer b.slow()
	openedBefore, expected := len(b.result.Opened), b.expectTab
	if err := b.checkTabs(ctx); err != nil {
		return b.result, err
	}
	s, err := b.here(ctx)
	if grid.CodeOf(err) == grid.NoWindow {
		// The tab was on its way out when the driver listed it.
		if err = b.awaitClose(ctx); err == nil {
			s, err = b.here(ctx)
		}
	}
	if err != nil {
		return b.result, err
	}
	b.describe(&b.result, s)
	if b.arrived && (b.navigatedFrom == 0 || b.navigatedFrom != s.TimeOrigin) {
		b.result.Status = s.Status
	}
	// A tab that is opened for a download closes again, or stays empty.
	inVain := expected && len(b.result.Opened) == openedBefore || len(b.result.Opened) > openedBefore && (s.Blank || len(b.result.Closed) > 0)
	b.trail.MayDownload = inVain || b.navigatedFrom != 0 && b.navigatedFrom == s.TimeOrigin
	if failed := failure(s); failed != nil && b.trail.Acted && len(b.result.Opened) > openedBefore {
		return b.result, b.inNewTab(failed)
	}
	return b.result, nil
}

func (b *Browser) describe(p *Page, s *state) {
	if s.dialog != nil {
		p.Dialog, p.Hint = s.dialog, "A dialog is open and blocks the page. Answer it with the dialog tool."
		return
	}
	p.URL, p.Title = s.URL, &s.Title
	if failed := failure(s); failed != nil {
		p.Hint = b.say("This is the browser's own error page, not the site. %s", failed)
	}
}

// Peek reads the top page's address and title and changes nothing, so it is safe
// beside the call that has the turn.
func (b *Browser) Peek(ctx context.Context) (Page, error) {
	var s state
	err := b.readTop(ctx, &s)
	if grid.CodeOf(err) == grid.DialogOpen {
		var text string
		text, err = b.driver.DialogText(ctx)
		s.dialog = new(b.clip(text, maxDialogText))
	}
	var p Page
	b.describe(&p, &s)
	return p, err
}
