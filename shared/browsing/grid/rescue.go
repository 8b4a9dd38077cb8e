package grid

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"time"

	"selenium-flow/shared/fault"
)

// Rescue watches, past Chrome's driver, for what a dialog does to other tabs. A dialog
// stops its tab's process, which a popup shares with its opener. The driver knows of it
// only in its own tab, and hangs in any command on meeting a new tab that is stopped.
type Rescue struct {
	// Patience is how long a command may take before new tabs are asked for a sign of
	// life, and then how long they have to give it.
	Patience time.Duration
	// Tabs gives the driver's current tab, and all that it has hold of.
	Tabs func() (current string, known []string)

	// Closed has the addresses of the stopped new tabs, whose dialogs nothing can answer.
	Closed []string
	// StoppedWith is the opener or popup that is stopped along with the current tab.
	// While it is set, every command fails at once.
	StoppedWith string
}

var errStopped = fault.New(fault.Invalid, "The page does not answer, nor does the tab that it shares a process with. Read the page once it is less busy, or close one of the two.")

// guarded runs one command.
func (d *Driver) guarded(ctx context.Context, command func() error) error {
	r := d.Rescue
	if r == nil {
		return command()
	}
	if r.StoppedWith != "" {
		return errStopped
	}
	current, known := r.Tabs()
	waiting, answered := context.WithCancel(ctx)
	var watch sync.WaitGroup
	watch.Go(func() {
		for {
			select {
			case <-waiting.Done():
				return
			case <-time.After(r.Patience):
				r.Closed = append(r.Closed, d.closeStopped(waiting, known, r.Patience)...)
			}
		}
	})
	err := command()
	answered()
	if watch.Wait(); CodeOf(err) == Timeout && len(known) > 1 {
		if r.StoppedWith = d.stoppedWith(ctx, current); r.StoppedWith != "" {
			return errStopped
		}
	}
	return err
}

type pageTarget struct {
	TargetID, Type, OpenerID, URL string
	CanAccessOpener               bool
}

// pages gives nothing if the Grid passes no sockets.
func (d *Driver) pages(ctx context.Context, use func(*Socket, []pageTarget)) {
	socket, err := d.CDP(ctx)
	if err != nil {
		return
	}
	defer socket.Close()
	var all struct{ TargetInfos []pageTarget }
	if socket.Call(ctx, "Target.getTargets", nil, &all) == nil {
		use(socket, slices.DeleteFunc(all.TargetInfos, func(t pageTarget) bool { return t.Type != "page" }))
	}
}

func (d *Driver) closeStopped(ctx context.Context, known []string, patience time.Duration) (closed []string) {
	d.pages(ctx, func(socket *Socket, pages []pageTarget) {
		for _, tab := range pages {
			if tab.OpenerID == "" || slices.Contains(known, tab.TargetID) {
				continue
			}
			// A page cannot arrive in a process that its opener has stopped.
			if own := socket.pulseOf(ctx, tab.TargetID, patience); own == stopped || own == navigating && tab.CanAccessOpener && socket.pulseOf(ctx, tab.OpenerID, patience) == stopped {
				// The driver may answer, and so end ctx, before this is answered.
				socket.tidy(ctx, "Target.closeTarget", map[string]string{"targetId": tab.TargetID})
				closed = append(closed, tab.URL)
			}
		}
	})
	return closed
}

// stoppedWith is for a tab on which the driver has just given up, so little time is left.
func (d *Driver) stoppedWith(ctx context.Context, current string) (partner string) {
	const patience = 600 * time.Millisecond
	d.pages(ctx, func(socket *Socket, pages []pageTarget) {
		i := slices.IndexFunc(pages, func(t pageTarget) bool { return t.TargetID == current })
		if i < 0 || socket.pulseOf(ctx, current, patience) == answers {
			return
		}
		for _, tab := range pages {
			if (tab.TargetID == pages[i].OpenerID || tab.OpenerID == current) && socket.pulseOf(ctx, tab.TargetID, patience) == stopped {
				partner = tab.TargetID
				return
			}
		}
	})
	return partner
}

// pulse is how a tab takes a command.
type pulse int

const (
	answers pulse = iota
	// navigating is silent too: DevTools holds commands back until a page arrives.
	navigating
	stopped
)

func (s *Socket) pulseOf(ctx context.Context, tab string, patience time.Duration) pulse {
	session, err := s.attach(ctx, tab)
	if err != nil {
		return answers
	}
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errLate)
	defer cancel()
	if !errors.Is(s.Send(ctx, Command{Session: session, Method: "Page.enable"}).Wait(ctx, nil), errLate) {
		return answers
	}
	// The browser itself tells of a navigation under way.
	if slices.ContainsFunc(s.Drain(), func(e Event) bool {
		var in struct{ FrameID string }
		return e.Method == "Page.frameStartedNavigating" && json.Unmarshal(e.Params, &in) == nil && in.FrameID == tab
	}) {
		return navigating
	}
	return stopped
}
