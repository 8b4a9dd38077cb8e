package grid

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"
)

// Link is the fast path to Chrome: a DevTools socket that scripts and input take past
// the driver. The driver still sees to dialogs and navigations, whenever an answer is
// late. The zero Link is ready, connects when first used, and is for one goroutine.
type Link struct {
	socket *Socket
	// browser and tab are what it is attached to.
	browser, tab, session string
}

// Close may be called on a Link that never connected. It can be used again afterwards.
func (l *Link) Close() {
	if l.socket != nil {
		l.socket.Close()
	}
	*l = Link{}
}

// Fast sends commands to the top page of one tab.
type Fast struct {
	link   *Link
	driver *Driver
}

// Fast attaches the link to a tab, which must be the driver's current one.
func (d *Driver) Fast(ctx context.Context, link *Link, handle string) (*Fast, error) {
	if link.browser == d.ID && link.tab == handle {
		return &Fast{link, d}, nil
	}
	link.Close()
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	socket, err := d.CDP(ctx)
	if err != nil {
		return nil, err
	}
	session, err := socket.attach(ctx, handle)
	if err != nil {
		socket.Close()
		return nil, err
	}
	*link = Link{socket, d.ID, handle, session}
	return &Fast{link, d}, nil
}

// attach returns the DevTools session by which commands reach a tab.
func (s *Socket) attach(ctx context.Context, tab string) (string, error) {
	var attached struct{ SessionID string }
	err := s.Call(ctx, "Target.attachToTarget", struct {
		Target  string `json:"targetId"`
		Flatten bool   `json:"flatten"`
	}{tab, true}, &attached)
	return attached.SessionID, err
}

// replyWithin is how long an answer may take before the driver is asked why.
const replyWithin = 60 * time.Millisecond

var (
	errLate     = errors.New("the answer is late")
	errUnloaded = explain(http.StatusInternalServerError, Unloaded, "the document went away")
)

// Settled returns once the driver would run a command, or with its reason not to.
func (f *Fast) Settled(ctx context.Context) error {
	if err := f.driver.Execute(ctx, "", new(any)); CodeOf(err) != Unloaded {
		return err
	}
	return nil
}

// send sends the commands together, and decodes the last one's answer. After a
// failure the link is closed, so that nothing it sent is answered later.
func (f *Fast) send(ctx context.Context, result any, commands ...Command) (err error) {
	if f.link.socket == nil {
		// Input closed it, on meeting a dialog or the end of the page.
		return cmp.Or(f.Settled(ctx), errUnloaded)
	}
	replies := make([]Reply, len(commands))
	for i, command := range commands {
		command.Session = f.link.session
		replies[i] = f.link.socket.Send(ctx, command)
	}
	for i := 0; i < len(replies) && err == nil; {
		soon, cancel := context.WithTimeoutCause(ctx, replyWithin, errLate)
		err = replies[i].Wait(soon, result)
		if cancel(); errors.Is(err, errLate) {
			err = f.Settled(ctx)
		} else if i++; CodeOf(err) == Unknown {
			// DevTools has many texts for a document or a tab that has gone.
			err = errUnloaded
		}
	}
	if err != nil {
		f.link.Close()
	}
	return err
}

// Evaluate decodes the value of an expression, or of the promise that it gives. With
// console set, the console's own functions are in scope.
func (f *Fast) Evaluate(ctx context.Context, expression string, console bool, result any) error {
	var answer evaluated
	if err := f.send(ctx, &answer, evaluation(expression, console)); err != nil {
		return err
	}
	return answer.decode(result)
}
