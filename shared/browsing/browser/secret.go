package browser

import (
	"context"
	"strings"

	"selenium-flow/shared/browsing/browser/page"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/secrets/scrub"
	"selenium-flow/shared/web/pageurl"
)

// Secret is text that only some pages may be given.
type Secret struct {
	// Unmasked lets the field be read afterwards.
	Unmasked bool
	// Admit judges the origins of the top page and of the current frame.
	Admit func(top, document string) error
	// Text is asked for once the field is there.
	Text func() (string, error)
}

// WriteSecret is Write for a secret. It never reads the field back.
func (b *Browser) WriteSecret(ctx context.Context, t Target, s Secret, replace, submit bool) error {
	t.forSecret = true
	// Asked first too, so that a refusal does not wait for the element.
	if err := b.admit(ctx, s, t, nil); err != nil {
		return err
	}
	return b.on(ctx, t, typeable, func(found *located) error {
		text, err := s.Text()
		if err == nil {
			err = b.admit(ctx, s, t, &found.Element)
		}
		if err != nil {
			return err
		}
		// The element ties what follows to the document that was admitted.
		w, err := b.startWriting(ctx, t, found, text, replace, nil)
		if err == nil {
			err = b.run(ctx, page.MarkSecret, nil, w.Field, !s.Unmasked)
		}
		if err == nil {
			// The page may have answered the focus by moving it, or by leaving.
			err = b.admit(ctx, s, t, &w.Field)
		}
		if err == nil {
			w.admit = func() error { return b.admit(ctx, s, t, nil) }
			w.beforeKey = func() error { return b.keysStay(ctx, t) }
			_, err = b.finishWriting(ctx, t, found, w, text, submit)
		}
		return err
	})
}

// keysStay refuses a secret's next key once that would go to another document than the one admitted.
func (b *Browser) keysStay(ctx context.Context, t Target) error {
	var stay bool
	if err := b.link.Call(ctx, b.path(), page.KeysStay, &stay)(); stay || err != nil && grid.CodeOf(err) != grid.DialogOpen {
		return err
	}
	return fault.New(fault.Invalid, "The field at %s lost the focus to a frame, a dialog or another page, so the rest of the secret was not typed and nothing was submitted. Read the page, and write again.", t.Selector)
}

// admit asks the top page and the document for their origins, in our own world. The element may be nil.
func (b *Browser) admit(ctx context.Context, s Secret, t Target, element *grid.Element) error {
	var top, document string
	err := b.run(ctx, page.Recipient, &document, element)
	if top = document; err == nil && b.Tabs.InFrame {
		err = b.link.Call(ctx, b.path()[:1], page.Recipient, &top, nil)()
	}
	switch {
	case err != nil:
		return err
	case document == "embedded":
		return fault.New(fault.Invalid,
			"Nothing was typed: the element at %s is or leads to a frame, or other embedded content, which could pass a secret to any site. Enter it with frame, and aim at the field inside.", t.Selector)
	}
	return s.Admit(pageurl.Origin(top), document)
}

// Shown is what a picture of the page could show.
type Shown struct {
	// Text has the page's text, and the values of its fields other than passwords.
	Text string
	// Partial is set if there was too much to read, and OtherFrames if a frame of
	// another origin was in the way.
	Partial, OtherFrames bool
	// Filled is set if a field that a secret went into shows any text, which may be that secret edited or spaced out.
	Filled bool
}

// Shown reads the current frame, and every other that it may.
func (b *Browser) Shown(ctx context.Context) (Shown, error) {
	var shown Shown
	err := b.scan(ctx, page.Shown, &shown, maxExtract)
	if grid.CodeOf(err) == grid.DialogOpen {
		return Shown{Partial: true}, nil
	}
	return shown, err
}

// say makes a hint or a warning, whose arguments may quote the page.
func (b *Browser) say(format string, args ...any) fault.Own {
	return fault.Own(fault.Phrasef(format, args...).Scrubbed(b.scrub).String())
}

// sentences joins two, of which either may be empty.
func sentences(first, second fault.Own) fault.Own {
	return fault.Own(strings.TrimSpace(string(first + " " + second)))
}

// clip hides secrets first, since half of one would not be recognised.
func (b *Browser) clip(text string, limit int) string { return fault.Clip(b.scrub(text), limit) }

func (b *Browser) scrub(text string) string {
	if b.Scrub == nil {
		return text
	}
	return b.Scrub(text)
}

func (b *Browser) scrubber() scrub.Scrubber {
	if b.Scrubber == nil {
		return nil
	}
	return b.Scrubber()
}
