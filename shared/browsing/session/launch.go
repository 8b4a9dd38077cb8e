package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/aws/logs/metrics"
	"selenium-flow/shared/aws/store"
	"selenium-flow/shared/browsing/browser"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/browsing/options"
	"selenium-flow/shared/config/topology"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/web/pageurl"
)

// launchOptions are what an open asks beside the settings. passedVersion is whether this call gave one.
type launchOptions struct {
	passedVersion, capture, record bool
	// replacing is nil for a reopen.
	replacing *replacement
}

// launched is a new browser, and what was asked of it in vain.
type launched struct {
	*store.Browser
	ignored        []string
	recordingError string
}

// MayRecord refuses to film a browser with these settings, if the server cannot.
func (s *Service) MayRecord(with options.Settings) error {
	switch {
	case !s.settings().Recording.Enabled:
		return fault.New(fault.Invalid, "This server does not record. Leave record out, or ask the operator to set recording.enabled.")
	case with.Headless != nil && *with.Headless:
		return fault.New(fault.Invalid, "A headless browser cannot be recorded. Pass headless=false, or leave record out.")
	}
	return nil
}

// startTries bounds the starts of a driver that dies at once, as it does if a busy machine takes its port.
const startTries = 3

// launch starts a browser, sizes its window and sets up what it emulates.
func (s *Service) launch(ctx context.Context, call registry.Call, key store.SessionKey, resolved options.Resolved, with launchOptions) (out launched, err error) {
	began := time.Now()
	offer, err := s.pool.offer(resolved, with.passedVersion)
	if err != nil {
		return out, err
	}
	secrets, err := s.secrets.revision(ctx, call)
	if err != nil {
		return out, err
	}
	headless := s.pool.nodes != nil && resolved.Settings.Headless == nil && !with.record
	plan := resolved.HeadlessIf(headless).Launch(s.settings().Session.Defaults.Capabilities)
	if with.capture {
		grid.KeepLogs(plan.Capabilities, resolved.Settings.BrowserName())
	}
	var recording, uploadToken string
	// A name is held for the video only when a browser is about to start, or to be ended for it.
	expectRecording := sync.OnceValue(func() (err error) {
		if !with.record {
			return nil
		}
		switch recording, uploadToken, err = s.files.ExpectRecording(ctx, key.Workspace); {
		case err == nil:
			plan.Capabilities[grid.UploadTokenCapability] = registry.Text(uploadToken)
		case with.replacing.alive():
			return err
		default:
			out.recordingError = fault.From(err).Text
		}
		return nil
	})
	var restocking sync.WaitGroup
	defer restocking.Wait()
	var node topology.Node
	var session grid.Session
	for try := 1; ; try++ {
		node, err = s.pool.takeNode(ctx, call, key, offer, plan.Capabilities)
		if errors.Is(err, topology.ErrFleetFull) && with.replacing.alive() {
			if err = expectRecording(); err == nil {
				err = with.replacing.makeRoom(ctx)
			}
			if err == nil {
				node, err = s.pool.takeNode(ctx, call, key, offer, plan.Capabilities)
			}
		}
		if err != nil {
			return out, err
		}
		if err := expectRecording(); err != nil {
			s.pool.releaseNode(ctx, call, node.ID)
			return out, err
		}
		answered := with.replacing.makeRoomIfQueued(ctx, resolved.Settings)
		call.Progress("Starting " + resolved.Settings.BrowserName() + ".")
		restocking.Go(func() { s.pool.restock(ctx) })
		session, err = s.grid.Open(ctx, node.URL, plan.Capabilities)
		if answered(); err == nil {
			break
		}
		// A node serves once, so another try takes another.
		s.pool.releaseNode(ctx, call, node.ID)
		if grid.CodeOf(err) == grid.Gone && node.ID != "" {
			err = grid.ErrNodeEnded
		}
		if try == startTries || !grid.FailedToStart(err) {
			return out, notStarted(err, resolved, with.passedVersion)
		}
	}
	b := &store.Browser{
		ID: session.ID, Name: session.Browser, Version: session.Version, Strategy: session.Strategy,
		Started: time.Now().UnixMilli(), Node: node.ID, NodeURL: node.URL, Headless: headless,
		SecretsRevision: secrets, Capture: with.capture, Recording: recording,
	}

	driver := s.grid.Attach(session)
	defer driver.Detach()
	size, err := browser.New(driver, browser.Options{}).Resize(ctx, grid.Size{Width: plan.Width, Height: plan.Height})
	if err == nil {
		err = driver.Emulate(ctx, plan.Emulation)
	}
	if err != nil {
		s.pool.quit(ctx, call, b)
		return out, notStarted(err, resolved, with.passedVersion)
	}
	if device := plan.Emulation.Device; device != nil {
		size = grid.Size{Width: device.Width, Height: device.Height}
	}
	b.Width, b.Height = size.Width, size.Height
	// Asked now, because a Grid whose nodes come and go cannot say so afterwards.
	if status, err := s.grid.StatusOf(ctx, session); err == nil {
		limit, _ := status.Lists(b.ID)
		b.IdleLimit = int(limit.Seconds())
	}
	metrics.OpenTime(ctx, resolved.Settings.BrowserName(), time.Since(began))
	out.Browser, out.ignored = b, plan.Ignored
	return out, nil
}

