package run

import (
	"context"
	"errors"
	"time"

	"selenium-flow/shared/aws/awsenv"
	"selenium-flow/shared/aws/diskfault"
	"selenium-flow/shared/browsing/turn"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/wait"
)

// isOutage reports whether an error may be gone at the next try. A request to AWS has done its own waiting.
func isOutage(err error) bool {
	return fault.Is(err, fault.Unavailable) && !awsenv.Failed(err) && !errors.Is(err, diskfault.ErrUnwritable)
}

// throughOutage tries a step again for as long as an outage keeps it from sending anything. If this
// process's time for steps ends first, the step is paused. arrived says that a try has been to its page and met its condition.
func (x *execution) throughOutage(ctx context.Context, try func(arrived bool) (stepResult, error)) (stepResult, error) {
	var outage wait.Outage
	for arrived := false; ; {
		stepped, err := try(arrived)
		arrived = arrived || stepped.Arrived
		switch stepped.Arrived = arrived; {
		case !stepped.Outage || stepped.Sent:
			return stepped, err
		case ctx.Err() == nil && time.Now().After(x.pause) && (x.inRequest || !stepped.OutOfTime):
			stepped.Paused = true
			return stepped, nil
		case !outage.Again(ctx):
			return stepped, err
		}
		x.mergeNotices(stepped.Outcome)
	}
}

// prepareThroughOutage is prepare, tried again until the run has its turn. A schedule's run has a longer wait of its own.
func (x *execution) prepareThroughOutage(ctx context.Context) (context.Context, error) {
	var outage wait.Outage
	for {
		held, err := x.prepare(ctx)
		if !x.StartedAt.IsZero() || !x.RetryUntil.IsZero() || !isOutage(err) || !outage.Again(ctx) {
			return held, err
		}
	}
}

// stepsInTurn runs the steps. If the table was away for so long that the turn had to stop, with
// no step cut short, they go on once it is back, unless another call has taken the browser.
func (x *execution) stepsInTurn(ctx, held context.Context) (err error) {
	for {
		if err = x.steps(held); !errors.Is(err, turn.ErrLost) || x.Acting {
			return err
		}
		if held, err = x.turn.Regain(ctx); err != nil {
			return err
		}
		if time.Now().After(x.pause) {
			return wait.ErrPaused
		}
	}
}
