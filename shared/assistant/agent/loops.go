package agent

import (
	"bytes"
	"slices"

	"selenium-flow/shared/assistant/chat"
)

// acting are the tools whose repeat may do something twice, or ask again what was declined.
var acting = []string{
	"interact", "fill_form", "write", "press_key", "drag", "dialog", "upload_file", "execute_script", "run_flow", chat.SaveSchedule, chat.DeleteSchedule, chat.DeleteFlow,
}

// maxStale is how many calls in a row may give nothing new.
const maxStale = 4

func (t *turn) calls(th *thread) []*chat.Entry {
	return slices.DeleteFunc(t.recent(th), func(e *chat.Entry) bool { return e.Kind != chat.Tool || !e.Final() })
}

func sameCall(a, b *chat.Entry) bool {
	return a.Tool == b.Tool && bytes.Equal(a.Arguments, b.Arguments)
}

// repeats reports whether an action is one of an earlier reply again, with nothing but actions since. Twice in one reply is meant.
func (t *turn) repeats(th *thread, e *chat.Entry) bool {
	var other int
	for _, earlier := range slices.Backward(t.calls(th)) {
		switch {
		case !slices.Contains(acting, earlier.Tool):
			return false
		case earlier.Reply == e.Reply:
		case other != 0 && earlier.Reply != other:
			return false
		case sameCall(earlier, e):
			return true
		default:
			other = earlier.Reply
		}
	}
	return false
}

// loops reports whether the latest calls were all made before, with the same results, in earlier replies.
func (t *turn) loops(th *thread) bool {
	calls := t.calls(th)
	if len(calls) <= maxStale {
		return false
	}
	for i := len(calls) - maxStale; i < len(calls); i++ {
		if !slices.ContainsFunc(calls[:i], func(e *chat.Entry) bool {
			return e.Reply != calls[i].Reply && sameCall(e, calls[i]) && e.Text == calls[i].Text
		}) {
			return false
		}
	}
	return true
}