// start takes a new browser to its first page.
func (r *Running) start(ctx context.Context, page string, restore bool) error {
	if err := r.browser.Begin(ctx); err != nil {
		return err
	}
	if restore {
		if err := r.restoreSiteData(ctx); err != nil {
			return err
		}
	}
	r.newBrowser = true
	if err := r.observeBefore(ctx); err != nil {
		return err
	}
	return r.browser.GoTo(ctx, cmp.Or(page, pageurl.Blank))
}

// versionRemedy tells a caller where its version came from.
func versionRemedy(source options.Source, passed bool) string {
	switch {
	case source == options.FromClient:
		return "The version came from the client's Sf-Version header or ?version= query; change it there."
	case passed:
		return `The version came from this call; pass another, or version="latest".`
	}
	return `The version is remembered from an earlier open; open_session(version="latest") clears it.`
}

// notStarted says whose the failure is: the caller's if it chose the version or
// raw capabilities, and otherwise the Grid's.
func notStarted(err error, resolved options.Resolved, passedVersion bool) error {
	settings := resolved.Settings
	asked := settings.BrowserName()
	var mend []string
	switch source := resolved.SetBy["version"]; {
	case source == options.FromConfig:
		asked += " in the version of the server's session.version setting"
	case source != "":
		mend = append(mend, versionRemedy(source, passedVersion))
	}
	if len(mend) > 0 {
		asked += " version " + *settings.Version
	}
	if settings.Capabilities != nil {
		asked += fmt.Sprintf(" with the capabilities %s", fault.Clip(strings.Join(settings.Capabilities.Keys(), ", "), 300))
		mend = append(mend, "Change the capabilities, or clear them with open_session(capabilities={}).")
	}

	message := grid.MessageOf(err)
	switch code := grid.CodeOf(err); {
	case errors.Is(err, errOutOfTime):
		return fault.New(fault.Unavailable,
			"No node of the Selenium Grid had started %s when the call's time was up; it may be full, or still starting. Try again shortly.", fault.Own(asked))
	case code != grid.NotCreated && code != grid.BadArgument:
		return err
	case len(mend) > 0 && !grid.FailedToStart(err):
		return fault.New(fault.Invalid, "The Selenium Grid would not start %s. %s", fault.Own(asked), fault.Own(strings.Join(mend, " "))).Because(err)
	case strings.Contains(message, "No nodes support") || strings.Contains(message, "request timed out"):
		return fault.New(fault.Unavailable,
			"No node of the Selenium Grid took the request for %s. Try again later, or ask for another browser.", fault.Own(asked)).Because(err)
	}
	return fault.New(fault.Unavailable, "The Selenium Grid's node failed to start %s. A retry may work.", fault.Own(asked)).Because(err)
}
