package tools

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"image/png"
	"time"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/browsing/browser"
	"selenium-flow/shared/browsing/session"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/files"
)

type outlineArgs struct {
	onElement
	Text        string `json:"text" max:"1000" doc:"Only names that hold this."`
	Limit       int    `json:"limit" default:"50" min:"1" max:"1000"`
	Interactive bool   `json:"interactive" default:"true" doc:"false adds headings and text."`
	Boxes       bool   `json:"boxes" doc:"Add each one's box and number."`
	onPage
}

type outlineResult struct {
	browser.Outline
	outcome
}

func outline(s *session.Service) registry.Row {
	return action(s, registry.Spec{
		Name:  "outline",
		Title: "List what is on the page",
		Description: "List the controls and frames: role, name, value, state, and a css or xpath. " +
			"An unusable one says why, and what reveals it.",
		Route:     post("outline"),
		Hints:     registry.Hints{ReadOnly: true, Idempotent: true},
		InSession: true,
		Looks:     true,
		Core:      true,
	}, func(ctx context.Context, b *browser.Browser, in outlineArgs, out *outlineResult) (err error) {
		out.Outline, err = b.Outline(ctx, in.target(), browser.OutlineRequest{Text: in.Text, Limit: in.Limit, Interactive: in.Interactive, Boxes: in.Boxes})
		return err
	})
}

type readPageArgs struct {
	onElement
	inFile
	Find     string `json:"find" max:"1000" doc:"Only rows or paragraphs that hold this."`
	Cursor   string `json:"cursor" doc:"From the last read."`
	MaxBytes int    `json:"max_bytes" default:"10000" min:"1000" max:"1000000"`
	onPage
}

func (a readPageArgs) Validate() error {
	return all(browser.CheckCursor(a.Cursor), a.checkFile(), a.onPage.Validate())
}

type readPageResult struct {
	browser.Part
	outcome
}

func readPage(s Services) registry.Row {
	return registry.Define(registry.Spec{
		Name:        "read_page",
		Title:       "Read the page",
		Description: "What the page or PDF shows, as Markdown, main content first. The cheapest way to read.",
		Route:       post("read-page"),
		Step:        true,
		Hints:       registry.Hints{ReadOnly: true, Idempotent: true},
		Looks:       true,
		Core:        true,
	}, s.readDocument)
}

type extractArgs struct {
	onElement
	onPage
}

func (a extractArgs) Validate() error { return all(a.requireSelector(), a.onPage.Validate()) }

type extractResult struct {
	browser.Extracted
	outcome
}

func extract(s *session.Service) registry.Row {
	return action(s, registry.Spec{
		Name:        "extract",
		Title:       "Read an element",
		Description: "The visible text and inner HTML of one element, once it exists. For more than a small part, use read_page.",
		Route:       post("extract"),
		Step:        true,
		Needs:       []string{"selector"},
		Hints:       registry.Hints{ReadOnly: true, Idempotent: true},
		Looks:       true,
	}, func(ctx context.Context, b *browser.Browser, in extractArgs, out *extractResult) (err error) {
		out.Extracted, err = b.Extract(ctx, *in.target())
		return err
	})
}

type screenshotArgs struct {
	onElement
	FullPage bool `json:"full_page" default:"false"`
	Numbers  bool `json:"numbers" doc:"Number and list the controls in view."`
	windowSize
	Save bool `json:"save" default:"true" doc:"Store it too."`
	fileNamed
	onPage
}

func (a screenshotArgs) Validate() error {
	return all(a.fileNamed.Validate(), a.onPage.Validate(),
		unless(!a.Numbers || !a.FullPage && a.Selector == nil, "numbers is for the viewport, so leave out selector and full_page, and scroll to the part that you want"))
}

type screenshotResult struct {
	Image     string          `json:"image" scrub:"-" doc:"A PNG, as base64."`
	Width     int             `json:"width"`
	Height    int             `json:"height"`
	Bytes     int             `json:"bytes"`
	Elements  []browser.Entry `json:"elements,omitempty" doc:"With numbers: the controls that are numbered, as outline lists them."`
	File      *files.Entry    `json:"file,omitempty"`
	FileError string          `json:"file_error,omitempty" scrub:"-" doc:"Why it was not saved."`
	outcome
}

// ImagePNG makes the picture an image block over MCP.
func (r screenshotResult) ImagePNG() string { return r.Image }

func screenshot(s *session.Service, f *files.Service) registry.Row {
	return sessionAction(s, registry.Spec{
		Name:        "screenshot",
		Title:       "Take a screenshot",
		Description: "A PNG of the viewport, an element or the full page. width and height resize the window for good.",
		Route:       post("screenshot"),
		Step:        true,
		Looks:       true,
		Core:        true,
	}, func(ctx context.Context, r *session.Running, in screenshotArgs, out *screenshotResult) error {
		b := r.Browser()
		if in.Width != 0 || in.Height != 0 {
			if _, err := b.Resize(ctx, in.size()); err != nil {
				return err
			}
		}
		// The page may change either way while the picture is taken.
		err := keepFromProvider(ctx, r)
		if err != nil {
			return err
		}
		var picture []byte
		if in.Numbers {
			picture, out.Elements, err = b.NumberedScreenshot(ctx)
		} else {
			picture, err = b.Screenshot(ctx, in.target(), in.FullPage)
		}
		if err = cmp.Or(err, keepFromProvider(ctx, r)); err != nil {
			return err
		}
		size, err := png.DecodeConfig(bytes.NewReader(picture))
		if err != nil {
			return fmt.Errorf("read the screenshot: %w", err)
		}
		out.Image, out.Width, out.Height, out.Bytes = base64.StdEncoding.EncodeToString(picture), size.Width, size.Height, len(picture)
		if !in.Save {
			return nil
		}
		// A store that hangs must leave the time to answer with the picture.
		deadline, _ := ctx.Deadline()
		ctx, cancel := context.WithTimeout(ctx, min(15*time.Second, time.Until(deadline)/2))
		defer cancel()
		if file, err := f.Save(ctx, r.Call().Caller, files.Ref{Folder: files.Screenshots, File: in.or("screenshot.png")}, picture); err != nil {
			out.FileError = fault.From(err).Text
		} else {
			out.File = &file
		}
		return nil
	})
}
